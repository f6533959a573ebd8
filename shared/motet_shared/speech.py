"""The inputs and outputs of the `normalize` stage, which cleans speech recogniser output."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Struct

from motet_shared.fields import FORBID_EXTRA, LazyField
from motet_shared.lattice_formats import SCORE_NAME, ConfusionNetwork, read_lattice
from motet_shared.word_lattice import MAX_PATH_CHARACTERS, WordLattice, joined_words

MAX_HYPOTHESES = 1_000
LATTICE_PATHS = 30
"""How many of a lattice's best paths stand for it where a list is wanted."""

SPEECH_STRATEGY = "speech"
"""The strategy that training chose for recogniser output, where that is not `best`."""
TRANSLATION_PER_WORD = "translation-per-word"
"""The feature that is a translation's score, divided by the length of its source."""

CleaningStep = Literal["hesitations", "repeats", "variants", "repair", "numbers", "punctuation"]
Punctuation = Literal["two-stage", "one-stage", "hidden-event", "implicit"]
Reranking = Literal["lattice", "mbr", "end-to-end", "none"]
_Scores = Annotated[dict[str, float | None], LazyField(description="Log-scores, higher is better.")]


@dataclass(frozen=True, slots=True)
class Recognized:
    """One entry of a recogniser's n-best list."""

    text: str
    scores: _Scores = field(default_factory=dict)


class Utterance(Struct, frozen=True):
    """A recogniser's n-best list for one utterance, best first."""

    hypotheses: tuple[Recognized, ...]
    lattice: WordLattice | None = None
    """If the recogniser gave one. The hypotheses are then its best paths."""

    @classmethod
    def of(cls, text: str) -> "Utterance":
        return cls((Recognized(text),))

    @classmethod
    def of_lattice(cls, given: str | ConfusionNetwork) -> "Utterance":
        """From a lattice in PLF, or a confusion network: each slot's words and probabilities."""
        lattice = read_lattice(given)
        # Together, the paths are no longer than one may be.
        room = MAX_PATH_CHARACTERS // max(lattice.longest_path(), 1)
        paths = lattice.best_paths(min(LATTICE_PATHS, room))
        listed = (Recognized(joined_words(words), {SCORE_NAME: score}) for words, score in paths)
        return cls(tuple(listed), lattice)


@dataclass(frozen=True, slots=True)
class SpeechOptions:
    """How to clean recogniser output. An option that is left out is as training chose it."""

    __pydantic_config__ = FORBID_EXTRA

    punctuation: Punctuation | None = None
    rerank: Reranking = "lattice"
    """`lattice` decodes a lattice, and is `mbr` for a list."""
    skip: Annotated[tuple[CleaningStep, ...], LazyField(fail_fast=True)] | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """One edit to recogniser output."""

    step: CleaningStep | Literal["rerank"]
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class CleanedText:
    """A hypothesis rewritten as typed text, with the edits that were made."""

    text: str
    changes: tuple[Change, ...] = ()


class Shortlist(Struct, frozen=True):
    """An utterance's best hypothesis or, for end-to-end reranking, its best few."""

    texts: tuple[CleanedText, ...]
    features: dict[str, tuple[float, ...]] = {}
    """The recogniser's side of the log-linear model: a value for each text."""
    weights: dict[str, float] = {}
    """Of those features, and of the features of each text's translation."""
