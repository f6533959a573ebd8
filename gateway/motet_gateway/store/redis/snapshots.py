"""Reads and replaces a whole Redis store, without a command that would stall its server.

A scan alone would see each table at another moment. Writes are therefore journalled meanwhile.
Since each sets or deletes whole values, replaying them over the scan gives the store at its end.
"""

import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import suppress
from math import ceil
from typing import Any

from redis import RedisError

from motet_gateway.store import Count, Delete, Drop, Put, Record
from motet_gateway.store.redis.layout import COUNTER, JOURNAL, STAGING, TABLE, scan
from motet_gateway.store.redis.writing import take_changes
from motet_shared.errors import UnavailableError

_BATCH = 500
# What a command that was killed leaves behind goes after this long.
_JOURNAL_SECONDS = 60
_STAGING_SECONDS = 6 * 3600

# The journal's first item names its backup. A script that deletes first works on a full Redis.
_OPEN_JOURNAL = """
redis.call('UNLINK', KEYS[1])
redis.call('RPUSH', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
"""
_CLOSE_JOURNAL = """
if redis.call('LINDEX', KEYS[1], 0) == ARGV[1] then return redis.call('UNLINK', KEYS[1]) end
"""


async def take(redis: Any) -> AsyncGenerator[Record, None]:
    token = secrets.token_hex(8)
    async with redis.pipeline() as connection:
        # A cursor is good only on the server that gave it. WATCH forbids a silent reconnection.
        await connection.watch(JOURNAL + token)
        await connection.eval(_OPEN_JOURNAL, 1, JOURNAL, token, _JOURNAL_SECONDS)
        try:
            for records in _scanned(connection), _journalled(connection):
                async for record in records:
                    yield record
                    await connection.expire(JOURNAL, _JOURNAL_SECONDS)
        finally:
            was_whole = await redis.eval(_CLOSE_JOURNAL, 1, JOURNAL, token)
    if not was_whole:
        raise UnavailableError(
            "another backup began meanwhile, or this one stalled for a minute: run it again"
        )


async def restore(redis: Any, records: Iterable[Record]) -> None:
    staging = f"{STAGING}{secrets.token_hex(8)}:"
    try:
        expiries = await _stage(redis, staging, records)
        new = await scan(redis, staging)
        old = [prefix + name for prefix in (TABLE, COUNTER) for name in await scan(redis, prefix)]
        async with redis.pipeline() as transaction:
            transaction.unlink(JOURNAL, *old)  # a backup that is under way must fail
            for key in new:
                transaction.rename(staging + key, key)
                if key in expiries:
                    transaction.pexpire(key, ceil(1000 * (expiries[key] - time.time())))
                else:
                    transaction.persist(key)
            await transaction.execute()
    finally:
        with suppress(RedisError, OSError):
            for key in await scan(redis, staging):
                await redis.unlink(staging + key)


async def _scanned(redis: Any) -> AsyncIterator[Record]:
    for table in await scan(redis, TABLE):
        cursor = None
        while cursor != 0:
            milliseconds = await redis.pttl(TABLE + table)
            cursor, found = await redis.hscan(TABLE + table, cursor or 0, count=_BATCH)
            entries = {key.decode(): value for key, value in found.items()}
            yield Put(table, entries, milliseconds / 1000 if milliseconds >= 0 else None)
    for name in await scan(redis, COUNTER):
        if total := await redis.get(COUNTER + name):
            yield Count(name, int(total), await redis.pttl(COUNTER + name) / 1000)


async def _journalled(redis: Any) -> AsyncIterator[Record]:
    end, unread = await redis.llen(JOURNAL), list[bytes]()
    for start in range(1, end, _BATCH):
        unread += await redis.lrange(JOURNAL, start, min(start + _BATCH, end) - 1)
        for change in take_changes(unread):
            yield change


async def _stage(redis: Any, staging: str, records: Iterable[Record]) -> dict[str, float]:
    """Returns when each key is to expire. A later record can still put that off."""
    expiries: dict[str, float] = {}
    for record in records:
        key = COUNTER + record.name if isinstance(record, Count) else TABLE + record.table
        async with redis.pipeline() as transaction:
            match record:
                case Put(_, entries, seconds) if entries:
                    transaction.hset(staging + key, mapping=entries)
                    if seconds is not None:
                        expiries[key] = time.time() + seconds
                case Count(_, total, seconds):
                    transaction.set(staging + key, total)
                    expiries[key] = time.time() + seconds
                case Delete(_, entry):
                    transaction.hdel(staging + key, entry)
                case Drop():
                    transaction.unlink(staging + key)
                    expiries.pop(key, None)
            await transaction.expire(staging + key, _STAGING_SECONDS).execute()
    return expiries
