"""The parts of a bundle that the speech normalizer uses."""

from msgspec import Struct, field

from motet_models.bundle import Bundle, Part
from motet_models.speech.misspellings import SpellingHabits
from motet_models.speech.repair import Confusion
from motet_models.speech.rerank import UNTUNED_WEIGHTS
from motet_shared.speech import CleaningStep, Punctuation

SPOKEN = "speech-spoken"  # LatticeSearch over the source as a recogniser would write it
CLASSES = "speech-classes"  # SpokenClasses of those words, if their spelling is repaired
PUNCTUATOR = "speech-punctuator"  # Punctuator, if the source text has marks
CHARACTERS = "speech-characters"  # PinyinTable, if the source is Chinese
CONVENTIONS = "speech-habits"  # CorpusConventions
SETTINGS = "speech-settings"  # SpeechSettings
ALL = SPOKEN, CLASSES, PUNCTUATOR, CHARACTERS, CONVENTIONS, SETTINGS


class CorpusConventions(Struct, frozen=True):
    """How the training corpus is written."""

    marks: tuple[str, ...] = (",", ".", "?", "!")
    capitals: dict[str, str] = {}
    """The usual form of each word that is not usually in lower case."""
    repeats: frozenset[str] = frozenset()
    """Words that it repeats on purpose."""
    brackets: frozenset[str] = frozenset()
    """What it usually puts in brackets: the word before, if that matters, a tab, and the words."""


class SpeechSettings(Struct, frozen=True):
    """The speech normalizer's tuned settings."""

    punctuation: Punctuation = "two-stage"
    skip: tuple[CleaningStep, ...] = ()
    prices: dict[str, tuple[float, float, float]] = {}
    """The costs of repairs in Chinese, by the name of their `EditKind`."""
    spelling: SpellingHabits = field(default_factory=SpellingHabits)
    confusions: tuple[Confusion, ...] = ()
    rerank_weights: dict[str, float] = field(default_factory=UNTUNED_WEIGHTS.copy)
    score_names: tuple[str, ...] = ()
    """The recogniser's scores that have a weight of their own."""
    translation_weight: float = 0.5


def load_optional(bundle: Bundle, name: str, kind: type[Part]) -> Part | None:
    return bundle.load(name, kind) if name in bundle else None
