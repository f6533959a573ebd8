"""What several routes share: field types, limits, error replies and the router's set-up."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Self, TypeVar

from fastapi import APIRouter, Body
from pydantic import BaseModel, BeforeValidator, Field, model_validator
from pydantic.alias_generators import to_camel

from motet_gateway.api.parameters import ApiRoute
from motet_shared.errors import InputError
from motet_shared.lattice import MAX_ARCS, MAX_NODES
from motet_shared.serving.threads import in_thread
from motet_shared.speech import MAX_HYPOTHESES, Recognized, Utterance

MAX_CHARACTERS = 100_000
MAX_ITEMS = 1_000
MAX_EXPLAINED_CHARACTERS = 10_000
MAX_GLOSSARY_ENTRIES = 10_000

_ERRORS: dict[int | str, str] = {
    400: "Invalid input",
    401: "The route needs a key",
    403: "The key does not open this route",
    404: "There is no such thing",
    409: "It clashes with something that exists",
    429: "Over the key's rate limit",
    503: "A service is down or overloaded",
    "default": "Any other error",  # also keeps FastAPI from listing a 422, which no route gives
}
API_KEY_ERRORS = (400, 403, 429, 503)
"""The statuses that any route with an API key can answer."""

Value = TypeVar("Value")

Omittable = Annotated[Value | None, Field(exclude_if=lambda value: value is None)]
"""A reply's field that is left out, rather than sent as null."""


def _split_at_commas(value: object) -> object:
    texts = [value] if isinstance(value, str) else value
    if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
        return value
    return ",".join(texts).replace(",", " ").split()


CommaSeparated = Annotated[list[Value], BeforeValidator(_split_at_commas)]
"""A list, which can also come as `a,b`: that is how DeepL's forms send one."""

LanguageCode = Annotated[str, Field(max_length=35, description="A language code from /languages.")]
Texts = Annotated[
    str | Annotated[list[str], Field(fail_fast=True)],
    Field(description=f"A text, or up to {MAX_ITEMS:,}: {MAX_CHARACTERS:,} characters in all."),
]
ApiKey = Annotated[str | None, Field(description="Or send `Authorization: Bearer KEY`.")]
ModelName = Annotated[
    str | None, Field(max_length=400, description="A name from /models, or name@version.")
]
GlossaryName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=64)]
_Slot = Annotated[dict[str, float], Field(fail_fast=True)]
_Phrase = Annotated[str, Field(min_length=1, max_length=200)]
GlossaryEntries = Annotated[
    dict[_Phrase, _Phrase],
    Field(max_length=MAX_GLOSSARY_ENTRIES, fail_fast=True, description="Terms and translations."),
]


class CamelCaseReply(BaseModel, alias_generator=to_camel, validate_by_name=True):
    """A reply whose fields are spelled as LibreTranslate's are."""


class ErrorReply(BaseModel):
    error: str = Field(description="The cause and the remedy.")


def api_router(tag: str, prefix: str = "", errors: Sequence[int] = API_KEY_ERRORS) -> APIRouter:
    """A router of ApiRoutes, which document these error statuses."""
    responses: dict[int | str, dict[str, Any]] = {
        status: {"model": ErrorReply, "description": description}
        for status, description in _ERRORS.items()
        if status in (*errors, "default")
    }
    return APIRouter(prefix=prefix, tags=[tag], route_class=ApiRoute, responses=responses)


def with_examples(examples: Mapping[str, object]) -> Any:
    """Annotates a body parameter with named examples for /docs."""
    return Body(openapi_examples={name: {"value": value} for name, value in examples.items()})


def listed(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def text_list(field: str, value: str | list[str]) -> list[str]:
    """A field's text or texts as a list, if they are within the limits."""
    texts = listed(value)
    if len(texts) > MAX_ITEMS:
        raise InputError(f"`{field}` has over {MAX_ITEMS:,} items: split it between requests")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"`{field}` has over {MAX_CHARACTERS:,} characters: split it between requests"
        )
    return texts


class TextOrSpeech(BaseModel):
    """The input of a request: exactly one of `q`, `recognized` and `lattice`."""

    q: Texts | None = None
    recognized: tuple[Recognized, ...] | None = Field(
        None, min_length=1, max_length=MAX_HYPOTHESES, description="An n-best list, best first."
    )
    lattice: str | Annotated[list[_Slot], Field(fail_fast=True)] | None = Field(
        None,
        description="A lattice in PLF, or a confusion network: for each slot, the probability of "
        f'each word, with "" for none. Up to {MAX_NODES:,} nodes and {MAX_ARCS:,} arcs.',
    )

    @model_validator(mode="after")
    def _check_input(self) -> Self:
        if (self.q, self.recognized, self.lattice).count(None) != 2:
            raise InputError(
                "send either `q`, the text, or `recognized`, a recogniser's list, or its `lattice`"
            )
        text_list("q", self.q or [])
        text_list("recognized", [each.text for each in self.recognized or ()])
        return self

    async def inputs(self) -> Sequence[str | Utterance]:
        if self.q is not None:
            return listed(self.q)
        if self.lattice is None:
            return [Utterance(self.recognized or ())]
        return [await in_thread(partial(Utterance.of_lattice, self.lattice))]
