"""Many n-best lists, packed so that one kernel call serves them all."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import pack
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.table import new_table, set_default
from motet_models.arrays.types import Doubles, Ints, Longs, frozen
from motet_shared.nbest import NBest

ORDERS = 4
NO_NGRAM = -1


class ListNgrams(NamedTuple):
    """The n-grams of a batch, numbered densely. No two lists share a number."""

    ending_at: Ints
    """For each token and order, the n-gram that ends there, or NO_NGRAM."""
    posteriors: Doubles
    """For each n-gram, the probability that a translation holds it."""
    expected_counts: Doubles
    holders: Doubles
    """For each n-gram, how many hypotheses hold it."""


class NBestBatch:
    """Non-empty lists. What several features need is worked out once, on first use."""

    def __init__(self, lists: Sequence[NBest]) -> None:
        self.lists = lists
        self.bounds = frozen(offsets_of([len(one) for one in lists]))
        """List `i` has the hypotheses `bounds[i]:bounds[i + 1]`."""

    @cached_property
    def lengths(self) -> Ints:
        return np.concatenate([one.offsets[1:] - one.offsets[:-1] for one in self.lists])

    @cached_property
    def hypotheses(self) -> Ragged:
        """A row for each hypothesis. Tokens index the words of their own list."""
        tokens = np.concatenate([one.tokens for one in self.lists])
        return frozen(Ragged(tokens, offsets_of(self.lengths)))

    @cached_property
    def owners(self) -> Longs:
        """The list of each hypothesis."""
        return np.arange(len(self.lists)).repeat(np.diff(self.bounds))

    @cached_property
    def margins(self) -> Doubles:
        """Each hypothesis's score less the best of its list."""
        scores = np.concatenate([one.scores for one in self.lists], dtype=np.float64)
        return scores - np.maximum.reduceat(scores, self.bounds[:-1])[self.owners]

    @cached_property
    def posteriors(self) -> Doubles:
        """Each hypothesis's probability within its list, taking scores as logarithms."""
        masses = np.exp(self.margins)
        return frozen(masses / self.list_sums(masses))

    @cached_property
    def ngrams(self) -> ListNgrams:
        return frozen(ListNgrams(*_count_ngrams(self.hypotheses, self.bounds, self.posteriors)))

    def list_sums(self, values: Doubles) -> Doubles:
        """For each hypothesis, the sum of the values over its list."""
        return np.add.reduceat(values, self.bounds[:-1])[self.owners]

    def with_features(self, names: Sequence[str], columns: Sequence[Doubles]) -> list[NBest]:
        """The lists with more features, from arrays of one or more columns each."""
        features = np.column_stack(columns)
        rows = pairwise(self.bounds.tolist())
        return [
            one.with_features(names, features[start:end])
            for one, (start, end) in zip(self.lists, rows, strict=True)
        ]


@kernel
def _count_ngrams(
    hypotheses: Ragged, bounds: Longs, posteriors: Doubles
) -> tuple[Ints, Doubles, Doubles, Doubles]:
    tokens, offsets = hypotheses
    ending_at = np.empty((len(tokens), ORDERS), np.int32)
    distinct = 0
    for owner in range(len(bounds) - 1):
        first, last = bounds[owner], bounds[owner + 1]
        numbers = new_table(ORDERS * (offsets[last] - offsets[first]))
        for row in range(first, last):
            for place in range(offsets[row], offsets[row + 1]):
                for order in range(ORDERS):
                    ngram = NO_NGRAM
                    if place - order >= offsets[row]:
                        context = ending_at[place - 1, order - 1] + 1 if order else 0
                        ngram = set_default(numbers, pack(context, tokens[place]), distinct)
                        distinct += ngram == distinct
                    ending_at[place, order] = ngram

    held, expected, holders = np.zeros(distinct), np.zeros(distinct), np.zeros(distinct)
    last_holder = np.full(distinct, -1)
    for row in range(len(posteriors)):
        for place in range(offsets[row], offsets[row + 1]):
            for order in range(min(ORDERS, place - offsets[row] + 1)):
                ngram = ending_at[place, order]
                expected[ngram] += posteriors[row]
                held[ngram] += posteriors[row] * (last_holder[ngram] != row)
                holders[ngram] += last_holder[ngram] != row
                last_holder[ngram] = row
    return ending_at, held, expected, holders
