"""The bodies of LibreTranslate's routes, with Motet's additions, and their limits."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from motet_gateway.experiments.schema import Assignment
from motet_gateway.store.glossaries import Entries, Name
from motet_gateway.translation.explanation import Explanation
from motet_gateway.translation.options import DetectedLanguage
from motet_shared.errors import InputError
from motet_shared.speech.contracts import MAX_HYPOTHESES, Recognized, SpeechOptions, Utterance

MAX_CHARACTERS = 100_000
MAX_ITEMS = 1_000
MAX_ALTERNATIVES = 10
MAX_EXPLAINED_CHARACTERS = 10_000

Code = Annotated[str, Meta(max_length=35, description="A language code from /languages.")]
Texts = Annotated[
    str | list[str],
    Meta(description=f"A text, or up to {MAX_ITEMS:,}: {MAX_CHARACTERS:,} characters in all."),
]
ApiKey = Annotated[str | None, Meta(description="Or send `Authorization: Bearer KEY`.")]


def listed(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def check_size(field: str, texts: Sequence[str]) -> None:
    if len(texts) > MAX_ITEMS:
        raise InputError(f"`{field}` has over {MAX_ITEMS:,} items: split it between requests")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"`{field}` has over {MAX_CHARACTERS:,} characters: split it between requests"
        )


class TranslateRequest(Struct, frozen=True, kw_only=True):
    """What to translate: either `q` or `recognized`."""

    q: Texts | None = None
    source: Annotated[str, Meta(max_length=35, description="A language code, or `auto`.")]
    target: Code
    format: Literal["text", "html"] | None = "text"
    alternatives: (
        Annotated[int, Meta(ge=0, le=MAX_ALTERNATIVES, description="Other translations to add.")]
        | None
    ) = 0
    api_key: ApiKey = None
    strategy: Annotated[
        str | None, Meta(description="`best`, `fast`, a system or a combination.")
    ] = None
    glossary: Annotated[
        Entries | Name | None, Meta(description="Its entries, or a stored one's name.")
    ] = None
    speech: Annotated[
        bool | SpeechOptions | None, Meta(description="Whether `q` is a recogniser's output.")
    ] = False
    recognized: (
        Annotated[
            tuple[Recognized, ...],
            Meta(
                min_length=1, max_length=MAX_HYPOTHESES, description="An n-best list, best first."
            ),
        ]
        | None
    ) = None
    user: (
        Annotated[str, Meta(max_length=256, description="Keeps someone in one experiment arm.")]
        | None
    ) = None
    explain: bool | None = False
    drop_unknown: Annotated[bool | None, Meta(description="Leaves out unknown words.")] = False

    def __post_init__(self) -> None:
        if self.recognized is None and self.q is not None:
            field, texts = "q", listed(self.q)
        elif self.recognized and self.q is None:
            field, texts = "recognized", [each.text for each in self.recognized]
        else:
            raise InputError("send either `q`, the text, or `recognized`, a recogniser's list")
        check_size(field, texts)
        translated = texts[:1] if self.recognized else texts
        if self.explain and sum(map(len, translated)) > MAX_EXPLAINED_CHARACTERS:
            raise InputError(
                f"`explain` takes up to {MAX_EXPLAINED_CHARACTERS:,} characters: send fewer"
            )

    @property
    def inputs(self) -> Sequence[str | Utterance]:
        return [Utterance(self.recognized or ())] if self.q is None else listed(self.q)


class TranslateReply(Struct, frozen=True, rename="camel", omit_defaults=True):
    """Where `q` is a list, whatever is about one text is a list too."""

    translated_text: str | list[str]
    id: str | list[str]
    strategy: str
    model: Annotated[
        str | None, Meta(description="The pair and version of each model that was needed.")
    ]
    degraded: Annotated[list[str], Meta(description="The services that did not answer.")]
    alternatives: list[str | list[str]] | None = None
    detected_language: DetectedLanguage | list[DetectedLanguage | None] | None = None
    experiment: Assignment | None = None
    explain: Explanation | list[Explanation | None] | None = None


class DetectRequest(Struct, frozen=True):
    q: Texts
    api_key: ApiKey = None

    def __post_init__(self) -> None:
        check_size("q", listed(self.q))


class LanguageEntry(Struct, frozen=True, omit_defaults=True):
    """A language, and those into which it can be translated."""

    code: str
    name: str
    targets: list[str]
    via: Annotated[dict[str, str], Meta(description="The pivot of each target that has one.")] = {}


class ModelEntry(Struct, frozen=True):
    source: str
    target: str
    version: str
    systems: tuple[str, ...]
    strategies: list[str]


class ErrorReply(Struct, frozen=True):
    """The cause and the remedy."""

    error: str
