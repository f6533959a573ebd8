"""Search with a memory's or a rule's phrase options, whose words the model need not have."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import filterfalse
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.bundle import Bundle
from motet_models.memory.weights import SEARCH_WEIGHTS
from motet_models.rules.options import NUMBER_RULES
from motet_models.rules.table import FIRST_EXTRACTED_RULE, RuleTable, features_of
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
from motet_shared.sentence import MAX_SENTENCE_TOKENS, PhraseOption, Sentence
from motet_shared.symbols import is_placeholder

_MOST_NEW_WORDS = MAX_SEGMENTS * (2 * MAX_SEGMENT_TOKENS + 1) + 2 * MAX_SENTENCE_TOKENS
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
    """Gives a sentence with options a table of its own, if every scorer can score new rules."""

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
        if not (any(map(_brings_options, sentences)) and self._typical):
            return super().search(sentences, *limits)
        plain = iter(super().search([*filterfalse(_brings_options, sentences)], *limits))
        return [
            Searcher.search(self._extended(each, self._typical), [each], *limits)[0]
            if _brings_options(each)
            else next(plain)
            for each in sentences
        ]

    def _extended(self, sentence: Sentence, typical: TypicalRule) -> Searcher:
        """This searcher, with the rules and the vocabularies of one sentence."""
        layers = []
        if sentence.options and NUMBER_RULES in self.names:
            hints = _as_hints(sentence.options, self._target_words)
            layers.append((hints, self._certain(typical), False))
        if sentence.memory:
            layers.append((sentence.memory, typical, True))
        searcher, spec = copy(self), copy(self._spec)
        words = [word for hints, _, _ in layers for word in hints.words]
        searcher._source_words = _ExtendedVocabulary(self._source_words, sentence.tokens)
        searcher._target_words = _ExtendedVocabulary(self._target_words, words)
        source = np.array(searcher._source_words.ids(sentence.tokens), np.int32)
        for span in sentence.spans:
            source[span.position] = UNKNOWN if span.target else source[span.position]
        for hints, new_rule, is_memory in layers:
            is_copied = np.array([each[0] == "<" and is_placeholder(each) for each in hints.words])
            added = Additions(
                source,
                np.array(searcher._target_words.ids(hints.words), np.int32)[hints.tokens],
                is_copied[hints.tokens],
                hints.relevances.view(),
                hints.options.view(),
                hints.links.view(),
                hints.bonuses * np.float32(self._lm_weight),
                SEARCH_WEIGHTS * self._lm_weight * is_memory,
                is_memory,
            )
            made = sentence_table(spec.table, searcher._ranking, spec.lm, new_rule, frozen(added))
            rules, searcher._ranking = frozen(made)
            spec.table = RuleTable(*rules, spec.table.orientations, spec.table.longest_source)
        searcher._spec = cast(DecoderSpec, _ExtendedSpec(spec, self._padded))
        return searcher

    def _certain(self, typical: TypicalRule) -> TypicalRule:
        """As in Moses, a rule's option has probability 1. Its feature says how far to trust it."""
        features = np.zeros_like(typical.features)
        features[[self.names.index("phrases"), self.names.index(NUMBER_RULES)]] = 1
        score = float(features @ self._weights[: len(features)])
        return typical._replace(features=frozen(features), base_score=score)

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
        features = np.median(features_of(table, options["rule"]), axis=0)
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


def _brings_options(sentence: Sentence) -> bool:
    return bool(sentence.memory or sentence.options)


def _as_hints(options: Sequence[PhraseOption], known: Vocabulary) -> MemoryHints:
    """Each target word is linked to the source word at the same relative position."""
    words, rows, links = list[str](), [], list[int]()
    for option in options:
        width, length = option.end - option.start, len(option.target)
        rows.append((option.start, option.end, len(words), len(words) + length))
        words += (word.lower() if word.lower() in known else word for word in option.target)
        links += (at * width // length for at in range(length))
    return MemoryHints(
        words,
        np.arange(len(words), dtype=np.int32),
        np.zeros(len(words), np.float32),
        np.array(rows, np.int32),
        np.array(links, np.int16),
        np.zeros((len(rows), 2), np.float32),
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
