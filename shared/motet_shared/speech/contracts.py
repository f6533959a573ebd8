"""The inputs and outputs of the `normalize` stage, which cleans speech recogniser output."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_HYPOTHESES = 1_000

SPEECH_STRATEGY = "speech"
"""The strategy that training chose for recogniser output, where that is not `best`."""

CleaningStep = Literal["hesitations", "repeats", "variants", "repair", "numbers", "punctuation"]
Punctuation = Literal["two-stage", "one-stage", "hidden-event", "implicit"]
Reranking = Literal["mbr", "end-to-end", "none"]


class Recognized(Struct, frozen=True):
    """One entry of a recogniser's n-best list."""

    text: str
    scores: Annotated[
        dict[str, float | None], Meta(description="Log-scores by name. Higher is better.")
    ] = {}


class Utterance(Struct, frozen=True):
    """What a recogniser heard, best first."""

    hypotheses: tuple[Recognized, ...]

    @classmethod
    def of(cls, text: str) -> "Utterance":
        return cls((Recognized(text),))


class SpeechOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """How to clean recogniser output. What is left out is as training chose it."""

    punctuation: Punctuation | None = None
    rerank: Reranking = "mbr"
    skip: Annotated[tuple[CleaningStep, ...] | None, Meta(description="Steps to leave out.")] = None


class Change(Struct, frozen=True):
    """One edit to recogniser output."""

    step: CleaningStep | Literal["rerank"]
    before: str
    after: str


class Cleaned(Struct, frozen=True):
    """A hypothesis as it would have been typed."""

    text: str
    changes: tuple[Change, ...] = ()


class Shortlist(Struct, frozen=True):
    """An utterance's best hypothesis or, for end-to-end reranking, its best few."""

    texts: tuple[Cleaned, ...]
    scores: tuple[float, ...] = (0.0,)
    translation_weight: float = 0.0
    """How much a text's translation score counts beside its own."""

    def winner(self, translation_scores: Sequence[float]) -> int:
        """The index of the text with the best combined score. The first wins a tie."""
        pairs = zip(self.scores, translation_scores, strict=True)
        totals = [own + self.translation_weight * translated for own, translated in pairs]
        return totals.index(max(totals))
