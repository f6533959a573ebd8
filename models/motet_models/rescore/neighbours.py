"""N-gram overlap with the translations of similar training sentences (Zhang et al. 2018).

Phrases and n-grams forget which sentence they came from. This brings back the wording that goes
with a topic or a kind of speaker.
"""

import math
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import digest_of
from motet_models.arrays.compiled import kernel, routine
from motet_models.arrays.heap import entry_index, entry_score, heap_entry, pop, push
from motet_models.arrays.ragged import Ragged, offsets_of, row_of, span_of
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, END
from motet_models.rescore.batch import NO_NGRAM, ORDERS
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.posteriors import sum_by_order

NEIGHBOURS = "neighbours"
NEAREST = 24

_SHARPNESS = 12.0
"""How much more a neighbour counts for being more similar, as the slope of a softmax."""
_SURPLUS_COST = 0.5
"""The cost of a term that only the neighbour has, against 1 for a term that it lacks."""
_COMMON_SHARE = 0.05
_COMMON_BOUNDS = 50, 5000
"""A term in more sentences than that share, within these bounds, says little and costs much."""


class NeighbourIndex(NamedTuple):
    """A corpus, indexed by the terms of its source side: words, and pairs of adjacent words."""

    terms: Longs
    """The terms' keys, sorted."""
    holders: Ragged
    """The sentences that have each term. A common term has none."""
    rarities: Floats
    sizes: Floats
    """For each sentence, the sum of its terms' rarities."""
    targets: Ragged


def build_neighbour_index(source: Ragged, target: Ragged) -> NeighbourIndex:
    sentences, keys = _terms(source)
    terms, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    is_kept = counts <= np.clip(_COMMON_SHARE * source.row_count, *_COMMON_BOUNDS)
    rarities = (np.log((source.row_count + 1) / counts) * is_kept).astype(np.float32)
    holders = Ragged(sentences[is_kept[numbers]], offsets_of(counts * is_kept))
    sizes = np.bincount(sentences, rarities[numbers], source.row_count).astype(np.float32)
    return frozen(NeighbourIndex(terms, holders, rarities, sizes, target))


def nearest(index: NeighbourIndex, source: Ragged) -> tuple[Ints, Floats]:
    """A row for each sentence: its neighbours, and weights that sum to 1 if it has any."""
    sentences, keys = _terms(source)
    numbers = index.terms.searchsorted(keys).clip(max=len(index.terms) - 1)
    is_known = index.terms[numbers] == keys
    rarities = np.where(is_known, index.rarities[numbers], math.log(len(index.sizes) + 1))
    sizes = np.bincount(sentences, rarities, source.row_count).astype(np.float64)
    sentences, numbers = sentences[is_known], numbers[is_known].astype(np.int32)
    offsets = offsets_of(np.bincount(sentences, minlength=source.row_count))
    return _nearest(index, Ragged(numbers[sentences.argsort(kind="stable")], offsets), sizes)


def neighbour_scores(batch: BilingualBatch) -> Doubles:
    """The sum, over a hypothesis's n-grams, of the root of the neighbours' weight that has each."""
    index, ngrams = batch.bundle.load(NEIGHBOURS, NeighbourIndex), batch.ngrams.ending_at
    rows, weights = nearest(index, batch.source_words)
    words, shares = batch.variants.forward.words, np.full(len(batch.ngrams.holders), -1.0)
    _find_shares(index.targets, rows, weights, words, batch.bounds, ngrams, shares)
    scores: Doubles = sum_by_order(frozen(np.sqrt(shares)), ngrams, words.offsets).sum(axis=1)
    return scores


def _terms(text: Ragged) -> tuple[Ints, Longs]:
    """The sentence and the key of each distinct occurrence, in order of key."""
    rows = np.arange(text.row_count, dtype=np.int32)
    firsts = np.insert(text.values, text.offsets[:-1], BEGIN).astype(np.int64)
    seconds = np.insert(text.values, text.offsets[1:], END)
    keys = np.concatenate((text.values, firsts + 1 << 32 | seconds))
    sentences = np.concatenate((rows.repeat(text.lengths), rows.repeat(text.lengths + 1)))
    order = keys.argsort(kind="stable")
    sentences, keys = sentences[order], keys[order]
    is_new = (np.diff(keys, prepend=-1) != 0) | (np.diff(sentences, prepend=-1) != 0)
    return sentences[is_new], keys[is_new]


@kernel
def _nearest(index: NeighbourIndex, terms: Ragged, sizes: Doubles) -> tuple[Ints, Floats]:
    """The nearest sentences by Tversky's index, with each term weighted by its rarity."""
    rows = np.zeros((len(sizes), NEAREST), np.int32)
    weights = np.zeros((len(sizes), NEAREST), np.float32)
    shared = np.zeros(len(index.sizes), np.float32)
    met, worst_first = np.empty(len(shared) + 1, np.int32), np.empty(NEAREST + 1, np.int64)
    for sentence in range(len(sizes)):
        count = kept = 0
        for term in row_of(terms, sentence):
            for holder in row_of(index.holders, term):
                met[count] = holder
                count += shared[holder] == 0
                shared[holder] += index.rarities[term]
        for holder in met[:count]:
            size = (sizes[sentence] + _SURPLUS_COST * index.sizes[holder]) / (1 + _SURPLUS_COST)
            entry, shared[holder] = heap_entry(-shared[holder] / size, holder), 0
            if kept < NEAREST:
                push(worst_first, kept, entry)
                kept += 1
            elif entry < worst_first[0]:
                pop(worst_first, kept)
                push(worst_first, kept - 1, entry)
        total = 0.0
        for place in range(kept):
            total += math.exp(-_SHARPNESS * entry_score(worst_first[place]))
        for place in range(kept):
            rows[sentence, place] = entry_index(worst_first[place])
            mass = math.exp(-_SHARPNESS * entry_score(worst_first[place]))
            weights[sentence, place] = mass / total
    return rows, weights


@kernel
def _find_shares(
    targets: Ragged,
    rows: Ints,
    weights: Floats,
    words: Ragged,
    bounds: Longs,
    ending_at: Ints,
    shares: Doubles,
) -> None:
    """Fills in the weight of the neighbours that have each n-gram. Until then it is negative."""
    for owner in range(len(rows)):
        room = 0
        for row in rows[owner]:
            room += ORDERS * (targets.offsets[row + 1] - targets.offsets[row])
        numbers, totals = new_table(room), np.zeros(room)
        _weigh_ngrams(targets, rows[owner], weights[owner], numbers, totals, np.full(room, -1))
        for place in range(words.offsets[bounds[owner]], words.offsets[bounds[owner + 1]]):
            for order in range(ORDERS):
                ngram = ending_at[place, order]
                if ngram != NO_NGRAM and shares[ngram] < 0:
                    number = lookup(numbers, digest_of(words.values[place - order : place + 1]))
                    shares[ngram] = 0.0 if number == MISSING else totals[number]


@routine
def _weigh_ngrams(
    targets: Ragged, rows: Ints, weights: Floats, numbers: Table, totals: Doubles, counted: Longs
) -> None:
    distinct = 0
    for neighbour in range(len(rows)):
        start, end = span_of(targets, rows[neighbour])
        for place in range(start, end):
            for order in range(min(ORDERS, place - start + 1)):
                digest = digest_of(targets.values[place - order : place + 1])
                number = set_default(numbers, digest, distinct)
                distinct += number == distinct
                totals[number] += weights[neighbour] * (counted[number] != neighbour)
                counted[number] = neighbour
