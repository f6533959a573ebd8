"""One service process as a gateway sees it: what it holds, how busy it is, and whether it works."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus

import aiohttp
import msgspec

from motet_shared.cards import ModelId
from motet_shared.errors import InputError, MotetError, UnavailableError
from motet_shared.serving import wire
from motet_shared.stages import DECODE, ServiceError, provider

# A replica is hung once it has answered nothing for this long. The time is counted in ticks, so
# that a gateway which has itself been stalled does not blame every replica at once.
_TICK_SECONDS = 0.25
_SILENT_TICKS = 8

_EJECTION_SECONDS = 3.0

log = logging.getLogger("motet.gateway")


def new_session() -> aiohttp.ClientSession:
    """For all of a gateway's calls. Each has its own timeout, and none needs cookies."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=wire.KEEP_ALIVE_SECONDS / 2),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        skip_auto_headers=("Accept", "Accept-Encoding", "User-Agent"),
    )


class Replica:
    """A replica's health and inventory. After a lost call it is down until it answers a poll."""

    def __init__(self, url: str, http: aiohttp.ClientSession, on_change: Callable[[], None]):
        self.url = url
        self.inventory: wire.Inventory | None = None
        """The last that it reported, which is kept while it is down."""
        self.is_up = False
        self.hung_since: float | None = None
        self.in_flight = 0
        """How many items it is working on."""
        self.last_used = 0.0
        self._http = http
        self._on_change = on_change
        self._encoded_inventory = b""
        self._replies = 0
        self._ejected_until = 0.0
        self._calls: set[asyncio.Timeout] = set()

    def provides(self) -> set[tuple[str, ModelId]]:
        return {
            (provider(inventory.service, system), ModelId.of(card))
            for inventory in filter(None, [self.inventory])
            for card in inventory.cards
            for system in (card.systems if inventory.service == DECODE.service else (None,))
        }

    async def poll(self, in_use: str) -> None:
        fetching = asyncio.create_task(self._fetch_inventory(in_use))
        try:
            silent = 0
            while silent < _SILENT_TICKS:
                replies = self._replies
                if (await asyncio.wait([fetching], timeout=_TICK_SECONDS))[0]:
                    return fetching.result()
                silent = silent + 1 if replies == self._replies else 0
            self.hung_since = self.hung_since or time.monotonic()
            self._mark_down("it is hung")
            for call in self._calls:
                if not call.expired():
                    call.reschedule(0)
        finally:
            fetching.cancel()

    async def post(
        self, path: str, content: bytes, headers: Mapping[str, str], items: int, seconds: float
    ) -> bytes:
        """Raises TimeoutError if it takes over `seconds`, or is found to be hung."""
        self.in_flight += items
        self.last_used = time.monotonic()
        self._calls.add(call := asyncio.timeout(seconds))
        try:
            async with call:
                return await self._exchange("POST", path, content, headers)
        finally:
            self._calls.remove(call)
            self.in_flight -= items

    def eject(self, reason: str) -> None:
        """Takes it out of service for a while, even if it answers polls."""
        self._ejected_until = time.monotonic() + _EJECTION_SECONDS
        self._mark_down(reason)

    async def _fetch_inventory(self, in_use: str) -> None:
        headers = {wire.IN_USE_HEADER: in_use}
        try:
            content = await self._exchange("GET", wire.INVENTORY_PATH, b"", headers)
            if content != self._encoded_inventory:
                self.inventory = wire.decode(content, wire.Inventory)
                self._encoded_inventory = content
                self._on_change()
        except (MotetError, msgspec.DecodeError):
            self._mark_down("it is no service of this release")
        else:
            if not self.is_up and time.monotonic() >= self._ejected_until:
                log.info("%s is in service", self)
                self.is_up = True
                self._on_change()
        self.hung_since = None

    async def _exchange(
        self, method: str, path: str, content: bytes, headers: Mapping[str, str]
    ) -> bytes:
        try:
            async with self._http.request(
                method, self.url + path, data=content, headers=headers, allow_redirects=False
            ) as response:
                reply = await response.read()
        except (aiohttp.ClientError, OSError) as error:
            self._mark_down("the connection failed")
            raise UnavailableError(f"{self} did not answer") from error
        self._replies += 1
        match response.status:
            case HTTPStatus.OK:
                return reply
            case HTTPStatus.BAD_REQUEST if method == "POST":
                raise InputError(msgspec.json.decode(reply)["error"])
            case HTTPStatus.INTERNAL_SERVER_ERROR:
                raise ServiceError("a service failed on this request: its log has the cause")
        raise UnavailableError(f"{self} answered {response.status}")

    def _mark_down(self, reason: str) -> None:
        if self.is_up:
            log.warning("%s is left out: %s", self, reason)
            self.is_up = False
            self._on_change()

    def __str__(self) -> str:
        return f"the {self.inventory.service if self.inventory else 'service'} at {self.url}"
