"""Translates word classes into themselves in another order, by `tuple` without distortion.

Each tuple is a run of classes and a permutation of it (Costa-jussà and Fonollosa 2006).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, Longs, frozen
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS
from motet_models.reorder.patterns import CLASS_COUNT
from motet_models.search.decoders.tuples import TupleNgram, train_tuples
from motet_models.search.scorers.tuples import TUPLE_FEATURE
from motet_models.search.searcher import Searcher
from motet_models.search.storage import start_system
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence

_SYSTEM = "tuple"
_CLASS_ORDER = 4
_LEAST_COUNT = 4
_SETTINGS = replace(
    TupleNgram.initial,
    weights={TUPLE_FEATURE: 0.03, "lm": 0.1, "phrase-forward": 0.1, "phrases": 0.5, "unknown": 1.0},
    pop_limit=10,
    distortion_limit=0,
)


class ClassTranslators:
    """Several, each for the sentences of one number."""

    def __init__(self, bundle: Bundle, name: str, numbers: Sequence[int]) -> None:
        self._searchers = {
            number: Searcher(bundle.scoped(translator_prefix(name, number)), _SYSTEM)
            for number in numbers
        }

    def translate(self, classes: Sequence[Sequence[int]], numbers: Longs, size: int) -> list[NBest]:
        """A hypothesis's links are its order. A sentence without a translator keeps its own."""
        found: dict[int, NBest] = {}
        for number, searcher in self._searchers.items():
            rows = np.flatnonzero(numbers == number).tolist()
            sentences = [Sentence(tuple(map(str, classes[row]))) for row in rows]
            found |= zip(rows, searcher.search(sentences, size), strict=True)
        return [
            found[row] if row in found else NBest.of([[""] * len(one)], links=[range(len(one))])
            for row, one in enumerate(classes)
        ]


def translator_prefix(name: str, number: int) -> str:
    return f"reorderers/{name}-{number}/"


def train_translator(scope: Draft, text: Ragged, order: Ints) -> None:
    """`text` is in classes, and `order` puts its tokens in the order of the target."""
    classes = Vocabulary(map(str, range(len(RESERVED), len(RESERVED) + CLASS_COUNT)))
    scope.save(SOURCE_WORDS, classes)
    scope.save(TARGET_WORDS, classes)
    in_order = frozen(Ragged(text.values[order], text.offsets))
    scope.save(LANGUAGE_MODEL, train_ngram_model(in_order, len(classes), _CLASS_ORDER))

    order, origins = common_moves(text.values, order), text.offsets[:-1].repeat(text.lengths)
    pairs = np.stack([order - origins, np.arange(len(order)) - origins], axis=1)
    links = Ragged(pairs.astype(np.int32).ravel(), 2 * text.offsets)
    corpus = AlignedCorpus(text, Ragged(text.values[order], text.offsets), links)
    train_tuples(scope, frozen(corpus), unfold=False)
    start_system(scope, _SYSTEM, _SETTINGS)


def common_moves(classes: Ints, order: Ints) -> Ints:
    """The order, with each rare permutation undone: as a tuple, it would seldom match again."""
    places = np.arange(len(order), dtype=np.int32)
    ends = np.flatnonzero(np.maximum.accumulate(order) == places) + 1
    moves = np.column_stack((classes, order - places))
    blocks = [moves[start:end].tobytes() for start, end in pairwise([0, *ends.tolist()])]
    counts = Counter(blocks)
    is_common = np.array([counts[block] >= _LEAST_COUNT for block in blocks], np.bool_)
    return np.where(is_common.repeat(np.diff(ends, prepend=0)), order, places)
