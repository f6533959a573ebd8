"""BLEU as statistics that add up over sentences, for every hypothesis of many lists at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.table import MISSING, lookup, new_table, set_default
from motet_models.arrays.types import Doubles, Floats, Longs, frozen

ORDERS = 4
# The columns of a row of statistics, in sacreBLEU's order.
LENGTH, REFERENCE_LENGTH, MATCHES, TOTALS = 0, 1, 2, 2 + ORDERS
STATISTICS = 2 + 2 * ORDERS

_SPACE = ord(" ")


class Texts(NamedTuple):
    """Groups of texts, each a row of words that index `spellings`.

    A text's spellings are written one after another. Then two spaces in a row end a token, and a
    single space is nothing. So " don " and "'t " make one token, and " don " and " key " two.
    """

    spellings: Ragged
    rows: Ragged
    bounds: Longs
    """Group `i` has the rows `bounds[i]:bounds[i + 1]`."""


def pack_spellings(spellings: Sequence[str]) -> Ragged:
    letters = np.frombuffer("".join(spellings).encode("utf-32-le", "surrogatepass"), np.int32)
    return Ragged(letters, offsets_of([*map(len, spellings)]))


def whole_texts(groups: Sequence[Sequence[str]]) -> Texts:
    """Texts that are each one spelling."""
    spellings = [spelling for group in groups for spelling in group]
    rows = Ragged(np.arange(len(spellings), dtype=np.int32), np.arange(len(spellings) + 1))
    return Texts(pack_spellings(spellings), rows, offsets_of([*map(len, groups)]))


@inline
def bleu_of(statistics: Doubles) -> float:
    """BLEU from 0 to 100, with sacreBLEU's default smoothing."""
    if statistics[MATCHES] <= 0 or statistics[TOTALS + ORDERS - 1] <= 0:
        return 0.0
    precision, stand_in = 1.0, 1.0
    for order in range(ORDERS):
        matches = statistics[MATCHES + order]
        if matches <= 0:
            stand_in /= 2
            matches = stand_in
        precision *= matches / statistics[TOTALS + order]
    brevity = min(1 - statistics[REFERENCE_LENGTH] / statistics[LENGTH], 0.0)
    score: float = 100 * np.exp(brevity + np.log(precision) / ORDERS)
    return score


@kernel
def corpus_bleu(statistics: Floats) -> float:
    """The BLEU of all rows together."""
    total = np.zeros(STATISTICS)
    for row in range(len(statistics)):
        for column in range(STATISTICS):
            total[column] += statistics[row, column]
    return bleu_of(total)


def bleu_statistics(hypotheses: Texts, references: Texts, shortest: bool = False) -> Floats:
    """A row for each hypothesis, against the references of the group with the same number.

    The reference length is the closest to the hypothesis's, or else the shortest.
    """
    most_letters = max(
        texts.rows.lengths.max(initial=0) * texts.spellings.lengths.max(initial=0)
        for texts in (hypotheses, references)
    )
    scratch = np.empty(most_letters, np.int64)
    return _count_matches(frozen(hypotheses), frozen(references), shortest, scratch)


@kernel
def _count_matches(hypotheses: Texts, references: Texts, shortest: bool, tokens: Longs) -> Floats:
    statistics = np.zeros((hypotheses.bounds[-1], STATISTICS), np.float32)
    for group in range(len(hypotheses.bounds) - 1):
        first, last = references.bounds[group], references.bounds[group + 1]
        lengths = np.zeros(last - first, np.int64)
        capacity = 0
        for reference in range(len(lengths)):
            lengths[reference] = _read_tokens(references, first + reference, tokens)
            capacity += ORDERS * lengths[reference]
        numbers, distinct = new_table(2 * capacity), 0
        allowed, used = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)

        for reference in range(len(lengths)):
            _read_tokens(references, first + reference, tokens)
            used[:distinct] = 0
            for start in range(lengths[reference]):
                digest = 0
                for end in range(start, min(start + ORDERS, lengths[reference])):
                    digest = extend_hash(digest, tokens[end])
                    ngram = set_default(numbers, digest, distinct)
                    distinct += ngram == distinct
                    used[ngram] += 1
                    allowed[ngram] = max(allowed[ngram], used[ngram])

        for row in range(hypotheses.bounds[group], hypotheses.bounds[group + 1]):
            length = _read_tokens(hypotheses, row, tokens)
            used[:distinct] = 0
            for start in range(length):
                digest = 0
                for order in range(min(ORDERS, length - start)):
                    digest = extend_hash(digest, tokens[start + order])
                    ngram = lookup(numbers, digest)
                    if ngram == MISSING:
                        break
                    used[ngram] += 1
                    statistics[row, MATCHES + order] += used[ngram] <= allowed[ngram]
            for order in range(ORDERS):
                statistics[row, TOTALS + order] = max(length - order, 0)
            statistics[row, LENGTH] = length
            statistics[row, REFERENCE_LENGTH] = _closest(lengths, 0 if shortest else length)
    return statistics


@routine
def _read_tokens(texts: Texts, row: int, tokens: Longs) -> int:
    """Writes a hash of each of the row's tokens, and returns how many there are."""
    letters, offsets = texts.spellings
    count, spaces = 0, 0
    for place in range(texts.rows.offsets[row], texts.rows.offsets[row + 1]):
        word = texts.rows.values[place]
        for index in range(offsets[word], offsets[word + 1]):
            if letters[index] == _SPACE:
                spaces += 1
                continue
            if spaces >= 2 or count == 0:
                tokens[count] = 0
                count += 1
            tokens[count - 1], spaces = extend_hash(tokens[count - 1], letters[index]), 0
    return count


@inline
def _closest(lengths: Longs, length: int) -> int:
    """The reference length closest to `length`. Ties go to the shorter."""
    best: int = lengths[0]
    for other in lengths:
        nearer = abs(best - length) - abs(other - length)
        if nearer > 0 or (nearer == 0 and other < best):
            best = other
    return best
