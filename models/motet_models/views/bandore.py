"""`bandore`: a reordering model for each type of sentence (Zhang, Zong and Li 2008).

A special question has its question phrase moved ahead. Any sentence has its modifiers moved back,
behind their heads, by the templates of its type.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classify.features import feature_keys, paired
from motet_models.parts import TARGET_WORDS
from motet_models.reorder import chinese
from motet_models.reorder.move_model import Candidates
from motet_models.reorder.moves import Moves, moves_within_clauses
from motet_models.reorder.orders import Order, best_orders
from motet_models.reorder.patterns import PatternModel, save_classes
from motet_models.views.reordering import FOLDS, Reordering, original_words
from motet_models.views.sentence_types import (
    SENTENCE_TYPES,
    WH_QUESTION,
    SentenceTypes,
    classify,
    train_sentence_types,
)
from motet_shared.languages import parse_pair

_THRESHOLD = -1.2
"""The least log-odds of a move that is made. Below 0, as even a partly right one helps."""


class ReorderedByType(Reordering):
    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self._model = _move_model(bundle)

    @classmethod
    def train(cls, draft: Draft, corpus: AlignedCorpus) -> None:
        words = original_words(draft)
        draft.save(
            SENTENCE_TYPES, train_sentence_types(corpus, draft.load(TARGET_WORDS, Vocabulary))
        )
        save_classes(draft, corpus.source, len(words))
        _move_model(draft).train(draft, corpus, words.decode(corpus.source))

    def orders(self, sentences: Sequence[Sequence[str]], count: int) -> list[list[Order]]:
        moves = self._model.likely_moves(self._words.encode(sentences), sentences)
        return [
            best_orders(len(tokens), own, _THRESHOLD, count)
            for tokens, own in zip(sentences, moves, strict=True)
        ]


def _move_model(bundle: Bundle) -> "_PatternsByType":
    is_chinese = parse_pair(bundle.card.pair)[0] == "zh"
    return _ChinesePhrases(bundle) if is_chinese else _PatternsByType(bundle)


class _PatternsByType(PatternModel):
    """For a language without a shallow parser."""

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle, FOLDS)
        self.types = bundle.load(SENTENCE_TYPES, SentenceTypes)

    def kinds(self, text: Ragged, moves: Moves) -> Ints:
        return classify(self.types, text)[moves.sentences].astype(np.int32)


class _ChinesePhrases(_PatternsByType):
    def propose(self, text: Ragged, words: Sequence[Sequence[str]]) -> Candidates:
        tags = np.fromiter(map(chinese.part_of_speech, chain(*words)), np.int32)
        moves = moves_within_clauses(text, tags == chinese.PUNCTUATION)
        types, phrases = self.kinds(text, moves), chinese.phrases_back(tags, moves)
        is_ahead = (types == WH_QUESTION) & chinese.phrases_ahead(tags, moves)
        phrases[is_ahead] = chinese.QUESTION_PHRASE
        is_phrase = phrases != chinese.NO_PHRASE
        moves, kinds = moves[is_phrase], (types * chinese.PHRASE_KINDS + phrases)[is_phrase]
        _, first, _, head_first, head_last, _ = moves.edges(text, tags)
        templates = feature_keys([paired(paired(kinds, first), paired(head_first, head_last))])
        return Candidates(moves, templates, kinds, [tags, self.classes[text.values]])
