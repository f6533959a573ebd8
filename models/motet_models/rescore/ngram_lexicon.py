"""A discriminative word lexicon (Mauser et al. 2009), extended to n-grams.

From the whole source sentence, it predicts which n-grams the translation holds. It needs no word
links, so it also knows the wording that goes with a topic, a tense or a kind of sentence.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.table import MISSING, Table, lookup, table_of
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, END
from motet_models.neural.bags import BagNetwork, activations, train_bag_network
from motet_models.rescore.linked import LinkedText

NGRAM_LEXICON = "ngram-lexicon"
SOURCE_ORDERS, TARGET_ORDERS = 2, 4
PREDICTED = tuple(f"predicted-{order + 1}-grams" for order in range(TARGET_ORDERS))

_LEAST_COUNTS = np.array([2, 5, 5, 5])
"""By order, how often the corpus must have an n-gram for the lexicon to know it."""
_MOST_NGRAMS = 150_000
"""Of each side. A large corpus keeps its commonest."""


class NgramIndex(NamedTuple):
    symbols: Ints
    """For each word id, the id that the word had in training."""
    numbers: Table
    """From the digest of an n-gram's symbols to its row in the network."""

    def renumbered(self, earlier_ids: Ints) -> "NgramIndex":
        """For another vocabulary, whose words had these ids."""
        return self._replace(symbols=self.symbols[earlier_ids])


class NgramLexicon(NamedTuple):
    source: NgramIndex
    target: NgramIndex
    network: BagNetwork


def train_ngram_lexicon(
    text: LinkedText, source_size: int, target_size: int, passes: int, random: np.random.Generator
) -> NgramLexicon:
    source, terms = _indexed(text.given, source_size, SOURCE_ORDERS)
    target, labels = _indexed(text.words, target_size, TARGET_ORDERS)
    return NgramLexicon(source, target, train_bag_network(terms, labels, passes, random))


def predicted_matches(lexicon: NgramLexicon, text: LinkedText) -> Doubles:
    """For each order, how many of a hypothesis's distinct n-grams a translation should hold."""
    terms = _numbers(lexicon.source, text.given, SOURCE_ORDERS)
    units = frozen(activations(lexicon.network, _sums(lexicon.network.embeddings, terms)))
    labels = _numbers(lexicon.target, text.words, TARGET_ORDERS)
    return _matches(lexicon.network.outputs, units, text.owners, labels)


def _indexed(text: Ragged, size: int, orders: int) -> tuple[NgramIndex, csr_array]:
    """The index of a text's common n-grams, and a matrix of the sentences that have each."""
    digests = _digests(text, orders)
    distinct, firsts, counts = np.unique(digests, return_index=True, return_counts=True)
    common = np.flatnonzero(counts >= _LEAST_COUNTS[firsts % orders])
    kept = distinct[common[(-counts[common]).argsort(kind="stable")[:_MOST_NGRAMS]]]
    numbers = table_of(kept, np.arange(len(kept), dtype=np.int32))
    index = frozen(NgramIndex(np.arange(size, dtype=np.int32), numbers))
    found = _numbers(index, text, orders)
    is_known = found.values != MISSING
    places = found.owners[is_known], found.values[is_known]
    holders = csr_array((np.ones(is_known.sum(), np.float32), places), (text.row_count, len(kept)))
    holders.data[:] = 1  # repeats were summed
    return index, holders


def _numbers(index: NgramIndex, text: Ragged, orders: int) -> Ragged:
    """The numbers of each sentence's n-grams, laid out as their digests are, or MISSING."""
    found = _look_up(index.numbers, _digests(text.mapped(index.symbols), orders))
    return frozen(Ragged(found, orders * (text.offsets + np.arange(len(text.offsets)))))


@kernel
def _digests(text: Ragged, orders: int) -> Longs:
    """For each word and each sentence's end in turn, the n-grams that end there, shortest first."""
    digests = np.empty(orders * (len(text.values) + len(text.offsets) - 1), np.int64)
    for row in range(len(text.offsets) - 1):
        start, end = span_of(text, row)
        for place in range(start, end + 1):
            digest = 0
            for order in range(orders):
                at = place - order
                word = BEGIN if at < start else END if at == end else text.values[at]
                digest = digests[orders * (place + row) + order] = extend_hash(digest, word)
    return digests


@kernel
def _look_up(numbers: Table, digests: Longs) -> Ints:
    found = np.empty(len(digests), np.int32)
    for at, digest in enumerate(digests):
        found[at] = lookup(numbers, digest)
    return found


@kernel
def _sums(embeddings: Floats, terms: Ragged) -> Floats:
    sums = np.zeros((len(terms.offsets) - 1, embeddings.shape[1]), np.float32)
    last_holders = np.full(len(embeddings), MISSING, np.int32)
    for row in range(len(sums)):
        start, end = span_of(terms, row)
        for term in terms.values[start:end]:
            if term != MISSING and last_holders[term] != row:
                last_holders[term] = row
                for unit in range(embeddings.shape[1]):
                    sums[row, unit] += embeddings[term, unit]
    return sums


@kernel
def _matches(outputs: Floats, units: Floats, owners: Longs, labels: Ragged) -> Doubles:
    """A probability is computed once for all the hypotheses of a sentence."""
    matches = np.zeros((len(owners), TARGET_ORDERS))
    last_holders = np.full(len(outputs), MISSING, np.int32)
    probabilities = np.empty(len(outputs), np.float32)
    for row, owner in enumerate(owners):
        start, end = span_of(labels, row)
        for at in range(start, end):
            label = labels.values[at]
            if label == MISSING or last_holders[label] == row:
                continue
            if last_holders[label] == MISSING or owners[last_holders[label]] != owner:
                odds = np.float32(0)
                for unit in range(outputs.shape[1]):
                    odds += outputs[label, unit] * units[owner, unit]
                probabilities[label] = (1 + math.tanh(odds / 2)) / 2
            last_holders[label] = row
            matches[row, at % TARGET_ORDERS] += probabilities[label]
    return matches
