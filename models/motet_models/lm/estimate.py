"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), as KenLM's lmplz does it."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Flags, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, END
from motet_models.lm.model import NgramModel, Ngrams, build_model

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)
_SHORTEST_PRUNED = 4
"""Pruning trigrams too would cost about 0.2 BLEU."""


class _Counted(NamedTuple):
    """The n-grams of one order. Prefixes and suffixes are rows of the order below."""

    words: Ints
    prefixes: Longs
    suffixes: Longs
    counts: Longs


def train_ngram_model(
    sentences: Ragged, vocabulary_size: int, order: int, prune: bool = False
) -> NgramModel:
    return build_model(estimate_ngrams(sentences, vocabulary_size, order, prune))


def estimate_ngrams(
    sentences: Ragged, vocabulary_size: int, order: int, prune: bool = False
) -> list[Ngrams]:
    """The n-grams of orders 1 to `order`, in back-off form.

    To `prune` is to leave out the long ones that were seen once, and back off with their share.
    """
    orders = _count(sentences, vocabulary_size, order)
    estimated: list[Ngrams] = []
    kept: list[Flags] = []
    lower = np.array([1 / (vocabulary_size - 1)])  # uniform over every word but <s>
    for ngrams, longer in zip(orders, [*orders[1:], None], strict=True):
        counts = ngrams.counts if longer is None else _continuation_counts(ngrams, longer)
        shares, reserves = discounted(counts, ngrams.prefixes, len(lower))
        is_pruned = (ngrams.counts == 1) & (prune and ngrams.words.shape[1] >= _SHORTEST_PRUNED)
        reserves += np.bincount(ngrams.prefixes[is_pruned], shares[is_pruned], len(reserves))
        shares[is_pruned] = 0
        lower = shares + reserves[ngrams.prefixes] * lower[ngrams.suffixes]
        logprobs = np.log(lower).astype(np.float32)
        if estimated:
            estimated[-1].backoffs[:] = np.log(reserves)
        else:
            logprobs[BEGIN] = 0
        estimated.append(Ngrams(ngrams.words, logprobs, np.zeros_like(logprobs)))
        kept.append(~is_pruned)
    return [
        frozen(Ngrams._make(column[rows] for column in ngrams))
        for ngrams, rows in zip(estimated, kept, strict=True)
    ]


def discounted(
    counts: Longs, contexts: Longs | Ints, context_count: int
) -> tuple[Doubles, Doubles]:
    """Each event's discounted share of its context, and what each context keeps in reserve."""
    discounts = _discounts(counts)[np.minimum(counts, 3)]
    totals = np.bincount(contexts, counts, context_count)
    withheld = np.bincount(contexts, discounts, context_count)
    reserves = np.divide(withheld, totals, out=np.ones(context_count), where=totals > 0)
    return (counts - discounts) / np.maximum(totals, 1)[contexts], reserves


def _discounts(counts: Longs) -> Doubles:
    """What to take from counts of 0, 1, 2, and 3 or more."""
    having = np.bincount(np.minimum(counts, 5), minlength=5)
    if having[1:4].all():
        count = np.arange(1, 4)
        ratio = having[1] / (having[1] + 2 * having[2])
        discounts = count - (count + 1) * ratio * having[count + 1] / having[count]
        if (discounts > 0).all():
            return np.concatenate(([0.0], discounts))
    return np.array(FALLBACK_DISCOUNTS)


def _continuation_counts(ngrams: _Counted, longer: _Counted) -> Longs:
    """How many different words precede each n-gram. None can precede <s>: it keeps its count."""
    preceding = np.bincount(longer.suffixes, minlength=len(ngrams.counts))
    return np.where(ngrams.words[:, 0] == BEGIN, ngrams.counts, preceding)


def _count(sentences: Ragged, vocabulary_size: int, order: int) -> list[_Counted]:
    borders = np.repeat(sentences.offsets, 2)[1:-1]
    text = np.insert(sentences.values, borders, np.tile([BEGIN, END], sentences.row_count))
    counts = np.bincount(text[text != BEGIN], minlength=vocabulary_size)
    nothing = np.zeros(vocabulary_size, np.int64)
    words = np.arange(vocabulary_size, dtype=np.int32)[:, None]
    orders = [_Counted(words, nothing, nothing, counts)]

    # The n-gram of the current order that ends at each of `ends` is in row `rows[end]`.
    ends, rows = np.arange(len(text)), text.astype(np.int64)
    for _ in range(1, order):
        ends = ends[text[ends] != END] + 1
        keys = rows[ends - 1] * vocabulary_size + text[ends]
        keys, found, counts = np.unique(keys, return_inverse=True, return_counts=True)
        prefixes, last_words = np.divmod(keys, vocabulary_size)
        suffixes = np.empty(len(keys), np.int64)
        suffixes[found] = rows[ends]
        rows[ends] = found
        words = np.column_stack((words[prefixes], last_words.astype(np.int32)))
        orders.append(_Counted(words, prefixes, suffixes, counts))
    return orders
