"""The bodies of the public API, and their limits."""

from typing import Annotated

from msgspec import Meta, Struct

from motet_shared.errors import InputError

MAX_CHARACTERS = 100_000
MAX_ITEMS = 1_000
MAX_ALTERNATIVES = 10

Code = Annotated[str, Meta(max_length=35, description="A language code from /languages.")]


class TranslateRequest(Struct, frozen=True):
    """What to translate."""

    q: Annotated[
        str | list[str],
        Meta(description=f"A text, or up to {MAX_ITEMS:,}: {MAX_CHARACTERS:,} characters in all."),
    ]
    source: Code
    target: Code
    format: Annotated[str | None, Meta(description="Only `text`.")] = "text"
    alternatives: (
        Annotated[int, Meta(ge=0, le=MAX_ALTERNATIVES, description="Other translations to add.")]
        | None
    ) = 0
    strategy: Annotated[
        str | None, Meta(description="`best`, `fast`, a system or a combination.")
    ] = None
    user: (
        Annotated[str, Meta(max_length=256, description="Keeps someone in one experiment arm.")]
        | None
    ) = None

    def __post_init__(self) -> None:
        _check(self)

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


class Arm(Struct, frozen=True):
    """The experiment that chose the strategy, and its arm."""

    name: str
    arm: str


class TranslateReply(Struct, frozen=True, rename="camel", omit_defaults=True):
    """Where `q` is a list, so are `translatedText`, `alternatives` and `id`."""

    translated_text: str | list[str]
    id: str | list[str]
    strategy: str
    model: Annotated[str, Meta(description="The language pair and the model's version.")]
    degraded: Annotated[list[str], Meta(description="The services that did not answer.")]
    alternatives: list[str | list[str]] | None = None
    experiment: Arm | None = None


class LanguageEntry(Struct, frozen=True):
    """A language, and those into which it can be translated."""

    code: str
    name: str
    targets: list[str]


class ErrorReply(Struct, frozen=True):
    """The cause and the remedy."""

    error: str


def _check(request: TranslateRequest) -> None:
    if request.format not in ("text", None):
        raise InputError('this server supports only plain text: send "format": "text"')
    if request.source.lower() == "auto":
        raise InputError("this server does not detect languages: name the `source`")
    if len(request.texts) > MAX_ITEMS:
        raise InputError(f"`q` has over {MAX_ITEMS:,} items: split it between requests")
    if sum(map(len, request.texts)) > MAX_CHARACTERS:
        raise InputError(f"`q` has over {MAX_CHARACTERS:,} characters: split it between requests")
