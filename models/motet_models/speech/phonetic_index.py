"""Finds the words of a vocabulary that sound like a given one, by weighted edit distance."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Prefix

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.speech.rules import Phonetics

LONGEST_WORD = 30
_GAP = 0
_ASCII = 128


class PhoneticIndex:
    def __init__(self, words: Sequence[str], phonetics: Phonetics) -> None:
        self._rewrites = [(re.compile(old, re.MULTILINE), new) for old, new in phonetics.rewrites]
        self._costs = _edit_costs(phonetics)
        self._words: dict[str, list[str]] = {}
        for word, key in zip(words, self._key("\n".join(words)).split("\n"), strict=False):
            if 0 < len(key) <= LONGEST_WORD:
                self._words.setdefault(key, []).append(word)
        self._keys = sorted(self._words)
        offsets = offsets_of([*map(len, self._keys)])
        self._packed = frozen(Ragged(_letters("".join(self._keys)), offsets))
        shared = [Prefix.similarity(*pair) for pair in pairwise(["", *self._keys])]
        self._shared = frozen(np.array(shared, np.int32))
        self._skips = frozen(_next_branches(shared))

    def near(self, word: str, budget: float) -> list[tuple[str, float]]:
        """The words within `budget` of this one's pronunciation, and their distances."""
        key = _letters(self._key(word))
        if not 0 < len(key) <= LONGEST_WORD:
            return []
        found = _search(self._packed, self._shared, self._skips, self._costs, key, budget)
        return [(other, cost) for row, cost in found for other in self._words[self._keys[row]]]

    def _key(self, text: str) -> str:
        for pattern, replacement in self._rewrites:
            text = pattern.sub(replacement, text)
        return text


def _letters(text: str) -> Ints:
    return frozen(np.frombuffer(text.encode("ascii", "ignore"), np.uint8).astype(np.int32))


def _edit_costs(phonetics: Phonetics) -> Floats:
    costs = np.ones((_ASCII, _ASCII), np.float32)
    for group, cost in phonetics.substitution_costs.items():
        cells = np.ix_(_letters(group), _letters(group))
        costs[cells] = np.minimum(costs[cells], cost)
    for group, cost in phonetics.deletion_costs.items():
        costs[_GAP, _letters(group)] = costs[_letters(group), _GAP] = cost
    np.fill_diagonal(costs, 0)
    return frozen(costs)


def _next_branches(shared: Sequence[int]) -> Ints:
    """For each key, the next key that shares a shorter prefix with its own predecessor."""
    skips = [len(shared)] * len(shared)
    waiting: list[int] = []
    for row, length in enumerate(shared):
        while waiting and shared[waiting[-1]] > length:
            skips[waiting.pop()] = row
        waiting.append(row)
    return np.array(skips, np.int32)


@kernel
def _search(
    keys: Ragged, shared: Ints, skips: Ints, costs: Floats, heard: Ints, budget: float
) -> list[tuple[int, float]]:
    """Walks the sorted keys as a trie: each reuses the table's rows for its shared prefix."""
    table = np.empty((LONGEST_WORD + 1, len(heard) + 1), np.float32)
    table[0, 0] = 0
    for column, sound in enumerate(heard):
        table[0, column + 1] = table[0, column] + costs[_GAP, sound]
    found, row = [], 0
    while row < len(shared):
        length = keys.offsets[row + 1] - keys.offsets[row]
        depth, least = shared[row], 0.0
        while depth < length and least <= budget:
            letter = keys.values[keys.offsets[row] + depth]
            least = table[depth + 1, 0] = table[depth, 0] + costs[letter, _GAP]
            for column, sound in enumerate(heard):
                table[depth + 1, column + 1] = min(
                    table[depth, column] + costs[letter, sound],
                    table[depth, column + 1] + costs[letter, _GAP],
                    table[depth + 1, column] + costs[_GAP, sound],
                )
                least = min(least, table[depth + 1, column + 1])
            depth += 1
        if least <= budget and table[depth, len(heard)] <= budget:
            found.append((row, table[depth, len(heard)]))
        row += 1
        while least > budget and row < len(shared) and shared[row] >= depth:
            row = skips[row]
    return found
