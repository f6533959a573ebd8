"""Reordering patterns over word classes, for any language (Crego and Mariño 2006).

A pattern names the edges of one run and where it lands. The run that it passes is a gap, so a
long move generalises (Niehues and Kolss 2009).
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classes import induce_classes
from motet_models.classify.features import feature_keys, paired
from motet_models.reorder.move_model import Candidates, MoveModel
from motet_models.reorder.moves import Moves, is_punctuation, moves_within_clauses
from motet_models.reorder.orders import Order, best_orders

CLASSES = "reordering-classes"
CLASS_COUNT = 50
_THRESHOLD = -1.2
"""The log-odds above which a move is made."""


def train_patterns(
    draft: Draft, corpus: AlignedCorpus, words: Vocabulary, folds: int = 1, prefix: str = ""
) -> Ints:
    """Saves the word classes, which it returns, and a PatternModel."""
    classes = save_classes(draft, corpus.source, len(words), prefix)
    PatternModel(draft, folds, prefix).train(draft, corpus, words.decode(corpus.source))
    return classes


def save_classes(draft: Draft, text: Ragged, vocabulary_size: int, prefix: str = "") -> Ints:
    """A word that the text lacks gets the class with the most words seen once."""
    classes = induce_classes(text, vocabulary_size, CLASS_COUNT).copy()
    counts = np.bincount(text.values, minlength=vocabulary_size)
    if (counts == 1).any():
        classes[counts == 0] = np.bincount(classes[counts == 1]).argmax()
    draft.save(prefix + CLASSES, classes)
    return classes


class PatternModel(MoveModel):
    def __init__(self, bundle: Bundle, folds: int = 1, prefix: str = "") -> None:
        super().__init__(bundle, prefix)
        self.folds, self.classes = folds, bundle.load(prefix + CLASSES, Ints)

    def propose(self, text: Ragged, words: Sequence[Sequence[str]]) -> Candidates:
        is_border = np.fromiter(map(is_punctuation, chain(*words)), np.bool_)
        moves, classes = moves_within_clauses(text, is_border), self.classes[text.values]
        kinds = self.kinds(text, moves)
        before, left_first, left_last, right_first, right_last, after = moves.edges(text, classes)
        backward = paired(paired(kinds, left_first), paired(left_last, after))
        forward = paired(paired(kinds, right_first), paired(right_last, before))
        return Candidates(moves, feature_keys([backward, forward]), kinds, [classes])

    def kinds(self, text: Ragged, moves: Moves) -> Ints:
        """Moves of different kinds have their own templates."""
        return np.zeros(len(moves), np.int32)

    def orders(self, text: Ragged, words: Sequence[Sequence[str]], count: int) -> list[list[Order]]:
        """Up to `count` orders for each sentence, the best first."""
        return [
            best_orders(len(tokens), moves, _THRESHOLD, count)
            for tokens, moves in zip(words, self.likely_moves(text, words), strict=True)
        ]
