"""The inputs and outputs of the `normalize` stage, which cleans speech recogniser output."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Struct

from motet_shared.fields import FORBID_EXTRA, LazyField

MAX_HYPOTHESES = 1_000

SPEECH_STRATEGY = "speech"
"""The strategy that training chose for recogniser output, where that is not `best`."""

CleaningStep = Literal["hesitations", "repeats", "variants", "repair", "numbers", "punctuation"]
Punctuation = Literal["two-stage", "one-stage", "hidden-event", "implicit"]
Reranking = Literal["mbr", "end-to-end", "none"]
_Scores = Annotated[dict[str, float | None], LazyField(description="Log-scores, higher is better.")]


@dataclass(frozen=True, slots=True)
class Recognized:
    """One entry of a recogniser's n-best list."""

    text: str
    scores: _Scores = field(default_factory=dict)


class Utterance(Struct, frozen=True):
    """A recogniser's n-best list for one utterance, best first."""

    hypotheses: tuple[Recognized, ...]

    @classmethod
    def of(cls, text: str) -> "Utterance":
        return cls((Recognized(text),))


@dataclass(frozen=True, slots=True)
class SpeechOptions:
    """How to clean recogniser output. An option that is left out is as training chose it."""

    __pydantic_config__ = FORBID_EXTRA

    punctuation: Punctuation | None = None
    rerank: Reranking = "mbr"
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
    scores: tuple[float, ...] = (0.0,)
    translation_weight: float = 0.0
    """How much a text's translation score counts beside its own."""

    def winner(self, translation_scores: Sequence[float]) -> int:
        """The index of the text with the best combined score. The first wins a tie."""
        pairs = zip(self.scores, translation_scores, strict=True)
        totals = [own + self.translation_weight * translated for own, translated in pairs]
        return totals.index(max(totals))
