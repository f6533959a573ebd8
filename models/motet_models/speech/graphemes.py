"""Spelling as graphemes, and what it costs to hear one as another.

The costs start from which sounds are alike, and are adapted to one recogniser's mistakes, as in
Ristad and Yianilos's learnt edit distance. A space is a grapheme too, so words can split and join.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from motet_models.arrays.types import Doubles, Floats, frozen
from motet_models.speech.rules import Phonetics

GAP, SPACE = range(2)
_SAME_SOUND = 1.2
_UNLIKE_SOUNDS = 6.0
_DELETION = 4.5
_INSERTION = 0.5
"""What adding a grapheme costs beyond dropping it."""
_LEAST = 0.3
_PRIOR_COUNT = 1.0
"""How many mistakes it takes to outweigh the costs that are assumed."""

EditCount = tuple[str, str, int]
"""The patterns of a said and a heard grapheme, of which one may be empty, and a count."""


class Graphemes:
    def __init__(self, phonetics: Phonetics) -> None:
        self.patterns = ["", " ", *phonetics.graphemes]
        self._sounds = np.array(["", " ", *phonetics.graphemes.values()])
        self._next = re.compile("|".join(f"({pattern})" for pattern in phonetics.graphemes))
        self.assumed = self._assumed_costs(phonetics)

    def spell(self, *words: str) -> list[int]:
        """The graphemes of some words, with a space after each."""
        graphemes: list[int] = []
        for word in words:
            graphemes += [SPACE + (each.lastindex or 0) for each in self._next.finditer(word)]
            graphemes.append(SPACE)
        return graphemes

    def costs(self, edits: Iterable[EditCount]) -> Floats:
        """The log-odds of hearing the row's grapheme as itself, against as the column's."""
        size, rows = len(self.patterns), {pattern: at for at, pattern in enumerate(self.patterns)}
        counts = np.zeros((size, size))
        for said, heard, count in edits:
            if said in rows and heard in rows:
                counts[rows[said], rows[heard]] = count
        chances = counts.diagonal().copy()
        chances[GAP] = chances.sum() / 4  # as if it were a common grapheme
        np.fill_diagonal(counts, 0)
        np.fill_diagonal(odds := np.exp(-self.assumed.astype(np.float64)), 0)

        # Each level of groups corrects what the coarser ones predict, as far as its counts allow.
        row, column = np.indices((size, size))
        sound = np.unique(self._sounds, return_inverse=True)[1]
        for groups in (row == GAP, column, sound[row] * size + sound[column], row * size + column):
            seen, expected = (
                np.bincount(groups.ravel(), each.ravel()) + _PRIOR_COUNT
                for each in (counts, odds * chances[:, None])
            )
            odds *= (seen / expected)[groups.astype(np.int64)]
        costs: Doubles = -np.log(odds.clip(1e-9)).clip(None, -_LEAST)
        np.fill_diagonal(costs, 0)
        return frozen(costs.astype(np.float32))

    def align(self, said: Sequence[int], heard: Sequence[int]) -> list[tuple[int, int]]:
        """The cheapest edits under the assumed costs, as pairs of a said and a heard grapheme."""
        costs = self.assumed.item
        best = {(0, 0): (0.0, GAP, GAP)}
        for i, one in enumerate([GAP, *said]):
            for j, other in enumerate([GAP, *heard]):
                moves = ((i - 1, j - 1, one, other), (i - 1, j, one, GAP), (i, j - 1, GAP, other))
                if i or j:
                    best[i, j] = min(
                        (best[x, y][0] + costs(a, b), a, b)
                        for x, y, a, b in moves
                        if min(x, y) >= 0
                    )
        edits, i, j = [], len(said), len(heard)
        while i or j:
            _, one, other = best[i, j]
            edits.append((one, other))
            i, j = i - (one != GAP), j - (other != GAP)
        return edits[::-1]

    def _assumed_costs(self, phonetics: Phonetics) -> Floats:
        sounds = self._sounds
        costs = np.where(sounds[:, None] == sounds, _SAME_SOUND, _UNLIKE_SOUNDS)
        costs[SPACE] = costs[:, SPACE] = 2 * _UNLIKE_SOUNDS
        for group, cost in phonetics.substitution_costs.items():
            cells = np.ix_(*[np.isin(sounds, [*group])] * 2)
            costs[cells] = costs[cells].clip(None, cost)
        costs[:, GAP] = _DELETION
        for group, cost in phonetics.deletion_costs.items():
            costs[np.isin(sounds, [*group]), GAP] = cost
        costs[GAP] = costs[:, GAP] + _INSERTION
        np.fill_diagonal(costs, 0)
        return frozen(costs.astype(np.float32))
