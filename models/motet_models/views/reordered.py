"""Moves the source's words towards the target's order (Costa-jussà and Fonollosa 2006).

The source is translated into itself in the target's order, over word classes, by the `tuple`
decoder without distortion. Each tuple is a run of classes and a permutation of it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np
from msgspec.structs import replace

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, Longs, frozen
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classes import induce_classes
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS
from motet_models.search.decoders.tuples import TupleNgram, train_tuples
from motet_models.search.scorers.tuples import TUPLE_FEATURE
from motet_models.search.searcher import Searcher
from motet_models.search.storage import start_system
from motet_models.views.sentence_types import SentenceTypes, classify, train_sentence_types
from motet_models.views.view import View, ViewTokens
from motet_shared.sentence import Sentence

_CLASSES, _KINDS, _TYPES = "reordering-classes", "reordering-kinds", "sentence-types"
_SYSTEM = "tuple"
_CLASS_COUNT = 50
_CLASS_ORDER = 4
_LEAST_COUNT = 4
_SETTINGS = replace(
    TupleNgram.initial,
    weights={TUPLE_FEATURE: 0.1, "lm": 0.05, "phrase-forward": 0.1, "unknown": 1.0},
    pop_limit=10,
    distortion_limit=0,
)


class Reordered(View):
    """`smr`: statistical machine reordering over word classes, with one model for all sentences."""

    name: ClassVar[str] = "smr"

    def __init__(self, bundle: Bundle) -> None:
        self._words = bundle.scoped("").load(SOURCE_WORDS, Vocabulary)
        self._classes = bundle.load(_CLASSES, Ints)
        self._reorderers = {
            kind: Searcher(bundle.scoped(self._prefix(kind)), _SYSTEM)
            for kind in bundle.load(_KINDS, list[int])
        }

    @classmethod
    def train(cls, draft: Draft, corpus: AlignedCorpus) -> None:
        size = len(draft.scoped("").load(SOURCE_WORDS, Vocabulary))
        classes = induce_classes(corpus.source, size, _CLASS_COUNT)
        classed = corpus._replace(source=corpus.source.mapped(classes))
        kinds = cls._learn_kinds(draft, corpus)
        draft.save(_CLASSES, classes)
        draft.save(_KINDS, np.unique(kinds).tolist())
        for kind in np.unique(kinds).tolist():
            part = AlignedCorpus(*(rows.take(np.flatnonzero(kinds == kind)) for rows in classed))
            _train_reorderer(draft.scoped(cls._prefix(kind)), frozen(part))

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        text = self._words.encode(sentences)
        kinds, orders = self._kinds(text), [[*range(len(tokens))] for tokens in sentences]
        for kind, reorderer in self._reorderers.items():
            rows = np.flatnonzero(kinds == kind).tolist()
            classes = [self._classes[text.row(row)].tolist() for row in rows]
            found = reorderer.search([Sentence(tuple(map(str, one))) for one in classes])
            for row, nbest in zip(rows, found, strict=True):
                orders[row] = nbest.alignment(0)
        return [
            [(tokens[at], at) for at in order]
            for tokens, order in zip(sentences, orders, strict=True)
        ]

    @classmethod
    def _prefix(cls, kind: int) -> str:
        return f"reorderers/{cls.name}-{kind}/"

    @classmethod
    def _learn_kinds(cls, draft: Draft, corpus: AlignedCorpus) -> Longs:
        """Which model is to learn from each pair."""
        return np.zeros(corpus.source.row_count, np.int64)

    def _kinds(self, text: Ragged) -> Longs:
        return np.zeros(text.row_count, np.int64)


class ReorderedByType(Reordered):
    """`bandore`: a model for each type of sentence, which a support vector machine tells apart."""

    name = "bandore"

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self._types = bundle.load(_TYPES, SentenceTypes)

    @classmethod
    def _learn_kinds(cls, draft: Draft, corpus: AlignedCorpus) -> Longs:
        types = train_sentence_types(corpus, draft.load(TARGET_WORDS, Vocabulary))
        draft.save(_TYPES, types)
        return classify(types, corpus.source)

    def _kinds(self, text: Ragged) -> Longs:
        return classify(self._types, text)


def _train_reorderer(scope: Draft, corpus: AlignedCorpus) -> None:
    """The corpus's source is in classes, numbered after the reserved words."""
    text, order = corpus.source, common_moves(corpus.source.values, target_order(corpus))
    origins = text.offsets[:-1].repeat(text.lengths)
    reordered = frozen(Ragged(text.values[order], text.offsets))
    pairs = np.stack([order - origins, np.arange(len(order)) - origins], axis=1)
    links = frozen(Ragged(pairs.astype(np.int32).ravel(), 2 * text.offsets))

    classes = Vocabulary(map(str, range(len(RESERVED), len(RESERVED) + _CLASS_COUNT)))
    scope.save(SOURCE_WORDS, classes)
    scope.save(TARGET_WORDS, classes)
    scope.save(LANGUAGE_MODEL, train_ngram_model(reordered, len(classes), _CLASS_ORDER))
    train_tuples(scope, AlignedCorpus(text, reordered, links), unfold=False)
    start_system(scope, _SYSTEM, _SETTINGS)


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
