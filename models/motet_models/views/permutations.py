"""Statistical machine reordering (Costa-jussà and Fonollosa 2006).

The source is translated into itself in the target's order, over word classes, by the `tuple`
decoder without distortion. Each tuple is a run of classes and a permutation of it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS
from motet_models.search.decoders.tuples import TupleNgram, train_tuples
from motet_models.search.scorers.tuples import TUPLE_FEATURE
from motet_models.search.searcher import Searcher
from motet_models.search.storage import start_system
from motet_shared.sentence import Sentence

_SYSTEM = "tuple"
_CLASS_ORDER = 4
_LEAST_COUNT = 4
_SETTINGS = replace(
    TupleNgram.initial,
    weights={TUPLE_FEATURE: 0.1, "lm": 0.05, "phrase-forward": 0.1, "unknown": 1.0},
    pop_limit=10,
    distortion_limit=0,
)


def train_reorderer(scope: Draft, corpus: AlignedCorpus, class_count: int) -> None:
    """The corpus's source is in classes, numbered after the reserved words."""
    text, order = corpus.source, common_moves(corpus.source.values, target_order(corpus))
    origins = text.offsets[:-1].repeat(text.lengths)
    reordered = frozen(Ragged(text.values[order], text.offsets))
    pairs = np.stack([order - origins, np.arange(len(order)) - origins], axis=1)
    links = frozen(Ragged(pairs.astype(np.int32).ravel(), 2 * text.offsets))

    classes = Vocabulary(map(str, range(len(RESERVED), len(RESERVED) + class_count)))
    scope.save(SOURCE_WORDS, classes)
    scope.save(TARGET_WORDS, classes)
    scope.save(LANGUAGE_MODEL, train_ngram_model(reordered, len(classes), _CLASS_ORDER))
    train_tuples(scope, AlignedCorpus(text, reordered, links), unfold=False)
    start_system(scope, _SYSTEM, _SETTINGS)


class Reorderer:
    def __init__(self, scope: Bundle) -> None:
        self._searcher = Searcher(scope, _SYSTEM)

    def orders(self, sentences: Sequence[Sequence[int]]) -> list[list[int]]:
        """For each sentence of classes, its positions in their new order."""
        spelled = [Sentence(tuple(map(str, classes))) for classes in sentences]
        return [nbest.alignment(0) for nbest in self._searcher.search(spelled)]


def common_moves(classes: Ints, order: Ints) -> Ints:
    """The order, with each rare permutation undone.

    A model that learnt those would reorder its training text far better than any other, and the
    decoder that is trained on that text would rely on it.
    """
    places = np.arange(len(order), dtype=np.int32)
    ends = np.flatnonzero(np.maximum.accumulate(order) == places) + 1
    moves = np.column_stack((classes, order - places))
    blocks = [moves[start:end].tobytes() for start, end in pairwise([0, *ends.tolist()])]
    counts = Counter(blocks)
    is_common = np.array([counts[block] >= _LEAST_COUNT for block in blocks], np.bool_)
    return np.where(is_common.repeat(np.diff(ends, prepend=0)), order, places)


def target_order(corpus: AlignedCorpus) -> Ints:
    """The source's tokens, sorted by where their links lead. An unlinked one follows its left."""
    text, links = corpus.source, corpus.links
    tokens, _ = corpus.link_ends()
    counts = np.bincount(tokens, minlength=len(text.values))
    places = np.bincount(tokens, links.values[1::2], len(counts)) / np.maximum(counts, 1)
    is_anchor = counts > 0
    is_anchor[text.offsets[:-1]] = True
    anchors = np.maximum.accumulate(np.where(is_anchor, np.arange(len(counts)), 0))
    return np.lexsort((places[anchors], text.owners)).astype(np.int32)
