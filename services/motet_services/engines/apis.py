"""The three APIs: what each takes and gives, and what its limits and errors are."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import httpx
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from motet_services.engines import prompting
from motet_services.engines.settings import ApiName, Engine
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair

Body = dict[str, Any]


class Api(ABC):
    """One engine's API, for one language pair. It makes no request itself."""

    ROUTE: ClassVar[str]
    LISTING_ROUTE: ClassVar[str]
    """Takes no text, and so can test the address and the key."""
    IS_LANGUAGE_MODEL: ClassVar[bool] = False

    max_texts = 50
    max_characters = 20_000
    """Even with every character escaped, this many fit DeepL's limit of 128 KiB."""

    def __init__(self, engine: Engine, pair: str, key: str | None) -> None:
        self.engine, self.key = engine, key
        self.source, self.target = parse_pair(pair)

    @classmethod
    def base_url(cls, url: httpx.URL) -> httpx.URL:
        """The URL to which the routes are added, from one that may end in a part of the route."""
        path = url.path.rstrip("/")
        for route in (cls.ROUTE, cls.ROUTE.rpartition("/")[0]):
            path = path.removesuffix(route)
        return url.copy_with(path=path)

    def headers(self) -> dict[str, str]:
        return {}

    @abstractmethod
    def body(self, texts: Sequence[str]) -> Body: ...

    @abstractmethod
    def translations(self, texts: Sequence[str], content: bytes) -> list[str]:
        """A text is empty where there is none. Raises msgspec.DecodeError on a foreign reply."""

    @abstractmethod
    def checked(self, listing: bytes) -> Engine:
        """The settings, checked against the server's listing and completed from it."""

    def is_out_of_quota(self, reply: httpx.Response) -> bool:
        return reply.status_code == httpx.codes.PAYMENT_REQUIRED

    def refuses_the_text(self, reply: httpx.Response) -> bool:
        """Whether a smaller batch, or another text, could succeed."""
        return reply.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE

    def adapt(self, body: Body, reply: httpx.Response) -> bool:
        """Learns what this server needs from a reply, and says whether to send the texts again."""
        return False


class _LibreReply(Struct, rename="camel"):
    translated_text: list[str] | str


class _LibreLanguage(Struct):
    code: str
    targets: list[str] | None = None


class LibreTranslate(Api):
    """Each server sets its own limits, and names the one that a request has exceeded."""

    ROUTE, LISTING_ROUTE = "/translate", "/languages"
    _LIMIT = re.compile(r"\((\d{1,9})\) exceeds text limit \((\d{1,9})\)")

    def body(self, texts: Sequence[str]) -> Body:
        body = {"q": texts, "source": self.source, "target": self.target, "format": "text"}
        return body | ({"api_key": self.key} if self.key else {})

    def translations(self, texts: Sequence[str], content: bytes) -> list[str]:
        translated = msgspec.json.decode(content, type=_LibreReply).translated_text
        return [translated] if isinstance(translated, str) else translated

    def checked(self, listing: bytes) -> Engine:
        for each in msgspec.json.decode(listing, type=list[_LibreLanguage]):
            targets = [self.target] if each.targets is None else each.targets
            if _bare(each.code) == self.source and self.target in map(_bare, targets):
                return self.engine
        raise InputError(
            f"that server does not translate {self.source}-{self.target}: install the pair there"
        )

    def refuses_the_text(self, reply: httpx.Response) -> bool:
        return super().refuses_the_text(reply) or self._exceeded(reply) is not None

    def adapt(self, body: Body, reply: httpx.Response) -> bool:
        if match := self._exceeded(reply):
            size, limit = map(int, match.groups())
            if size == len(body["q"]):
                self.max_texts = max(limit, 1)
            else:
                self.max_characters = limit
        return False  # this batch is halved, as any that is too large

    def _exceeded(self, reply: httpx.Response) -> re.Match[str] | None:
        return self._LIMIT.search(reply.text) if reply.is_client_error else None


class _DeeplText(Struct):
    text: str


class _DeeplReply(Struct):
    translations: list[_DeeplText]


