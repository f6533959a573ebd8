"""An operation-sequence model: n-grams over the steps that write a translation.

After Durrani et al. (2011), with one link for each target word as in Guta et al. (2015). A step
translates a source word, adds a word to the last one's translation, or inserts a word. A move in
the source comes before it: past one word, further forward, or back. Phrase borders play no part.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import MISSING, Table, lookup, table_of
from motet_models.arrays.types import Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import EMPTY_CONTEXT, NgramModel, advance
from motet_shared.nbest import UNLINKED

_ORDER = 4
_INSERT, _CONTINUE, _SKIP, _FORWARD, _BACK, _TRANSLATE = range(6)


class OperationModel(NamedTuple):
    lm: NgramModel
    numbers: Table
    """From an operation's key to its symbol."""


def train_operation_model(source: Ragged, target: Ragged, links: Ints) -> OperationModel:
    """`links` has the source position of each target token, or UNLINKED."""
    keys, offsets = _operation_keys(source, target, frozen(links))
    distinct, symbols, counts = np.unique(keys, return_inverse=True, return_counts=True)
    # Steps seen once teach the model what to expect of those it has never seen.
    is_kept = counts > 1
    numbers = np.where(is_kept, len(RESERVED) + np.cumsum(is_kept) - 1, UNKNOWN).astype(np.int32)
    sequences = frozen(Ragged(numbers[symbols], offsets))
    lm = train_ngram_model(sequences, len(RESERVED) + is_kept.sum(), _ORDER)
    return frozen(OperationModel(lm, table_of(distinct[is_kept], numbers[is_kept])))


@inline
def score_word(
    model: OperationModel, state: int, source: Ints, last: int, position: int, word: int
) -> tuple[float, int]:
    """Scores a word linked to a position in `source`, when the last link went to `last`."""
    total = 0.0
    for key in _operations(source, last, position, word):
        if key != MISSING:
            logprob, state = advance(model.lm, state, max(lookup(model.numbers, key), UNKNOWN))
            total += logprob
    return total, state


@kernel
def score_phrases(model: OperationModel, sources: Ragged, targets: Ragged, links: Ints) -> Floats:
    """Each phrase pair without context."""
    scores = np.zeros(len(sources.offsets) - 1, np.float32)
    for row in range(len(scores)):
        state, last = EMPTY_CONTEXT, sources.offsets[row] - 1
        for token in range(targets.offsets[row], targets.offsets[row + 1]):
            position = UNLINKED if links[token] == UNLINKED else sources.offsets[row] + links[token]
            word = max(targets.values[token], 0)
            logprob, state = score_word(model, state, sources.values, last, position, word)
            scores[row] += logprob
            last = last if position == UNLINKED else position
    return scores


@inline
def _operations(source: Ints, last: int, position: int, word: int) -> tuple[int, int]:
    """The key of the move, or MISSING, and that of the step."""
    if position in (UNLINKED, last):
        return MISSING, pack(_INSERT if position == UNLINKED else _CONTINUE, word)
    if position == last + 1:
        move = MISSING
    elif position == last + 2:
        move = pack(_SKIP, source[last + 1])
    else:
        move = pack(_FORWARD, 0) if position > last else pack(_BACK, min(last - position, 2))
    return move, pack(_TRANSLATE + max(source[position], 0), word)


@kernel
def _operation_keys(source: Ragged, target: Ragged, links: Ints) -> tuple[Longs, Longs]:
    keys, offsets = np.empty(2 * len(links), np.int64), np.zeros(len(target.offsets), np.int64)
    count = 0
    for row in range(len(offsets) - 1):
        last = source.offsets[row] - 1
        for token in range(target.offsets[row], target.offsets[row + 1]):
            position = UNLINKED if links[token] == UNLINKED else source.offsets[row] + links[token]
            for key in _operations(source.values, last, position, target.values[token]):
                keys[count] = key
                count += key != MISSING
            last = last if position == UNLINKED else position
        offsets[row + 1] = count
    return keys[:count], offsets
