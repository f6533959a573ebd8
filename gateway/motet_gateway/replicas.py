"""The service processes that the gateway knows of, and what each one holds."""

import logging
from collections.abc import Iterable

import aiohttp
import httpx
import msgspec

from motet_shared.errors import InputError, MotetError, UnavailableError
from motet_shared.serving import wire
from motet_shared.stages import DECODE, PREPARE, ModelId, provider
from motet_shared.strategy import ModelCard

_OFFER_SECONDS = 3.0
_CONNECT_SECONDS = 2.0
_HEADERS = httpx.Headers({"Content-Type": wire.MEDIA_TYPE})

# The transport lets a few of aiohttp's own errors through.
_NO_ANSWER = (httpx.HTTPError, aiohttp.ClientError, TimeoutError)

log = logging.getLogger("motet.gateway")


class Replica:
    """One service process. From a failed call until it next answers a poll, it offers nothing."""

    def __init__(self, url: str, http: httpx.AsyncBaseTransport) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError(f"{url!r} is not a service's address: write it as http://host:port")
        self.url = url.rstrip("/")
        self.busy = 0
        self.offer: wire.Offer | None = None
        self.provides: set[tuple[str, ModelId]] = set()
        self._http = http

    async def poll(self) -> None:
        try:
            content = await self._exchange("GET", wire.OFFER_PATH, b"", _OFFER_SECONDS)
            self._hold(wire.decode(content, wire.Offer))
        except (MotetError, msgspec.DecodeError):
            self._hold(None)

    async def post(self, path: str, content: bytes, seconds: float) -> bytes:
        self.busy += 1
        try:
            return await self._exchange("POST", path, content, seconds)
        except UnavailableError:
            self._hold(None)
            raise
        finally:
            self.busy -= 1

    async def _exchange(self, method: str, path: str, content: bytes, seconds: float) -> bytes:
        # Straight to the transport: a client's cookies, proxies and redirects only cost time here.
        timeout = {"timeout": {"connect": _CONNECT_SECONDS, "read": seconds}}
        request = httpx.Request(
            method, self.url + path, headers=_HEADERS, content=content, extensions=timeout
        )
        try:
            response = await self._http.handle_async_request(request)
            await response.aread()
        except _NO_ANSWER as error:
            raise UnavailableError(f"{self.url} did not answer") from error
        if response.status_code == httpx.codes.OK:
            return response.content
        if response.status_code == httpx.codes.BAD_REQUEST:
            raise InputError(response.json()["error"])
        if response.status_code == httpx.codes.INTERNAL_SERVER_ERROR:
            raise MotetError("a service failed on this request: its log has the cause")
        raise UnavailableError(f"{self.url} answered {response.status_code}")

    def _hold(self, offer: wire.Offer | None) -> None:
        if self.offer and not offer:
            log.warning("the %s at %s is left out until it answers", self.offer.service, self.url)
        self.offer = offer
        self.provides = _provided(offer) if offer else set()


def _provided(offer: wire.Offer) -> set[tuple[str, ModelId]]:
    return {
        (provider(offer.service, system), ModelId.of(card))
        for card in offer.cards
        for system in (card.systems if offer.service == DECODE.service else (None,))
    }


def servable_cards(replicas: Iterable[Replica]) -> dict[str, ModelCard]:
    """By pair, a model that both a normalizer and a decoder hold."""
    offers = [replica.offer for replica in replicas if replica.offer]
    decodable = {
        ModelId.of(card)
        for offer in offers
        if offer.service == DECODE.service
        for card in offer.cards
    }
    return {
        card.pair: card
        for offer in offers
        if offer.service == PREPARE.service
        for card in offer.cards
        if ModelId.of(card) in decodable
    }
