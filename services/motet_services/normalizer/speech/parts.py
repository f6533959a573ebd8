"""What a bundle holds for recogniser output."""

from msgspec import Struct, field

from motet_models.speech.repair import Confusion
from motet_models.speech.rerank import UNTUNED_WEIGHTS
from motet_shared.speech.contracts import CleaningStep, Punctuation

SPOKEN = "speech-spoken"  # LatticeSearch over the source as a recogniser would write it
PUNCTUATOR = "speech-punctuator"  # Punctuator, if the source text has marks
CHARACTERS = "speech-characters"  # Characters, if the source is Chinese
HABITS = "speech-habits"  # Habits
SETTINGS = "speech-settings"  # Settings


class CorpusConventions(Struct, frozen=True):
    """How the training corpus is written."""

    marks: tuple[str, ...] = (",", ".", "?", "!")
    capitals: dict[str, str] = {}
    """The usual form of each word that is not usually in lower case."""
    repeats: frozenset[str] = frozenset()
    """Words that it repeats on purpose."""


class Settings(Struct, frozen=True):
    """What tuning chooses."""

    punctuation: Punctuation = "two-stage"
    skip: tuple[CleaningStep, ...] = ()
    prices: dict[str, tuple[float, float, float]] = {}
    """Of repairs, by the name of their kind."""
    confusions: tuple[Confusion, ...] = ()
    rerank_weights: dict[str, float] = field(default_factory=UNTUNED_WEIGHTS.copy)
    score_names: tuple[str, ...] = ()
    """The recogniser's scores that have a weight of their own."""
    translation_weight: float = 0.5
