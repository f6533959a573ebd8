"""Repair for an alphabet: a log-linear model of what was said, given how it was spelt."""

import math
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from rapidfuzz.distance import Indel

from motet_models.arrays.types import Floats, Records, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.speech import spelling_search as search
from motet_models.speech.class_model import SpokenClasses
from motet_models.speech.graphemes import SPACE, EditCount, Graphemes
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import Edit, TranscriptLine
from motet_models.speech.repair import Confusion, fixed_words
from motet_models.speech.rules import SpeechRules
from motet_models.speech.spelling_index import NO_WORD, index_spellings
from motet_models.speech.spelling_search import FEATURES, HeardLine, SpellingModel
from motet_shared.cancellation import stop_if_cancelled

USUAL_WEIGHTS = {
    **{"lm": 0.3, "class-lm": 0.2, "mixed-lm": 0.5, "cut": -0.5, "after-edit": 0.5},
    **{"respelling": -0.5, "respelling-distance": -0.7, "log-distance": -1.0, "said-length": 0.5},
    **{"filler": -3.5, "filler-distance": -0.7, "repeat": -1.0, "distance-to-name": 0.1},
    **{"stumble": -4.0, "stumble-distance": -3.0},
    **{"confusion": -0.7, "confusion-distance": -0.7, "intrusion-distance": -0.6},
    **{"known": -2.0, "known-rarity": -0.5, "doubt": 0.8, "letter": 1.5},
    **{"unknown": -1.0, "unknown-length": 3.0, "dictionary": -5.0},
}
"""Where tuning starts: they suit a recogniser that gets one word in five wrong."""
UNTUNED_WEIGHTS = USUAL_WEIGHTS | {
    **{"known": -3.5, "distance-from-known": -0.4, "repeat": 0.5, "dictionary": -8.0},
    **{"unknown-length": 1.5, "distance-to-name": 0.0},
}
"""Until its mistakes are known, a recogniser is trusted more."""

_SPELLED = re.compile(rf"[a-z][a-z'\-]{{0,{search.LONGEST_SPELLING - 2}}}")
_PIECE = 200
"""A longer line is searched in pieces of this many words, which bounds the memory."""
_BUDGET, _SUSPECT_BUDGET = 8.5, 11.0
_LONGEST_FILLER = 4
_KNOWN_FILLER, _UNKNOWN_FILLER = 3.0, 7.0
"""How far from a filler a word may be, and still be dropped as one."""
_STUMBLE = 0.45
"""A word that differs from its neighbour by less may be another try at it."""


class SpellingHabits(Struct, frozen=True):
    """How one recogniser misspells."""

    edits: tuple[EditCount, ...] = ()
    doubts: dict[str, float] = {}
    """For a known word, the log of how much more often than others it is wrong."""
    weights: dict[str, float] = {}


class Speller:
    """What does not depend on the recogniser: the source's words and their language models."""

    def __init__(
        self,
        spoken: LatticeSearch,
        classes: SpokenClasses | None,
        real: Vocabulary,
        names: Container[str],
        rules: SpeechRules,
    ) -> None:
        """Candidates come from `spoken`, commonest first. Words in `real` are not suspect."""
        self.vocabulary, self.real, self.rules = spoken.vocabulary, real, rules
        assert rules.phonetics
        self.graphemes = Graphemes(rules.phonetics)
        spellings = [
            self.graphemes.spell(word)
            if _SPELLED.fullmatch(word) and word not in rules.negations
            else []
            for word in self.vocabulary.words
        ]
        self._fillers = [self.graphemes.spell(word) for (word,) in rules.fillers]
        self.filler_distance = lru_cache(1 << 12)(self._filler_distance)
        index = index_spellings(spoken.model, spellings)
        classes = classes or SpokenClasses.of_words(spoken.model, len(spellings))
        is_name = frozen(np.array([word in names for word in self.vocabulary.words]))
        self.model = SpellingModel(spoken.model, classes, index, is_name, self.graphemes.assumed)

    def is_unknown(self, word: str) -> bool:
        stem = word.removesuffix("'s")
        known = word in self.vocabulary or stem in self.vocabulary or stem in self.real
        return not known and "-" not in word and bool(_SPELLED.fullmatch(word))

    def _filler_distance(self, word: str) -> float:
        heard, costs = self.graphemes.spell(word), self.graphemes.assumed
        alignments = (self.graphemes.align(filler, heard) for filler in self._fillers)
        return min((sum(map(costs.item, edits)) for edits in alignments), default=math.inf)


