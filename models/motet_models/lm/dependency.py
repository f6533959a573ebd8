"""A language model over dependency trees (Shen et al. 2008).

Each side of a head is one sequence: a symbol for the head and the side, then its dependents from
the nearest outwards. An ordinary trigram model is estimated on those. A root depends on <s>.
Every side ends in </s>, so the model also knows which words need a dependent (Eisner 1996).
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.arrays.vocabulary import BEGIN, END, RESERVED
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import EMPTY_CONTEXT, SENTENCE_START, NgramModel, advance
from motet_models.syntax.trees import Trees

BEFORE, AFTER = range(2)
_ORDER = 3


class DependencyModel(NamedTuple):
    lm: NgramModel
    vocabulary_size: int


def train_dependency_model(text: Ragged, trees: Trees, vocabulary_size: int) -> DependencyModel:
    tokens, heads = np.arange(len(trees.heads)), trees.heads.astype(np.int64)
    # Two sides for each token, and then one for each sentence's roots.
    sides = np.where(heads == tokens, 2 * len(tokens) + text.owners, 2 * heads + (tokens > heads))
    openers = np.append(
        text.values[:, None] + (1 + np.array([BEFORE, AFTER])) * vocabulary_size,
        np.full(len(text.lengths), BEGIN + (1 + AFTER) * vocabulary_size),
    )
    counts = np.bincount(sides, minlength=len(openers))
    outwards = text.values[np.lexsort((np.abs(tokens - heads), sides))]
    sequences = Ragged(
        np.insert(outwards, offsets_of(counts)[:-1], openers), offsets_of(counts + 1)
    )
    lm = train_ngram_model(frozen(sequences), 3 * vocabulary_size, _ORDER)
    return DependencyModel(lm, vocabulary_size)


def word_tags(text: Ragged, trees: Trees, vocabulary_size: int, kept: int) -> Ints:
    """A symbol for each word: its own for the `kept` commonest, and else its commonest tag's."""
    tags, tag_of = np.unique(trees.tags, return_inverse=True)
    counts = np.zeros((vocabulary_size, len(tags)), np.int32)
    np.add.at(counts, (text.values, tag_of), 1)
    symbols = np.where(counts.any(axis=1), len(RESERVED) + counts.argmax(axis=1), 0)
    commonest = np.argsort(-counts.sum(axis=1), kind="stable")[:kept]
    symbols[commonest] = len(RESERVED) + len(tags) + np.arange(len(commonest))
    symbols[: len(RESERVED)] = range(len(RESERVED))
    return frozen(symbols.astype(np.int32))


@routine
def side_start(model: DependencyModel, head: int, side: int) -> int:
    """The state of one side of a head, before it has any dependent."""
    return advance(model.lm, SENTENCE_START, (1 + side) * model.vocabulary_size + head)[1]


@inline
def stop_logprob(model: DependencyModel, state: int) -> float:
    """That a side has no further dependent."""
    return advance(model.lm, state, END)[0]


@kernel
def lone_logprobs(model: DependencyModel, symbols: Ints, scores_stops: bool) -> Floats:
    """Each symbol's score while it has neither a head nor a dependent."""
    logprobs = np.empty(len(symbols), np.float32)
    for index, symbol in enumerate(symbols):
        logprobs[index] = advance(model.lm, EMPTY_CONTEXT, symbol)[0]
        for side in range(2 if scores_stops else 0):
            logprobs[index] += stop_logprob(model, side_start(model, symbol, side))
    return logprobs
