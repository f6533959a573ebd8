"""The source with its words moved towards the target's order, before any decoder sees it."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, Longs, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classes import induce_classes
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.views.permutations import Reorderer, train_reorderer
from motet_models.views.sentence_types import SentenceTypes, classify, train_sentence_types
from motet_models.views.view import View, ViewTokens

_CLASS_COUNT = 50
_CLASSES, _KINDS, _TYPES = "reordering-classes", "reordering-kinds", "sentence-types"


class Reordered(View):
    """`smr`: statistical machine reordering over word classes, with one model for all sentences."""

    name: ClassVar[str] = "smr"

    def __init__(self, bundle: Bundle) -> None:
        self._words = bundle.scoped("").load(SOURCE_WORDS, Vocabulary)
        self._classes = bundle.load(_CLASSES, Ints)
        self._reorderers = {
            kind: Reorderer(bundle.scoped(self._prefix(kind)))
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
            train_reorderer(draft.scoped(cls._prefix(kind)), frozen(part), _CLASS_COUNT)

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        text = self._words.encode(sentences)
        kinds, orders = self._kinds(text), [[*range(len(tokens))] for tokens in sentences]
        for kind, reorderer in self._reorderers.items():
            rows = np.flatnonzero(kinds == kind).tolist()
            found = reorderer.orders([self._classes[text.row(row)].tolist() for row in rows])
            for row, order in zip(rows, found, strict=True):
                orders[row] = order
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
