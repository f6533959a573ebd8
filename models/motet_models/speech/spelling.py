"""The words of a vocabulary that sound like a misspelt one."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Prefix

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.speech.rules import Sounds

LONGEST_WORD = 30
_GAP = 0
_ASCII = 128


class SoundIndex:
    def __init__(self, words: Sequence[str], sounds: Sounds) -> None:
        self._respellings = [
            (re.compile(old, re.MULTILINE), new) for old, new in sounds.respellings
        ]
        self._costs = _edit_costs(sounds)
        self._words: dict[str, list[str]] = {}
        for word, key in zip(words, self._key("\n".join(words)).split("\n"), strict=False):
            if 0 < len(key) <= LONGEST_WORD:
                self._words.setdefault(key, []).append(word)
        self._keys = sorted(self._words)
        self._packed = frozen(
            Ragged(_letters("".join(self._keys)), offsets_of([*map(len, self._keys)]))
        )
        shared = [Prefix.similarity(*pair) for pair in pairwise(["", *self._keys])]
        self._shared = frozen(np.array(shared, np.int32))
        self._skips = frozen(_next_branches(shared))

    def near(self, word: str, budget: float) -> list[tuple[str, float]]:
        """The words within an edit distance of this one's sound, and their distances."""
        key = _letters(self._key(word))
        if not 0 < len(key) <= LONGEST_WORD:
            return []
        found, distances = (
            np.empty(len(self._keys), np.int32),
            np.empty(len(self._keys), np.float32),
        )
        index = (self._packed, self._shared, self._skips)
        count = _search(*index, self._costs, key, budget, found, distances)
        return [
            (other, distance)
            for row, distance in zip(
                found[:count].tolist(), distances[:count].tolist(), strict=True
            )
            for other in self._words[self._keys[row]]
        ]

    def _key(self, text: str) -> str:
        for pattern, replacement in self._respellings:
            text = pattern.sub(replacement, text)
        return text


def _letters(text: str) -> Ints:
    return frozen(np.frombuffer(text.encode("ascii", "ignore"), np.uint8).astype(np.int32))


def _edit_costs(sounds: Sounds) -> Floats:
    costs = np.ones((_ASCII, _ASCII), np.float32)
    for group, cost in sounds.alike.items():
        cells = np.ix_(_letters(group), _letters(group))
        costs[cells] = np.minimum(costs[cells], cost)
    for group, cost in sounds.faint.items():
        costs[_GAP, _letters(group)] = costs[_letters(group), _GAP] = cost
    np.fill_diagonal(costs, 0)
    return frozen(costs)


def _next_branches(shared: Sequence[int]) -> Ints:
    """For each key, the next that shares less with the key before it."""
    skips = [len(shared)] * len(shared)
    waiting: list[int] = []
    for row, length in enumerate(shared):
        while waiting and shared[waiting[-1]] > length:
            skips[waiting.pop()] = row
        waiting.append(row)
    return np.array(skips, np.int32)


@kernel
def _search(
    keys: Ragged,
    shared: Ints,
    skips: Ints,
    costs: Floats,
    heard: Ints,
    budget: float,
    found: Ints,
    distances: Floats,
) -> int:
    """Walks the sorted keys as a trie: a key reuses the rows of the letters that it shares."""
    table = np.empty((LONGEST_WORD + 1, len(heard) + 1), np.float32)
    table[0, 0] = 0
    for column, sound in enumerate(heard):
        table[0, column + 1] = table[0, column] + costs[_GAP, sound]
    count = row = 0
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
            found[count], distances[count] = row, table[depth, len(heard)]
            count += 1
        row += 1
        while least > budget and row < len(shared) and shared[row] >= depth:
            row = skips[row]
    return count
