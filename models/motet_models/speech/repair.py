"""Repairs misrecognised characters with a noisy channel, and says what no repair may touch."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from motet_models.arrays.types import Floats, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.channel import EditCosts, EditKind
from motet_models.speech.homophones import HomophoneChannel
from motet_models.speech.lattice import Arc, LatticeSearch, OutgoingArcs
from motet_models.speech.line import Edit, TranscriptLine
from motet_models.speech.rules import SpeechRules
from motet_shared.cancellation import stop_if_cancelled

_LONGEST_WORD = 40
"""A longer one is no mishearing, and would fill the caches of arcs."""


class Confusion(Struct, frozen=True):
    """A mistake that one recogniser is known to make."""

    heard: tuple[str, ...]
    said: tuple[str, ...]
    surprise: float
    """-log p(heard | said)"""


def cost_table(costs: EditCosts) -> Floats:
    return frozen(np.array([costs.get(kind, (0, 0, 0)) for kind in EditKind], np.float32))


class HomophoneRepairer:
    def __init__(
        self,
        search: LatticeSearch,
        channel: HomophoneChannel,
        rules: SpeechRules,
        costs: EditCosts,
        confusions: Sequence[Confusion] = (),
    ) -> None:
        self.search = search
        self.channel = channel
        self._rules = rules
        self._costs = cost_table(costs)
        # Arcs for whole phrases, keyed by their first word.
        phrases = [
            (words, Arc(len(words), (), EditKind.DROP_FILLER, (len(words), 0)))
            for words in rules.fillers
        ] + [
            (each.heard, Arc(len(each.heard), each.said, EditKind.CONFUSION, (each.surprise, 0)))
            for each in confusions
        ]
        self._phrases: dict[str, list[tuple[list[str], bool, OutgoingArcs]]] = {}
        for heard, arc in phrases:
            phrase = [*heard], not arc.words, search.outgoing([arc])
            self._phrases.setdefault(heard[0], []).append(phrase)
        self._drop_repeat = search.outgoing([Arc(1, (), EditKind.DROP_REPEAT)])
        self._word_arcs = lru_cache(1 << 14)(lambda *key: search.outgoing(channel.word_arcs(*key)))
        self._pair_arcs = lru_cache(1 << 14)(lambda *key: search.outgoing(channel.pair_arcs(*key)))

    def lattice(self, line: TranscriptLine) -> list[OutgoingArcs]:
        words, fixed = line.words, fixed_words(line, self._rules, self.search.vocabulary)
        suspects, joined = self.channel.suspects(words), [*self.channel.joined(words), False]
        lattice = []
        for position, word in enumerate(words):
            stop_if_cancelled()
            if fixed[position]:
                lattice.append(self.search.fixed(word))
                continue
            arcs = self._word_arcs(word, suspects[position])
            if not fixed[position + 1]:
                arcs = arcs.joined(self._pair_arcs(word, words[position + 1]))
            for heard, is_drop, more in self._phrases.get(word, ()):
                end = position + len(heard)
                is_free = words[position:end] == heard and not any(fixed[position:end])
                if is_free and not (is_drop and (joined[position] or joined[end])):
                    arcs = arcs.joined(more)
            lattice.append(arcs)
        for start, _, _ in line.find(self._rules.ambiguous_repeats):
            if not fixed[start] and self._is_stutter(words, start):
                lattice[start] = lattice[start].joined(self._drop_repeat)
        return lattice

    def edits(self, line: TranscriptLine) -> list[Edit]:
        path = self.search.best_path(self.lattice(line), self._costs)
        if not any(step.arc.words for step in path):  # a line of nothing but 那个 is kept
            return []
        return [
            Edit(position, position + arc.span, arc.words)
            for position, arc, _ in path
            if arc.kind != EditKind.KEEP
        ]

    def _is_stutter(self, words: Sequence[str], position: int) -> bool:
        """Whether dropping it breaks no word, as it would in 天天 or 信用卡卡号."""
        if any(self.channel.joined([words[position]] * 2)):
            return False
        before, after = words[max(position - 4, 0) : position], words[position + 1 : position + 6]
        heard, said = [*before, words[position], *after], [*before, *after]
        return sum(self.channel.suspects(said)) <= sum(self.channel.suspects(heard))


def fixed_words(line: TranscriptLine, rules: SpeechRules, known: Vocabulary) -> list[bool]:
    """For each word, and past the last, whether it is too risky to change."""
    words, fixed = line.words, []
    numerals = [False, *(word in rules.numerals or word.isdecimal() for word in words), False]
    units = [*(word in rules.units for word in words), False]
    for position, (word, written) in enumerate(zip(words, line.written, strict=True)):
        before, is_numeral, after = numerals[position : position + 3]
        if line.language.spaced:
            is_name = position > 0 and not written.islower()
            is_known = word in known
            is_counted = before or (position > 0 and words[position - 1] in rules.quantifiers)
            is_unit = units[position] and (is_counted or not is_known)
            held = is_numeral or is_name or is_unit or (before and after and is_known)
        else:  # a numeral on its own is as often a homophone as any character
            counts = is_numeral and (before or after or units[position + 1])
            held = counts or (before and units[position])
        fixed.append(held or word in rules.negations or len(word) > _LONGEST_WORD)
    return [*fixed, True]
