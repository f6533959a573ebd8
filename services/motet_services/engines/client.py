"""Sends texts to one engine, within its limits, and retries as it asks."""

import asyncio
import logging
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from itertools import count

import httpx
import msgspec

from motet_services.engines.apis import APIS, Body
from motet_services.engines.settings import KEYS_VARIABLE, Engine, key_for, origin
from motet_shared.errors import InputError, UnavailableError
from motet_shared.serving.context import CURRENT

_RETRIES, _RETRIES_WHEN_LIMITED = 2, 6
_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = _LONGEST_CALL_SECONDS = 120.0
_LONGEST_PAUSE_SECONDS = 3600.0
_CONNECT_SECONDS = 5.0
_REST_SECONDS = 5.0
"""How long an engine that has failed is left alone, so that requests fall back at once."""
_STUCK_SECONDS = 2.0
"""A shorter timeout is not held against the engine: the request had little time left."""
_LARGEST_REPLY = 4 << 20

log = logging.getLogger("motet.engines")


class EngineClient:
    """No error or log line of it holds the key, the URL's path or any text."""

    def __init__(self, http: httpx.AsyncClient, name: str, engine: Engine, pair: str) -> None:
        self.api = APIS[engine.api](engine, pair, key_for(engine.url))
        self._http, self._name = http, name
        self._limited_until = self._resting_until = 0.0
        self._failure = ""

    async def translate(self, texts: Sequence[str]) -> list[str]:
        """A translation is empty if the engine refused that text, or gave none."""
        return [each for batch in self._batches(texts) for each in await self._translate(batch)]

    async def checked_settings(self) -> Engine | None:
        """Tests the address and the key, without text. None if the server has no listing."""
        try:
            reply = await self._exchange(self.api.LISTING_ROUTE, None, _CONNECT_SECONDS * 2)
        except (httpx.HTTPError, OSError) as error:
            cause = f"did not answer ({type(error).__name__}): start it, or correct --url"
        else:
            if reply.is_success:
                with suppress(msgspec.DecodeError, UnicodeError):
                    return self.api.checked(reply.content)
            if not (reply.is_redirect or reply.status_code in (401, 403)):
                return None
            cause = self._cause(reply)
        raise InputError(f"the engine {self._name} {cause}. --no-check adds it untested")

    def _batches(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """Reads the limits as it goes, since a reply can lower them."""
        batch: list[str] = []
        for text in texts:
            characters = len(text) + sum(map(len, batch))
            if batch and (len(batch) >= self.api.max_texts or characters > self.api.max_characters):
                yield batch
                batch = []
            batch.append(text)
        if batch:
            yield batch

    async def _translate(self, texts: Sequence[str]) -> list[str]:
        reply = await self._post(body := self.api.body(texts))
        with suppress(msgspec.DecodeError, UnicodeError):
            if self.api.adapt(body, reply):
                return await self.translate(texts)
            if reply.is_success:
                if len(found := self.api.translations(texts, reply.content)) == len(texts):
                    return found
            elif self.api.refuses_the_text(reply):
                if not (half := len(texts) // 2):
                    return [""]
                return await self.translate(texts[:half]) + await self.translate(texts[half:])
        raise self._failed(self._cause(reply))

    async def _post(self, body: Body) -> httpx.Response:
        """The first reply that asking again would not change."""
        for attempt in count():
            await self._wait_for_turn()
            retries, wait = _RETRIES, _FIRST_WAIT_SECONDS * 2**attempt * random.uniform(0.75, 1)
            seconds = min(CURRENT.get().seconds_left, _LONGEST_CALL_SECONDS)
            try:
                reply = await self._exchange(self.api.ROUTE, body, seconds)
            except TimeoutError:  # not retried, since the engine may be at work and charge for it
                cause = "did not answer in time: lower its --concurrency, or raise --timeout"
                raise self._failed(cause, _REST_SECONDS * (seconds >= _STUCK_SECONDS)) from None
            except (httpx.HTTPError, OSError) as error:
                cause = f"did not answer ({type(error).__name__}): check that it is running"
            else:
                is_passing = reply.status_code in (408, 409, 429) or reply.is_server_error
                if not is_passing or self.api.is_out_of_quota(reply):
                    return reply
                cause, asked = self._cause(reply), _retry_after(reply.headers)
                if asked is not None or reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
                    retries, wait = _RETRIES_WHEN_LIMITED, asked or wait
                    self._limited_until = max(self._limited_until, time.monotonic() + wait)
            if attempt >= retries or not _can_wait(wait):
                break
            await asyncio.sleep(wait)
        raise self._failed(cause, _REST_SECONDS * (attempt >= retries))

    async def _wait_for_turn(self) -> None:
        """A wait that the engine has asked for holds for every request."""
        if time.monotonic() < self._resting_until:
            raise UnavailableError(self._failure)
        while (wait := self._limited_until - time.monotonic()) > 0:
            if not _can_wait(wait):
                raise UnavailableError(f"the engine {self._name} has asked for a pause: try later")
            await asyncio.sleep(wait)

    async def _exchange(self, route: str, body: Body | None, seconds: float) -> httpx.Response:
        """It follows no redirect, which could take the key and the text to another host."""
        async with (
            asyncio.timeout(seconds),
            self._http.stream(
                "GET" if body is None else "POST",
                self.api.engine.url + route,
                json=body,
                headers=self.api.headers(),
                timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            ) as reply,
        ):
            content = bytearray()
            async for chunk in reply.aiter_bytes():
                content += chunk
                if len(content) > _LARGEST_REPLY:
                    raise self._failed("gave a reply that is far too long: check its URL")
        reply.headers.pop("content-encoding", None)
        return httpx.Response(reply.status_code, headers=reply.headers, content=bytes(content))

    def _cause(self, reply: httpx.Response) -> str:
        """Never in the server's own words, which can repeat the key or the text."""
        status, server = reply.status_code, origin(self.api.engine.url)
        if reply.is_success:
            return "gave a reply that is not of its API: check its URL and API"
        if self.api.is_out_of_quota(reply):
            return f"has used up its quota ({status}): raise it with the provider"
        if status in (401, 403):
            problem = "refused its key" if self.api.key else "needs a key"
            return f'{problem} ({status}): set {KEYS_VARIABLE}="{server}=KEY"'
        if reply.is_redirect:
            return f"redirects ({status}): add it with the URL that it redirects to"
        if status == httpx.codes.TOO_MANY_REQUESTS:
            return f"is getting too many requests ({status}): lower its --concurrency, or try later"
        if reply.is_server_error:
            return f"failed ({status}): try again later"
        return f"refused the request ({status}): check its URL, key, model and languages"

    def _failed(self, cause: str, rest: float = _REST_SECONDS) -> UnavailableError:
        failure = f"the engine {self._name} {cause}"
        if time.monotonic() >= self._resting_until:
            log.warning("%s", failure)
            self._failure, self._resting_until = failure, time.monotonic() + rest
        return UnavailableError(failure)


def _can_wait(seconds: float) -> bool:
    return seconds < min(CURRENT.get().seconds_left, _LONGEST_WAIT_SECONDS)


def _retry_after(headers: httpx.Headers) -> float | None:
    """Seconds, from OpenAI's header or the standard one, which can also be a date."""
    with suppress(ValueError):
        return _bounded(float(headers.get("retry-after-ms", "")) / 1000)
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return _bounded(float(value))
    with suppress(ValueError, OverflowError):
        return _bounded(parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _bounded(seconds: float) -> float:
    return min(seconds, _LONGEST_PAUSE_SECONDS) if seconds > 0 else 0.0