class RepairGraph(NamedTuple):
    """The ways to repair some words that the search kept."""

    heard: Sequence[str]
    line: HeardLine
    edges: Records

    def paths(self) -> Iterator[list[int]]:
        """The edges of each path, from the best path on."""
        parents, nodes, scores = (self.edges[name].tolist() for name in ("parent", "node", "score"))
        rivals: dict[int, list[int]] = {}
        for edge, node in enumerate(nodes):
            if edge != node:
                rivals.setdefault(node, []).append(edge)
        waiting: list[tuple[float, int, list[int]]] = [(0.0, nodes[-1], [])]
        while waiting:
            loss, node, backwards = heappop(waiting)
            while node:
                for edge in rivals.get(node, ()):
                    more = scores[node] - scores[edge]
                    heappush(waiting, (loss + more, parents[edge], [*backwards, edge]))
                backwards.append(node)
                node = parents[node]
            yield backwards[::-1]


class SpellingRepairer:
    def __init__(
        self, speller: Speller, habits: SpellingHabits, confusions: Sequence[Confusion] = ()
    ) -> None:
        self.speller = speller
        self.model = speller.model._replace(costs=speller.graphemes.costs(habits.edits))
        self._doubts = habits.doubts
        self._weights = weights_of(habits.weights or UNTUNED_WEIGHTS)
        self._confusions: dict[tuple[str, ...], list[Confusion]] = {}
        for each in confusions:
            if len(each.said) < 2:
                self._confusions.setdefault(each.heard, []).append(each)
        self._longest = max(map(len, self._confusions), default=0)

    def edits(self, line: TranscriptLine) -> list[Edit]:
        edits: list[Edit] = []
        for piece, graph in enumerate(self.graphs(line, self._weights)):
            offset, found = piece * _PIECE, self.path_edits(graph, next(graph.paths()))
            edits += [Edit(offset + start, offset + end, words) for start, end, words in found]
        return edits

    def graphs(self, line: TranscriptLine, weights: Floats) -> Iterator[RepairGraph]:
        rules = self.speller.rules
        fixed = fixed_words(line, rules, self.speller.vocabulary)
        repeats = {start for start, _, _ in line.find(rules.ambiguous_repeats)}
        for first in range(0, len(line.words), _PIECE):
            stop_if_cancelled()
            words = line.words[first : first + _PIECE]
            is_free = [
                not fixed[at] and bool(_SPELLED.fullmatch(word))
                for at, word in enumerate(words, first)
            ]
            heard = self._heard(words, is_free, [first + at in repeats for at in range(len(words))])
            yield RepairGraph(words, heard, search.search_graph(self.model, heard, weights))

    def path_edits(self, graph: RepairGraph, path: list[int]) -> list[Edit]:
        """One edit for each stretch of whole words that the path changes."""
        ends = np.flatnonzero(graph.line.graphemes == SPACE) + 1
        boundaries = {end: count for count, end in enumerate(ends.tolist(), 1)}
        edits, said, start = [], [], 0
        for end, kind, word in graph.edges[["end", "kind", "word"]][path].tolist():
            if word != NO_WORD:
                is_kept = kind == search.KEEP
                said.append(graph.heard[start] if is_kept else self.speller.vocabulary.words[word])
            if end in boundaries:
                if said != graph.heard[start : boundaries[end]]:
                    edits.append(Edit(start, boundaries[end], said))
                said, start = [], boundaries[end]
        # A line of nothing but "oh" is kept.
        dropped = sum(end - start for start, end, words in edits if not words)
        return edits if dropped < len(graph.heard) else []

    def _heard(self, words: list[str], is_free: list[bool], repeats: list[bool]) -> HeardLine:
        spell = self.speller.graphemes.spell
        spellings = [
            spell(word) if free else [SPACE] for word, free in zip(words, is_free, strict=True)
        ]
        lengths = np.array([*map(len, spellings)])
        ends = np.cumsum(lengths, dtype=np.int32)
        bounds = [0, *ends.tolist()]
        # A candidate stops at the next word that must stay.
        walls = np.where(is_free, ends[-1], ends - lengths)
        limits = np.minimum.accumulate(walls[::-1])[::-1].repeat(lengths)
        unknown = [False, *map(self.speller.is_unknown, words), False]
        budgets = [
            _SUSPECT_BUDGET if any(unknown[at : at + 3]) else _BUDGET for at in range(len(words))
        ]
        traits = np.array(
            [self._traits(word, *unknown[at : at + 3]) for at, word in enumerate(words)]
        )
        shares = (traits / lengths[:, None]).repeat(lengths, axis=0)
        word_ends = np.concatenate(([0], ends.repeat(lengths)))
        arcs = [
            (bounds[at], bounds[at + span], kind, word, distance, *[0] * 7)
            for at in range(len(words))
            for span, kind, word, distance in self._given_arcs(words, is_free, repeats, at)
        ]
        line = HeardLine(
            np.concatenate(spellings, dtype=np.int32),
            word_ends.astype(np.int32),
            np.append(limits, 0).astype(np.int32),
            np.repeat(budgets, lengths).astype(np.float32),
            np.vstack((np.zeros_like(traits[0]), shares.cumsum(axis=0))).astype(np.float32),
            np.array(arcs, search.EDGE),
        )
        return frozen(line)

    def _traits(self, word: str, before: bool, is_unknown: bool, after: bool) -> list[float]:
        """In the order of `TRAITS`."""
        length, [rank] = len(word) / 5, self.speller.vocabulary.ids([word])
        if rank == UNKNOWN:
            return [0, 0, 0, 0, 0, 0, 1, length, not is_unknown]
        doubt = self._doubts.get(word, 0.0)
        return [1, length, math.log(rank) / 5, doubt, before or after, len(word) == 1, 0, 0, 0]

    def _given_arcs(
        self, words: list[str], is_free: list[bool], repeats: list[bool], at: int
    ) -> Iterator[tuple[int, int, int, float]]:
        """The span, kind, word and distance of those that no spelling suggests."""
        ids = self.speller.vocabulary.ids
        yield 1, search.KEEP, ids(words[at : at + 1])[0], 0.0
        if not is_free[at]:
            return
        if repeats[at]:
            yield 1, search.REPEAT, NO_WORD, 0.0
        word, is_unknown = words[at], self.speller.is_unknown
        if len(word) <= _LONGEST_FILLER:
            distance = self.speller.filler_distance(word)
            if distance <= (_UNKNOWN_FILLER if is_unknown(word) else _KNOWN_FILLER):
                yield 1, search.FILLER, NO_WORD, distance
        # Of two tries at a word, one that is no word may go, and never both.
        following = [other for other in words[at + 1 : at + 2] if not is_unknown(other)]
        for other in (*words[max(at - 1, 0) : at], *following) if is_unknown(word) else ():
            if (distance := Indel.normalized_distance(word, other)) < _STUMBLE:
                yield 1, search.STUMBLE, NO_WORD, distance
        for end in range(at + 1, min(at + self._longest, len(words)) + 1):
            if not is_free[end - 1]:
                break
            for each in self._confusions.get(tuple(words[at:end]), ()):
                kind = search.CONFUSION if each.said else search.INTRUSION
                yield end - at, kind, [*ids(each.said), NO_WORD][0], each.surprise


def weights_of(named: Mapping[str, float]) -> Floats:
    return frozen(np.array([named.get(name, 0.0) for name in FEATURES], np.float32))
