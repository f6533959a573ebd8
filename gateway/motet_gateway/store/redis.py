"""The store of a fleet. A table is a Redis hash."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from math import ceil
from typing import Any

from redis import RedisError, WatchError
from redis.asyncio import BlockingConnectionPool, Redis

from motet_gateway.store import FORMAT, Change, Delete, Drop, Put, Window, check_format, set_entry
from motet_shared.errors import InputError, UnavailableError

_TIMEOUT_SECONDS = 2.0
_FORMAT_KEY = "motet:store:format"
_TABLE = "motet:store:table:"
_COUNTER = "motet:store:counter:"

log = logging.getLogger("motet.gateway")


class RedisStore:
    """It is as durable as its server, which needs `--appendonly yes --appendfsync always`."""

    def __init__(self, url: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(
                url,
                timeout=_TIMEOUT_SECONDS,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
            )
        except ValueError as error:
            raise InputError(f"the store's address is not usable: {error}") from None
        self._redis = Redis.from_pool(pool)
        self._checked = False

    async def get(self, table: str, key: str) -> bytes | None:
        async with self._server() as redis:
            value: bytes | None = await redis.hget(_TABLE + table, key)
            return value

    async def get_many(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        async with self._server() as redis:
            return list(await redis.hmget(_TABLE + table, keys)) if keys else []

    async def items(self, table: str) -> dict[str, bytes]:
        async with self._server() as redis:  # in pieces, or a large table would stall the server
            entries = redis.hscan_iter(_TABLE + table, count=1000)
            return {key.decode(): value async for key, value in entries}

    async def size(self, table: str) -> int:
        async with self._server() as redis:
            return int(await redis.hlen(_TABLE + table))

    async def write(self, changes: Sequence[Change]) -> None:
        async with self._server() as redis, redis.pipeline() as transaction:
            await _execute(transaction, changes)

    async def swap(
        self,
        table: str,
        key: str,
        old: bytes | None,
        new: bytes | None,
        changes: Sequence[Change] = (),
    ) -> bool:
        async with self._server() as redis, redis.pipeline() as transaction:
            while True:  # until no other entry of the table changes meanwhile
                await transaction.watch(_TABLE + table)
                if await transaction.hget(_TABLE + table, key) != old:
                    return False
                transaction.multi()
                try:
                    await _execute(transaction, [set_entry(table, key, new), *changes])
                    return True
                except WatchError as error:
                    if "changed" not in str(error):  # a lost connection raises it too
                        raise

    async def count(self, name: str, amount: int, seconds: float) -> Window:
        async with self._server() as redis, redis.pipeline() as transaction:
            transaction.set(_COUNTER + name, 0, px=ceil(1000 * seconds), nx=True)
            transaction.incrby(_COUNTER + name, amount)
            transaction.pttl(_COUNTER + name)
            _, total, milliseconds = await transaction.execute()
            return Window(total, milliseconds / 1000)

    async def aclose(self) -> None:
        await self._redis.aclose()

    @asynccontextmanager
    async def _server(self) -> AsyncIterator[Any]:
        try:
            if not self._checked:
                await self._check()
            yield self._redis
        except (RedisError, OSError) as error:
            raise UnavailableError(
                f"the store did not answer ({type(error).__name__}): try again shortly"
            ) from None

    async def _check(self) -> None:
        await self._redis.set(_FORMAT_KEY, FORMAT, nx=True)
        check_format(int(await self._redis.get(_FORMAT_KEY) or 0))
        server = await self._redis.info()
        if not server.get("aof_enabled") or server.get("maxmemory_policy") != "noeviction":
            log.warning(
                "the store can lose data: run its Redis with "
                "--appendonly yes --appendfsync always --maxmemory-policy noeviction"
            )
        self._checked = True


async def _execute(transaction: Any, changes: Sequence[Change]) -> None:
    for change in changes:
        name = _TABLE + change.table
        match change:
            case Put(_, entries, seconds) if entries:
                transaction.hset(name, mapping=entries)
                if seconds is not None:
                    transaction.pexpire(name, ceil(1000 * seconds))
            case Delete(_, key):
                transaction.hdel(name, key)
            case Drop():
                transaction.unlink(name)
    await transaction.execute()
