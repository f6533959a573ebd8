"""A language model over dependency trees (Shen et al. 2008).

Each side of a head is one sequence: a symbol for the head and the side, then its dependents from
the nearest outwards. An ordinary trigram model is estimated on those.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import routine
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import frozen
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import SENTENCE_START, NgramModel, advance
from motet_models.syntax.trees import Trees

BEFORE, AFTER = range(2)
_ORDER = 3


class DependencyModel(NamedTuple):
    lm: NgramModel
    vocabulary_size: int


def train_dependency_model(text: Ragged, trees: Trees, vocabulary_size: int) -> DependencyModel:
    dependents = np.flatnonzero(trees.heads != np.arange(len(trees.heads)))
    heads = trees.heads[dependents]
    sides = 2 * heads.astype(np.int64) + (dependents > heads)
    order = np.lexsort((np.abs(dependents - heads), sides))
    opened, firsts = np.unique(sides[order], return_index=True)
    openers = (1 + opened % 2) * vocabulary_size + text.values[opened // 2]
    symbols = np.insert(text.values[dependents[order]], firsts, openers)
    sequences = Ragged(symbols, np.append(firsts + np.arange(len(firsts)), len(symbols)))
    lm = train_ngram_model(frozen(sequences), 3 * vocabulary_size, _ORDER)
    return DependencyModel(lm, vocabulary_size)


@routine
def side_start(model: DependencyModel, head: int, side: int) -> int:
    """The state of one side of a head, before it has any dependent."""
    return advance(model.lm, SENTENCE_START, (1 + side) * model.vocabulary_size + head)[1]
