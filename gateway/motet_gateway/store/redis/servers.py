"""The servers that a store's URL stands for: one Redis, or those that Sentinel watches."""

import time
from collections.abc import Sequence
from math import inf
from typing import Any
from urllib.parse import urlsplit

from redis import RedisError, ResponseError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import Sentinel, SentinelConnectionPool
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError

from motet_gateway.store.redis.writing import Argument
from motet_shared.errors import InputError, UnavailableError

_TIMEOUT_SECONDS = 2.0
_TIMEOUTS = {"socket_timeout": _TIMEOUT_SECONDS, "socket_connect_timeout": _TIMEOUT_SECONDS}
_SENTINEL_TIMEOUTS = dict.fromkeys(_TIMEOUTS, 0.5)
_SENTINEL_PORT = 26379
_ASK_SECONDS = 1.0
_REPLICATION_MILLISECONDS = 1000


class SingleServer:
    def __init__(self, url: str) -> None:
        pool = BlockingConnectionPool.from_url(url, timeout=_TIMEOUT_SECONDS, **_TIMEOUTS)
        self.master: Any = Redis.from_pool(pool)

    async def write(self, command: Sequence[Argument]) -> bool:
        return bool(await self.master.execute_command(*command))

    async def replicas(self) -> list[Any]:
        return []

    async def aclose(self) -> None:
        await self.master.aclose()


class SentinelServers:
    """A write counts once every healthy replica has it, since any may be the next master."""

    def __init__(self, url: str) -> None:
        self._name, addresses, options = _parse_sentinel_url(url)
        own = {name: value for name, value in options.items() if name.startswith("ssl")}
        own |= {name: options.pop(f"sentinel_{name}", None) for name in ("username", "password")}
        self._sentinel: Any = _Sentinel(addresses, sentinel_kwargs=own | _SENTINEL_TIMEOUTS)
        self._options: dict[str, Any] = _TIMEOUTS | options
        self.master: Any = self._sentinel.master_for(
            self._name,
            connection_pool_class=_SentinelPool,
            timeout=_TIMEOUT_SECONDS,
            **self._options,
        )
        self._replicas: dict[tuple[str, int], Redis] = {}
        self._healthy: list[Any] = []
        self._asked = -inf

    async def write(self, command: Sequence[Argument]) -> bool:
        wanted = len(await self.replicas())
        async with self.master.pipeline(transaction=False) as commands:
            commands.execute_command(*command).wait(wanted, _REPLICATION_MILLISECONDS)
            is_written, confirmed = await commands.execute()
        if is_written and confirmed < wanted:
            self._asked = -inf
            raise UnavailableError(
                "a replica of the store did not confirm the write, so a failover could lose it: "
                "try again shortly"
            )
        return bool(is_written)

    async def replicas(self) -> list[Any]:
        """It also moves the connections to any new master."""
        if time.monotonic() - self._asked >= _ASK_SECONDS:
            try:
                await self.master.connection_pool.get_master_address()
                found = await self._sentinel.sentinels[0].sentinel_slaves(self._name)
            except _NoSentinelError:
                if self._asked == -inf:  # otherwise what it last said still holds
                    raise
            else:
                self._healthy = [self._replica(each) for each in found if _is_healthy(each)]
            self._asked = time.monotonic()
        return self._healthy

    async def aclose(self) -> None:
        for client in (self.master, *self._replicas.values(), *self._sentinel.sentinels):
            await client.aclose()

    def _replica(self, state: dict[str, Any]) -> Redis:
        host, port = address = state["ip"], state["port"]
        if address not in self._replicas:
            once = Retry(NoBackoff(), 0)
            self._replicas[address] = Redis(host=host, port=port, retry=once, **self._options)
        return self._replicas[address]


def connect(url: str) -> SingleServer | SentinelServers:
    """No connection is made before its first use."""
    try:
        return SentinelServers(url) if "+sentinel://" in url else SingleServer(url)
    except ValueError:  # whose message can quote a part of the password
        raise InputError(
            "the store's address is not usable: write redis://[USER:PASSWORD@]HOST:PORT or "
            "redis+sentinel://[USER:PASSWORD@]HOST:PORT,HOST:PORT/NAME, "
            "with any sign in the password percent-encoded"
        ) from None


class _SentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    """Waits for a free connection, where Sentinel's own pool would fail."""


class _NoSentinelError(UnavailableError):
    pass


class _Sentinel(Sentinel):
    async def discover_master(self, service_name: str) -> tuple[str, int]:
        """Unlike redis-py's, it says why there is none, and gives none during a failover."""
        failure: Exception = _NoSentinelError(
            "none of the store's Sentinels answered: check their addresses, and that they run"
        )
        for sentinel in [*self.sentinels]:
            try:
                masters: Any = await sentinel.sentinel_masters()
            except AuthenticationError:
                failure = UnavailableError(
                    "the store's Sentinel refused the password: add ?sentinel_password=… to its URL"
                )
            except ResponseError:
                failure = UnavailableError(
                    "the store's address is not a Sentinel's, or its ACL forbids SENTINEL MASTERS: "
                    "correct the URL or the ACL"
                )
            except (RedisError, OSError):
                continue
            else:
                if not (state := masters.get(service_name)):
                    failure = UnavailableError(
                        "the store's Sentinel watches no master of that name: correct its URL"
                    )
                    continue
                self.sentinels.sort(key=lambda each: each is not sentinel)
                if state["is_sdown"] or "failover_in_progress" in state["flags"]:
                    raise UnavailableError("the store is changing its master: try again shortly")
                return state["ip"], state["port"]
        raise failure


def _parse_sentinel_url(url: str) -> tuple[str, list[tuple[str, int]], dict[str, Any]]:
    """The master's name, the Sentinels' addresses, and the options of a connection."""
    scheme, _, rest = url.partition("+sentinel://")
    authority, _, rest = rest.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    path, _, query = rest.partition("?")
    name, _, database = path.partition("/")
    servers = [urlsplit(f"//{host}") for host in hosts.split(",")]
    addresses = [(each.hostname, each.port or _SENTINEL_PORT) for each in servers if each.hostname]
    if not (name and addresses):
        raise ValueError("no name or no host")
    options = dict(parse_url(f"redis://{credentials}@/{database}?{query}"))
    return name, addresses, options | {"ssl": scheme == "rediss"}


def _is_healthy(replica: dict[str, Any]) -> bool:
    is_up = not (replica["is_sdown"] or replica["is_disconnected"])
    return is_up and replica.get("master-link-status") == "ok"
