"""Search with a memory's phrase options, which can bring words that the model does not have."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.bundle import Bundle
from motet_models.memory.weights import SEARCH_WEIGHTS
from motet_models.rules.table import FIRST_EXTRACTED_RULE, RuleTable
from motet_models.search.scorers.distortion import Distortion, LexicalisedReordering
from motet_models.search.scorers.glue import GlueCount
from motet_models.search.scorers.language import BottomUpLanguageModel, LeftToRightLanguageModel
from motet_models.search.scorers.order import MergeOrder
from motet_models.search.scorers.spans import SpanScores
from motet_models.search.scoring import CostlyPair, ScorerPair, Scorers
from motet_models.search.searcher import Searcher
from motet_models.search.sentence_table import Additions, TypicalRule, sentence_table
from motet_models.search.spec import DecoderInput, DecoderSpec, Driver
from motet_shared.memory import MAX_SEGMENT_TOKENS, MAX_SEGMENTS, MemoryHints
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.symbols import is_placeholder

_MOST_NEW_WORDS = MAX_SEGMENTS * (2 * MAX_SEGMENT_TOKENS + 1)
_SAMPLED_RULES = 2000

_GROUPS = (Scorers, ScorerPair, CostlyPair)
_BY_TARGET_WORD: dict[type, str | None] = {
    LeftToRightLanguageModel: "symbols",
    BottomUpLanguageModel: "symbols",
    MergeOrder: "target_odds",
    **dict.fromkeys((Distortion, LexicalisedReordering, SpanScores, GlueCount)),
}
"""The scorers that can score a rule made on the spot, and any field with a row for each word."""


class MemorySearcher(Searcher):
    """Gives a sentence with hints a table of its own, if every scorer can score new rules."""

    def __init__(self, bundle: Bundle, system: str) -> None:
        super().__init__(bundle, system)
        self._padded: dict[int, NDArray[Any]] = {}

    def search(
        self,
        sentences: Sequence[Sentence],
        nbest: int = 1,
        pop_limit: int | None = None,
        beam_threshold: float | None = None,
    ) -> list[NBest]:
        limits = nbest, pop_limit, beam_threshold
        if not (any(each.memory for each in sentences) and self._typical):
            return super().search(sentences, *limits)
        plain = iter(super().search([each for each in sentences if not each.memory], *limits))
        return [
            Searcher.search(self._extended(each, each.memory, self._typical), [each], *limits)[0]
            if each.memory
            else next(plain)
            for each in sentences
        ]

    def _extended(self, sentence: Sentence, hints: MemoryHints, typical: TypicalRule) -> Searcher:
        """This searcher, with the rules and the vocabularies of one sentence."""
        searcher, spec = copy(self), copy(self._spec)
        searcher._source_words = _ExtendedVocabulary(self._source_words, sentence.tokens)
        searcher._target_words = _ExtendedVocabulary(self._target_words, hints.words)
        source = np.array(searcher._source_words.ids(sentence.tokens), np.int32)
        for span in sentence.spans:
            source[span.position] = UNKNOWN if span.target else source[span.position]
        added = Additions(
            source,
            np.array(searcher._target_words.ids(hints.words), np.int32)[hints.tokens],
            np.array([each[0] == "<" and is_placeholder(each) for each in hints.words])[
                hints.tokens
            ],
            hints.relevances.view(),
            hints.options.view(),
            hints.links.view(),
            hints.bonuses * np.float32(self._lm_weight),
            SEARCH_WEIGHTS * self._lm_weight,
        )
        made = sentence_table(spec.table, self._ranking, spec.lm, typical, frozen(added))
        rules, searcher._ranking = frozen(made)
        spec.table = RuleTable(*rules, spec.table.orientations, spec.table.longest_source)
        searcher._spec = cast(DecoderSpec, _ExtendedSpec(spec, self._padded))
        return searcher

    @cached_property
    def _typical(self) -> TypicalRule | None:
        """None if the system cannot take new rules."""
        sentence = Sentence(("",))
        text = self._source_words.encode([sentence.tokens])
        _, scorers = self._spec.plan(DecoderInput([sentence], text, 1))
        table, options = self._spec.table, self._ranking.options
        options = options[:: len(options) // _SAMPLED_RULES + 1]
        options = options[options["rule"] >= FIRST_EXTRACTED_RULE]
        if not (_takes_new_rules(scorers) and len(options)):
            return None
        rules, words = table.rules[options["rule"]], self.names.index("words")
        features = np.median(table.features[options["rule"]], axis=0)
        features[words] = 0
        return TypicalRule(
            frozen(features),
            words,
            float(features @ self._weights[: len(features)]),
            float(self._weights[words]),
            float(
                (options["estimate"] - options["score"]).sum() / min(rules["lm_score"].sum(), -1)
            ),
            float(np.median(options["outlook"])),
            int(np.bincount(rules["backward"]).argmax()),
            int(np.bincount(rules["forward"]).argmax()),
            len(self._target_words),
        )


class _ExtendedSpec:
    """A decoder whose scorers take each new word for an unknown one."""

    def __init__(self, spec: DecoderSpec, padded: dict[int, NDArray[Any]]) -> None:
        self.table, self.layout, self._spec, self._padded = spec.table, spec.layout, spec, padded

    def plan(self, batch: DecoderInput) -> tuple[Driver, Scorers]:
        driver, scorers = self._spec.plan(batch)
        return driver, self._with_new_words(scorers)

    def _with_new_words(self, scorer: Any) -> Any:
        if isinstance(scorer, _GROUPS):
            return type(scorer)(*map(self._with_new_words, scorer))
        if not (field := _BY_TARGET_WORD[type(scorer)]):
            return scorer
        rows = getattr(scorer, field)
        if id(rows) not in self._padded:
            unknown = rows[[UNKNOWN] * _MOST_NEW_WORDS]
            self._padded[id(rows)] = frozen(np.concatenate((rows, unknown)))
        return scorer._replace(**{field: self._padded[id(rows)]})


def _takes_new_rules(scorer: Any) -> bool:
    if isinstance(scorer, _GROUPS):
        return all(map(_takes_new_rules, scorer))
    return type(scorer) in _BY_TARGET_WORD


class _ExtendedVocabulary(Vocabulary):
    """Numbers new words after a vocabulary's own, without copying it."""

    def __init__(self, known: Vocabulary, words: Sequence[str]) -> None:
        self._known = known
        self._new = [*dict.fromkeys(word for word in words if word not in known)]
        self._ids = {word: at for at, word in enumerate(self._new, len(known))}
        self.words = cast(list[str], self)

    def __len__(self) -> int:
        return len(self._known) + len(self._new)

    def __getitem__(self, index: int) -> str:
        known = self._known.words
        return known[index] if index < len(known) else self._new[index - len(known)]

    def ids(self, words: Iterable[str]) -> list[int]:
        words = list(words)
        return [*map(self._ids.get, words, self._known.ids(words))]
