"""Repairs misrecognised words, with a language model and a channel model."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from motet_models.arrays.types import Floats, frozen
from motet_models.speech.channel import ChannelModel, EditCosts, EditKind
from motet_models.speech.lattice import Arc, LatticeSearch, OutgoingArcs
from motet_models.speech.line import Edit, TranscriptLine
from motet_models.speech.rules import SpeechRules


class Confusion(Struct, frozen=True):
    """A mistake that one recogniser is known to make."""

    heard: tuple[str, ...]
    said: tuple[str, ...]
    surprise: float
    """-log p(heard | said)"""


def cost_table(costs: EditCosts) -> Floats:
    return frozen(np.array([costs.get(kind, (0, 0, 0)) for kind in EditKind], np.float32))


class Repairer:
    def __init__(
        self,
        search: LatticeSearch,
        channel: ChannelModel,
        rules: SpeechRules,
        confusions: Sequence[Confusion] = (),
    ) -> None:
        self.search = search
        self.channel = channel
        self._rules = rules
        # Arcs for whole phrases, keyed by their first word.
        phrases = [
            (words, Arc(len(words), (), EditKind.DROP_FILLER, (len(words), 0)))
            for words in rules.fillers
        ] + [
            (each.heard, Arc(len(each.heard), each.said, EditKind.CONFUSION, (each.surprise, 0)))
            for each in confusions
        ]
        self._phrases: dict[str, list[tuple[list[str], OutgoingArcs]]] = {}
        for heard, arc in phrases:
            self._phrases.setdefault(heard[0], []).append(([*heard], search.outgoing([arc])))
        self._drop_repeat = [
            search.outgoing([Arc(1, (), EditKind.DROP_REPEAT, (meant, 0))]) for meant in (0, 1)
        ]
        self._word_arcs = lru_cache(1 << 14)(lambda *key: search.outgoing(channel.word_arcs(*key)))
        self._pair_arcs = lru_cache(1 << 14)(lambda *key: search.outgoing(channel.pair_arcs(*key)))

    def lattice(self, line: TranscriptLine) -> list[OutgoingArcs]:
        words, fixed = line.words, self._fixed(line)
        suspects = self.channel.suspects(words)
        lattice = []
        for position, word in enumerate(words):
            if fixed[position]:
                lattice.append(self.search.fixed(word))
                continue
            arcs = self._word_arcs(word, suspects[position])
            if not fixed[position + 1]:
                arcs = arcs.joined(self._pair_arcs(word, words[position + 1]))
            for heard, more in self._phrases.get(word, ()):
                end = position + len(heard)
                if words[position:end] == heard and not any(fixed[position:end]):
                    arcs = arcs.joined(more)
            lattice.append(arcs)
        for start, _, _ in line.find(self._rules.ambiguous_repeats):
            drop = self._drop_repeat[self.channel.is_doubled(words[start])]
            lattice[start] = lattice[start].joined(drop)
        return lattice

    def edits(self, lattice: Sequence[OutgoingArcs], costs: Floats) -> list[Edit]:
        path = self.search.best_path(lattice, costs)
        if not any(step.arc.words for step in path):  # a line of nothing but 那个 or "oh" is kept
            return []
        return [
            Edit(position, position + arc.span, arc.words)
            for position, arc, _ in path
            if arc.kind > EditKind.KEEP_UNKNOWN
        ]

    def _fixed(self, line: TranscriptLine) -> list[bool]:
        """For each word, and past the last, whether it is too risky to change."""
        numerals = [False, *(word in self._rules.numerals for word in line.words), False]
        fixed = []
        for position, (word, written) in enumerate(zip(line.words, line.written, strict=True)):
            before, is_numeral, after = numerals[position : position + 3]
            if line.language.spaced:
                is_name = position > 0 and not written.islower()
                joins_numbers = before and after and word in self.search.vocabulary
                held = is_numeral or is_name or joins_numbers
            else:  # a numeral on its own is as often a homophone as any character
                held = is_numeral and (before or after)
            fixed.append(held or word in self._rules.negations)
        return [*fixed, True]
