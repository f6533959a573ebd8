"""The views that only move words, towards the order of the target."""

from abc import abstractmethod
from collections.abc import Sequence

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.parts import SOURCE_WORDS
from motet_models.reorder.orders import Order
from motet_models.views.view import View, ViewTokens

FOLDS = 3


class Reordering(View):
    reorders = True

    def __init__(self, bundle: Bundle) -> None:
        self._words = original_words(bundle)

    @abstractmethod
    def orders(self, sentences: Sequence[Sequence[str]], count: int) -> list[list[Order]]:
        """Up to `count` orders for each sentence, the best first."""

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        return [
            [(tokens[at], at) for at in best.positions]
            for tokens, [best] in zip(sentences, self.orders(sentences, 1), strict=True)
        ]


def original_words(bundle: Bundle) -> Vocabulary:
    """The model's source words, which a view numbers anew."""
    return bundle.scoped("").load(SOURCE_WORDS, Vocabulary)
