"""Puts right what was misheard: the reading that a language model and a channel like best."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from motet_models.arrays.types import Floats, frozen
from motet_models.speech.channel import Channel, Kind, Prices
from motet_models.speech.lattice import Arc, LatticeSearch, OutgoingArcs
from motet_models.speech.line import Edit, Line
from motet_models.speech.rules import SpeechRules


class Confusion(Struct, frozen=True):
    """A mistake that one recogniser is known to make."""

    heard: tuple[str, ...]
    said: tuple[str, ...]
    surprise: float
    """-log p(heard | said)"""


def price_table(prices: Prices) -> Floats:
    return frozen(np.array([prices.get(kind, (0, 0, 0)) for kind in Kind], np.float32))


class Repairer:
    def __init__(
        self,
        search: LatticeSearch,
        channel: Channel,
        rules: SpeechRules,
        confusions: Sequence[Confusion] = (),
    ) -> None:
        self.search = search
        self.channel = channel
        self._rules = rules
        # Arcs that need several words to be heard, by the first of them.
        phrases = [
            (words, Arc(len(words), (), Kind.DROP_FILLER, (len(words), 0)))
            for words in rules.fillers
        ] + [
            (each.heard, Arc(len(each.heard), each.said, Kind.CONFUSION, (each.surprise, 0)))
            for each in confusions
        ]
        self._phrases: dict[str, list[tuple[list[str], OutgoingArcs]]] = {}
        for heard, arc in phrases:
            self._phrases.setdefault(heard[0], []).append(([*heard], search.fan([arc])))
        self._drop_repeat = [
            search.fan([Arc(1, (), Kind.DROP_REPEAT, (meant, 0))]) for meant in (0, 1)
        ]
        self._readings = lru_cache(1 << 14)(lambda *key: search.fan(channel.readings(*key)))
        self._pairs = lru_cache(1 << 14)(lambda *pair: search.fan(channel.pair_readings(*pair)))

    def lattice(self, line: Line) -> list[OutgoingArcs]:
        words, fixed = line.words, self._fixed(line)
        suspects = self.channel.suspects(words)
        fans = []
        for position, word in enumerate(words):
            if fixed[position]:
                fans.append(self.search.fan([Arc(1, (word,))]))
                continue
            fan = self._readings(word, suspects[position])
            if not fixed[position + 1]:
                fan = fan.joined(self._pairs(word, words[position + 1]))
            for heard, more in self._phrases.get(word, ()):
                end = position + len(heard)
                if words[position:end] == heard and not any(fixed[position:end]):
                    fan = fan.joined(more)
            fans.append(fan)
        for start, _, _ in line.find(self._rules.doubtful_repeats):
            fans[start] = fans[start].joined(
                self._drop_repeat[self.channel.is_doubled(words[start])]
            )
        return fans

    def edits(self, lattice: Sequence[OutgoingArcs], prices: Floats) -> list[Edit]:
        path = self.search.best_path(lattice, prices)
        if not any(step.arc.words for step in path):  # 那个 or "oh" alone was meant
            return []
        return [
            Edit(position, position + arc.span, arc.words)
            for position, arc, _ in path
            if arc.kind > Kind.KEEP_UNKNOWN
        ]

    def _fixed(self, line: Line) -> list[bool]:
        """For each word and for the end, whether a change there could change the meaning."""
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