class Deepl(Api):
    ROUTE, LISTING_ROUTE = "/v2/translate", "/v2/languages"
    _QUOTA_EXCEEDED = 456
    _SOURCES: ClassVar = {"no": "nb"}
    _TARGETS: ClassVar = _SOURCES | {"en": "en-us", "pt": "pt-br"}

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.key}"} if self.key else {}

    def body(self, texts: Sequence[str]) -> Body:
        return {
            "text": texts,
            "source_lang": self._SOURCES.get(self.source, self.source).upper(),
            "target_lang": self._TARGETS.get(self.target, self.target).upper(),
        }

    def translations(self, texts: Sequence[str], content: bytes) -> list[str]:
        return [each.text for each in msgspec.json.decode(content, type=_DeeplReply).translations]

    def checked(self, listing: bytes) -> Engine:
        msgspec.json.decode(listing, type=list[Body])
        return self.engine

    def is_out_of_quota(self, reply: httpx.Response) -> bool:
        return reply.status_code == self._QUOTA_EXCEEDED


class _Message(Struct):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model]


class OpenAi(Api):
    """Chat completions. Each text has a request of its own, so that none can steer another."""

    ROUTE, LISTING_ROUTE = "/chat/completions", "/models"
    IS_LANGUAGE_MODEL = True
    _OPTIONAL_FIELDS = ("temperature", "max_tokens", "response_format")
    _BAD_TEXT = re.compile("context.(length|size)|content_filter")
    _SPARE_TOKENS, _TOKENS_PER_CHARACTER = 64, 4

    max_texts = 1

    def __init__(self, engine: Engine, pair: str, key: str | None) -> None:
        super().__init__(engine, pair, key)
        self._left_out: set[str] = set()

    @classmethod
    def base_url(cls, url: httpx.URL) -> httpx.URL:
        base = super().base_url(url)
        return base.copy_with(path=base.path.rstrip("/") or "/v1")

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def body(self, texts: Sequence[str]) -> Body:
        [text] = texts
        body = {
            "model": self.engine.model,
            "messages": prompting.messages(text, language(self.source), language(self.target)),
            "temperature": 0,
            "max_tokens": self._SPARE_TOKENS + self._TOKENS_PER_CHARACTER * len(text),
            "response_format": prompting.RESPONSE_FORMAT,
        }
        return {
            k: value for k, value in body.items() if value is not None and k not in self._left_out
        }

    def translations(self, texts: Sequence[str], content: bytes) -> list[str]:
        [text], target = texts, language(self.target)
        return [
            ""
            if choice.finish_reason in ("length", "content_filter")
            else prompting.translation_in(choice.message.content or "", text, target)
            for choice in msgspec.json.decode(content, type=_Completion).choices[:1]
        ]

    def checked(self, listing: bytes) -> Engine:
        names = [each.id for each in msgspec.json.decode(listing, type=_Models).data]
        if self.engine.model or not names:  # a server may answer for models that it does not list
            return self.engine
        if len(names) > 1:
            shown = ", ".join(repr(name[:80]) for name in names[:10])
            raise InputError(f"that server has several models: choose one with --model ({shown})")
        return replace(self.engine, model=names[0])

    def is_out_of_quota(self, reply: httpx.Response) -> bool:
        return super().is_out_of_quota(reply) or "insufficient_quota" in reply.text

    def refuses_the_text(self, reply: httpx.Response) -> bool:
        is_bad_text = reply.is_client_error and self._BAD_TEXT.search(reply.text) is not None
        return is_bad_text or super().refuses_the_text(reply)

    def adapt(self, body: Body, reply: httpx.Response) -> bool:
        """Leaves out a field that the server refuses, and the limit for a model that reasons."""
        if reply.is_success:
            unwanted = {"max_tokens"} if _ran_out_while_reasoning(reply.content) else set()
        elif reply.status_code in (400, 422) and not self.refuses_the_text(reply):
            unwanted = {field for field in self._OPTIONAL_FIELDS if field in reply.text}
        else:
            return False
        self._left_out |= unwanted
        return not unwanted.isdisjoint(body)


def _ran_out_while_reasoning(content: bytes) -> bool:
    for choice in msgspec.json.decode(content, type=_Completion).choices:
        message = choice.message
        reasons = message.reasoning or message.reasoning_content
        if choice.finish_reason == "length" and (reasons or "<think>" in (message.content or "")):
            return True
    return False


def _bare(code: str) -> str:
    return code.partition("-")[0]


APIS: dict[ApiName, type[Api]] = {
    "libretranslate": LibreTranslate,
    "deepl": Deepl,
    "openai": OpenAi,
}
