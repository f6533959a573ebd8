"""The options and results of the translation service."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from msgspec import Struct

from motet_gateway.experiments.schema import Assignment
from motet_gateway.memories.library import OpenMemory
from motet_gateway.memories.match import MemoryMatch
from motet_gateway.translation.explanation import Explanation
from motet_gateway.translation.strategies import DEFAULT_STRATEGY
from motet_shared.documents import PLAIN_TEXT, Markup, MixedLines
from motet_shared.errors import InputError
from motet_shared.fields import LazyField
from motet_shared.meaning.contracts import MeaningWarning
from motet_shared.speech import SpeechOptions
from motet_shared.strategy import Strategy

AUTO = "auto"


class TranslationOptions(Struct, frozen=True):
    """How to translate some texts."""

    source: str
    """A language code, or `auto`."""
    target: str
    strategy: str | Strategy | None = None
    markup: Markup = PLAIN_TEXT
    glossary: Mapping[str, str] = {}
    speech: bool | SpeechOptions = False
    alternatives: int = 0
    explain: bool = False
    drop_unknown: bool = False
    user: str | None = None
    model: str | None = None
    """A name or name@version. Several, for different pairs, have spaces between them."""
    memory: OpenMemory | None = None
    is_private: bool = False
    """If so, it is in no experiment, and its texts are not kept for feedback."""
    main_language: str | None = None
    """With `auto`, that of the file which the texts are from. None of them is then refused."""
    mixed: MixedLines | None = None
    """Set by the service, for texts whose lines are in several languages."""

    def __post_init__(self) -> None:
        if self.speech and self.markup.format != "text":
            name = self.markup.format.upper()
            raise InputError(f"recogniser output cannot be {name}: send it with the format `text`")
        if self.alternatives < 0:
            raise InputError("`alternatives` is negative: ask for 0 or more")
        check_glossary(self.glossary)

    @property
    def strategy_name(self) -> str:
        if isinstance(self.strategy, Strategy):
            return "custom"
        return DEFAULT_STRATEGY if self.strategy is None else self.strategy

    @property
    def models(self) -> list[str]:
        return self.model.split() if self.model else []

    @property
    def speech_options(self) -> SpeechOptions | None:
        return SpeechOptions() if self.speech is True else self.speech or None


def check_glossary(entries: Mapping[str, str]) -> None:
    if not all(term.strip() and wording.strip() for term, wording in entries.items()):
        raise InputError("the glossary has a blank term or translation: fill it in or remove it")


@dataclass(frozen=True, slots=True)
class DetectedLanguage:
    language: str
    confidence: Annotated[float, LazyField(ge=0, le=100, description="0 for a text without words.")]


class Translation(Struct, frozen=True):
    """One text's translation, and how it was made."""

    text: str
    id: str
    alternatives: tuple[str, ...] = ()
    warnings: tuple[MeaningWarning, ...] = ()
    """What the meaning check still doubts."""
    detected: DetectedLanguage | None = None
    """Only where the source was `auto`."""
    explanation: Explanation | None = None
    """Only if it was asked for, and a model was needed."""
    memory: MemoryMatch | None = None
    """Only if a memory was named."""
    source_text: str | None = None
    """Only for speech: the hypothesis or path that was translated, as it was cleaned."""


class TranslationResult(Struct, frozen=True):
    """The translations of one request, with the strategy and models that made them."""

    translations: list[Translation]
    strategy: str
    models: list[str]
    degraded: list[str]
    experiment: Assignment | None = None
