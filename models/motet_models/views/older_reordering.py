"""`smr` and `bandore` as models stored them before they had long moves: only class translators."""

from collections.abc import Sequence

import numpy as np

from motet_models.arrays.types import Ints
from motet_models.bundle import Bundle
from motet_models.reorder.patterns import CLASSES
from motet_models.views import OLDER_REORDERING
from motet_models.views.class_translator import ClassTranslators
from motet_models.views.reordering import original_words
from motet_models.views.sentence_types import SENTENCE_TYPES, SentenceTypes, classify
from motet_models.views.view import View, ViewTokens


class OlderReordering(View):
    reorders = True

    def __init__(self, bundle: Bundle) -> None:
        self._words, self._classes = original_words(bundle), bundle.load(CLASSES, Ints)
        is_by_type = SENTENCE_TYPES in bundle
        self._types = bundle.load(SENTENCE_TYPES, SentenceTypes) if is_by_type else None
        name = "bandore" if is_by_type else "smr"
        self._translators = ClassTranslators(bundle, name, bundle.load(OLDER_REORDERING, list[int]))

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        text = self._words.encode(sentences)
        kinds = classify(self._types, text) if self._types else np.zeros(text.row_count, np.int64)
        classes = [self._classes[text.row(row)].tolist() for row in range(text.row_count)]
        lists = self._translators.translate(classes, kinds, 1)
        return [
            [(tokens[at], at) for at in nbest.alignment(0)]
            for tokens, nbest in zip(sentences, lists, strict=True)
        ]
