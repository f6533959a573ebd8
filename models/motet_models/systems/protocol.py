"""What every member of the fleet implements, whatever kind of engine it is."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from motet_models.bundle import Bundle, Draft
from motet_models.search.spec import DecoderTrainingData
from motet_shared.cards import SystemCard
from motet_shared.errors import InputError
from motet_shared.nbest import NBest, Weights
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding


class System(Protocol):
    """One class can serve several names, so each method that lacks an instance takes the name."""

    def __init__(self, bundle: Bundle, name: str) -> None:
        """Loads the system's parts. Threads share the instance."""

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        """A non-empty list for each sentence. Every hypothesis has each span's marker once.

        Only the span of an `UnknownWord` may give way to a translation.
        """

    def score(self, items: Sequence[tuple[Sentence, NBest]]) -> list[NBest]:
        """Each list in the same order, with more features. Only if its card says `scores`."""
        raise InputError("this system cannot score the hypotheses of others")

    @classmethod
    def card(cls, name: str) -> SystemCard: ...

    @classmethod
    def train(
        cls, draft: Draft, name: str, data: DecoderTrainingData, limits: Mapping[str, int]
    ) -> None:
        """Saves the system's parts, with untuned weights. `limits` are the recipe's for search."""

    @classmethod
    def weights(cls, bundle: Bundle, name: str) -> dict[str, float]:
        """The weight of each feature of its lists. Empty until the system is trained."""

    @classmethod
    def set_weights(cls, draft: Draft, name: str, weights: Weights) -> None:
        """Changes the named weights, and keeps the others."""
