"""Reordering patterns over word classes, for any language (Crego and Mariño 2006).

A pattern names the edges of one run and where it lands. The run that it passes is a gap, so a
long move generalises (Niehues and Kolss 2009).
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints
from motet_models.bundle import Bundle, Draft
from motet_models.classes import induce_classes
from motet_models.classify.features import feature_keys, paired
from motet_models.reorder.move_model import Candidates, MoveModel
from motet_models.reorder.moves import Moves, is_punctuation, moves_within_clauses

CLASSES = "reordering-classes"
CLASS_COUNT = 50


def save_classes(draft: Draft, text: Ragged, vocabulary_size: int) -> Ints:
    """A word that the text lacks gets the class with the most words seen once."""
    classes = induce_classes(text, vocabulary_size, CLASS_COUNT).copy()
    counts = np.bincount(text.values, minlength=vocabulary_size)
    if (counts == 1).any():
        classes[counts == 0] = np.bincount(classes[counts == 1]).argmax()
    draft.save(CLASSES, classes)
    return classes


class PatternModel(MoveModel):
    def __init__(self, bundle: Bundle, folds: int = 1) -> None:
        super().__init__(bundle)
        self.folds, self.classes = folds, bundle.load(CLASSES, Ints)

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
