"""The parts of a bundle that the speech normalizer uses."""

from msgspec import Struct, field

from motet_models.bundle import Bundle, Part
from motet_models.speech.repair import Confusion
from motet_models.speech.rerank import UNTUNED_WEIGHTS
from motet_shared.speech import CleaningStep, Punctuation

SPOKEN = "speech-spoken"  # LatticeSearch over the source as a recogniser would write it
PUNCTUATOR = "speech-punctuator"  # Punctuator, if the source text has marks
CHARACTERS = "speech-characters"  # PinyinTable, if the source is Chinese
CONVENTIONS = "speech-habits"  # CorpusConventions
SETTINGS = "speech-settings"  # SpeechSettings


class CorpusConventions(Struct, frozen=True):
    """How the training corpus is written."""

    marks: tuple[str, ...] = (",", ".", "?", "!")
    capitals: dict[str, str] = {}
    """The usual form of each word that is not usually in lower case."""
    repeats: frozenset[str] = frozenset()
    """Words that it repeats on purpose."""


class SpeechSettings(Struct, frozen=True):
    """The speech normalizer's tuned settings."""

    punctuation: Punctuation = "two-stage"
    skip: tuple[CleaningStep, ...] = ()
    prices: dict[str, tuple[float, float, float]] = {}
    """The costs of repairs, by the name of their `EditKind`."""
    confusions: tuple[Confusion, ...] = ()
    rerank_weights: dict[str, float] = field(default_factory=UNTUNED_WEIGHTS.copy)
    score_names: tuple[str, ...] = ()
    """The recogniser's scores that have a weight of their own."""
    translation_weight: float = 0.5


def load_optional(bundle: Bundle, name: str, kind: type[Part]) -> Part | None:
    return bundle.load(name, kind) if name in bundle else None
