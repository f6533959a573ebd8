"""The store of a fleet. A table is a Redis hash."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from math import ceil
from typing import Any

from redis import RedisError, ResponseError
from redis.exceptions import OutOfMemoryError

from motet_gateway.store import FORMAT, Change, Record, Window, check_format, set_entry
from motet_gateway.store.redis import snapshots
from motet_gateway.store.redis.errors import CLUSTER, explain
from motet_gateway.store.redis.layout import COUNTER, FORMAT_KEY, TABLE, scan
from motet_gateway.store.redis.scrubbing import Scrubber
from motet_gateway.store.redis.servers import connect
from motet_gateway.store.redis.writing import Condition, script_call
from motet_shared.errors import UnavailableError

log = logging.getLogger("motet.gateway")


class RedisStore:
    """It is as durable as its server, which needs `--appendonly yes --appendfsync always`."""

    def __init__(self, url: str) -> None:
        self._servers = connect(url)
        self._scrubber = Scrubber()
        self._checked = False

    async def get(self, table: str, key: str) -> bytes | None:
        async with self._master() as redis:
            value: bytes | None = await redis.hget(TABLE + table, key)
            return value

    async def get_many(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        async with self._master() as redis:
            return list(await redis.hmget(TABLE + table, keys)) if keys else []

    async def items(self, table: str) -> dict[str, bytes]:
        async with self._master() as redis:  # in pieces, or a large table would stall the server
            entries = redis.hscan_iter(TABLE + table, count=1000)
            return {key.decode(): value async for key, value in entries}

    async def size(self, table: str) -> int:
        async with self._master() as redis:
            return int(await redis.hlen(TABLE + table))

    async def tables(self) -> list[str]:
        async with self._master() as redis:
            return await scan(redis, TABLE)

    async def write(self, changes: Sequence[Change]) -> None:
        async with self._master():
            await self._servers.write(script_call(changes))

    async def swap(
        self,
        table: str,
        key: str,
        old: bytes | None,
        new: bytes | None,
        changes: Sequence[Change] = (),
    ) -> bool:
        call = script_call([*changes, set_entry(table, key, new)], Condition(table, key, old))
        async with self._master():
            return await self._servers.write(call)

    async def count(self, name: str, amount: int, seconds: float) -> Window:
        async with self._master() as redis, redis.pipeline() as transaction:
            transaction.set(COUNTER + name, 0, px=ceil(1000 * seconds), nx=True)
            transaction.incrby(COUNTER + name, amount)
            transaction.pttl(COUNTER + name)
            _, total, milliseconds = await transaction.execute()
            return Window(total, milliseconds / 1000)

    async def scrub(self) -> None:
        async with self._master() as redis:
            await self._scrubber.scrub(redis)
            for replica in await self._servers.replicas():
                with suppress(RedisError, OSError):  # the store works without it
                    await self._scrubber.scrub(replica)

    async def snapshot(self) -> AsyncGenerator[Record, None]:
        async with self._master() as redis, aclosing(snapshots.take(redis)) as records:
            async for record in records:
                yield record

    async def restore(self, records: Iterable[Record]) -> None:
        async with self._master() as redis:
            await snapshots.restore(redis, records)

    async def aclose(self) -> None:
        await self._servers.aclose()

    @asynccontextmanager
    async def _master(self) -> AsyncIterator[Any]:
        try:
            if not self._checked:
                await _check(self._servers.master)
                self._checked = True
            yield self._servers.master
        except (RedisError, OSError) as error:
            raise UnavailableError(explain(error)) from None


async def _check(redis: Any) -> None:
    server = None
    with suppress(ResponseError):  # an ACL can forbid it
        server = await redis.info()
    if server and server.get("redis_mode") == "sentinel":
        raise UnavailableError(
            "the store's address is a Sentinel's: write it as redis+sentinel://HOST:PORT/NAME"
        )
    if server and server.get("cluster_enabled"):
        raise UnavailableError(CLUSTER)
    if (found := await redis.get(FORMAT_KEY)) is not None:
        check_format(int(found))
    else:
        with suppress(OutOfMemoryError):
            await redis.set(FORMAT_KEY, FORMAT, nx=True)
    if server and not (
        server.get("aof_enabled") and server.get("maxmemory_policy") == "noeviction"
    ):
        log.warning(
            "the store can lose data: run its Redis with "
            "--appendonly yes --appendfsync always --maxmemory-policy noeviction"
        )
