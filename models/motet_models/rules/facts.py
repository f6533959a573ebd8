"""Counts the negations, numbers, currencies and key terms that a rule drops or invents."""

from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Flags, Floats, Longs
from motet_models.arrays.vocabulary import Vocabulary
from motet_shared.meaning.comparison import Analysis, MeaningComparer, analyse, compare
from motet_shared.meaning.facts import CONTEXTUAL_KINDS, NEGATION, MeaningRules
from motet_shared.symbols import is_placeholder
from motet_shared.text.spans import MASK

_GAP = "…"
_CLITIC = "'t"
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Keys = NDArray[np.uint64]


def masked(tokens: Iterable[str]) -> list[str]:
    """Tokens as the rules of meaning take them."""
    return [MASK if is_placeholder(token) else token for token in tokens]


class SideReader:
    """Reads one side of rules as text."""

    def __init__(self, rules: MeaningRules, vocabulary: Vocabulary) -> None:
        self._rules = rules
        # Slots are negative, so they index the gaps at the end.
        self._words = [*masked(vocabulary.words), _GAP, _GAP]
        digests = (blake2b(word.encode(), digest_size=8).digest() for word in self._words)
        self._hashes = np.frombuffer(b"".join(digests), "<u8")
        self._is_cue = np.array([word == MASK or self._states(word) for word in self._words])
        # A side in characters spells a word such as 美元 in several tokens.
        spelled = (word for each in rules.concepts.values() for word in each.stated_by.split())
        openings = [vocabulary.ids(word[:2]) for word in spelled if not word.isascii() and word[1:]]
        self._cue_pairs = [first << 32 | second for first, second in openings]

    def may_state(self, sides: Ragged) -> Flags:
        """False for the many sides that hold no word of any fact."""
        words = sides.values.astype(np.int64)
        is_cue = self._is_cue[words]
        is_cue[:-1] |= np.isin(words[:-1] << 32 | words[1:], self._cue_pairs)
        return np.diff(offsets_of(is_cue)[sides.offsets]) > 0

    def opens_with_clitic(self, sides: Ragged) -> Flags:
        is_clitic = np.array([word == _CLITIC for word in self._words])
        firsts = np.append(sides.values, 0)[sides.offsets[:-1]]
        opens: Flags = is_clitic[firsts] & (sides.lengths > 0)
        return opens

    def keys(self, sides: Ragged) -> Keys:
        """A hash of each side's text."""
        keys, lengths = np.zeros(sides.row_count, np.uint64), sides.lengths
        for position in range(lengths.max(initial=0)):
            rows = np.flatnonzero(lengths > position)
            words = sides.values[sides.offsets[rows] + position]
            keys[rows] = (keys[rows] ^ self._hashes[words]) * _MULTIPLIER
        return keys

    def analyses(self, sides: Ragged, rows: Longs) -> list[Analysis]:
        chosen, analysis = sides.take(rows), cache(self._analysis)
        words = [self._words[word] for word in chosen.values.tolist()]
        join = self._rules.separator.join
        return [analysis(join(words[a:b])) for a, b in pairwise(chosen.offsets.tolist())]

    def _states(self, word: str) -> bool:
        return any(fact.value not in CONTEXTUAL_KINDS for fact in self._analysis(word).facts)

    def _analysis(self, text: str) -> Analysis:
        """The negation of `don 't` is its second token's, so that it counts once over two rules."""
        return analyse(self._rules, "don " + text if text.partition(" ")[0] == _CLITIC else text)


class CountedFacts(NamedTuple):
    """The counts of rules that have been read before, in any vocabulary."""

    keys: Keys
    """Sorted."""
    counts: NDArray[np.int8]


class FactCounter:
    def __init__(
        self,
        comparer: MeaningComparer,
        source: Vocabulary,
        target: Vocabulary,
        earlier: CountedFacts | None = None,
    ) -> None:
        self._source = SideReader(comparer.source, source)
        self._target = SideReader(comparer.target, target)
        self._counted = [CountedFacts(np.zeros(0, np.uint64), np.zeros((0, 3), np.int8))]
        self._earlier = earlier or self._counted[0]

    def unmatched(self, sources: Ragged, targets: Ragged) -> Floats:
        """For each rule: the negations that it changes, other facts dropped, and those invented."""
        counts = np.zeros((sources.row_count, 3), np.float32)
        rows = np.flatnonzero(self._source.may_state(sources) | self._target.may_state(targets))
        keys = 3 * self._source.keys(sources.take(rows)) ^ self._target.keys(targets.take(rows))
        places = self._earlier.keys.searchsorted(keys)
        is_known = places < self._earlier.keys.searchsorted(keys, "right")
        counts[rows[is_known]] = self._earlier.counts[places[is_known]]
        new = rows[~is_known]
        sides = self._source.analyses(sources, new), self._target.analyses(targets, new)
        for row, mismatches in zip(new.tolist(), map(compare, *sides), strict=True):
            for fact, is_dropped in mismatches:
                if fact.value not in CONTEXTUAL_KINDS:
                    counts[row, 0 if fact.kind == NEGATION else 1 if is_dropped else 2] += 1
        self._counted.append(CountedFacts(keys, counts[rows].astype(np.int8)))
        # Whether such a target negates depends on the word before it, which may be any.
        counts[:, 0] = np.maximum(counts[:, 0], self._target.opens_with_clitic(targets))
        return counts

    def counted(self) -> CountedFacts:
        """All that `unmatched` has been asked for."""
        keys, counts = map(np.concatenate, zip(*self._counted, strict=True))
        keys, firsts = np.unique(keys, return_index=True)
        return CountedFacts(keys, counts[firsts])
