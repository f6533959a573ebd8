"""What a tagger sees of the gap after each word: words, their classes, and a language model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import END
from motet_models.lm.model import SENTENCE_START, NgramModel, advance

# What is known of each word. PAUSE is the odds of any mark after it, and MARK the likeliest.
_WORD, _CLASS, _PAUSE, _MARK, _LENGTH = range(5)
# What an offset counts from: the gap, the start of its clause, or that of the clause before.
# _INSIDE also counts from the gap, and sees nothing outside the clause.
_HERE, _OPENING, _EARLIER, _INSIDE = range(4)
_OUTSIDE = -1
_MOST_ATOMS = 4
_LOOKAHEAD = 3
_LENGTH_BUCKETS = np.array([1, 2, 3, 4, 6, 8, 11, 15, 20, 30])

Template = list[tuple[int, int, int]]


def _at(anchor: int, attribute: int, *offsets: int) -> Template:
    return [(anchor, attribute, offset) for offset in offsets]


def _compiled(templates: Sequence[Template], bags: Sequence[Sequence[Template]] = ()) -> Ints:
    """A row for each template: its number, its size, its atoms. Those of a bag share a number."""
    groups = [*([template] for template in templates), *bags]
    rows = [
        [number, len(atoms), *np.ravel(atoms), *[0] * 3 * (_MOST_ATOMS - len(atoms))]
        for number, group in enumerate(groups)
        for atoms in group
    ]
    return frozen(np.array(rows, np.int32))


_NEARBY = [
    *(_at(_HERE, _WORD, offset) for offset in (-1, 0, 1, 2)),
    *(_at(_HERE, _WORD, offset, offset + 1) for offset in (-1, 0, 1)),
    *(_at(_HERE, _WORD, offset, offset + 1, offset + 2) for offset in (-2, 1)),
    *(_at(_HERE, _CLASS, offset, offset + 1) for offset in (-1, 0, 1)),
    *(_at(_HERE, _CLASS, offset, offset + 1, offset + 2) for offset in (-2, -1, 0, 1)),
    _at(_HERE, _WORD, 0) + _at(_HERE, _CLASS, 1),
    _at(_HERE, _CLASS, 0) + _at(_HERE, _WORD, 1),
    _at(_HERE, _PAUSE, 0),
    _at(_HERE, _PAUSE, 0) + _at(_HERE, _MARK, 0),
    _at(_HERE, _PAUSE, -1),
    _at(_HERE, _PAUSE, 1),
    _at(_HERE, _LENGTH, 0),
    _at(_OPENING, _WORD, 0),
    _at(_OPENING, _WORD, 0, 1),
    _at(_OPENING, _WORD, 0) + _at(_HERE, _CLASS, 1),
]
POSITION_TEMPLATES = _compiled(_NEARBY)
MARK_TEMPLATES = _compiled(
    [
        *_NEARBY,
        _at(_OPENING, _WORD, 0, 1, 2),
        _at(_OPENING, _CLASS, 0, 1),
        _at(_OPENING, _CLASS, 0, 1, 2),
        _at(_OPENING, _WORD, 1, 2),
        _at(_OPENING, _WORD, 0) + _at(_HERE, _WORD, 0),
        _at(_EARLIER, _WORD, 0, 1),
    ],
    bags=[
        [_at(_INSIDE, _WORD, -back) for back in range(12)],
        [_at(_INSIDE, _WORD, -back - 1, -back) for back in range(12)],
    ],
)


class Gaps(NamedTuple):
    """The gaps of some lines, one after each word."""

    attributes: Ints
    offsets: Longs
    likely: Flags
    """Where the language model alone would put a mark."""

    @staticmethod
    def of(lines: Ragged, classes: Ints, odds: Floats) -> "Gaps":
        pause = np.logaddexp.reduce(odds, axis=1)
        columns = (lines.values, classes[lines.values], pause.clip(-12, 8) + 12, odds.argmax(1))
        return Gaps(frozen(np.array(columns, np.int32)), lines.offsets, pause > 0)

    def features(self, templates: Ints, ends: Flags, chosen: Longs, size: int) -> Ints:
        """A row of numbers below `size` for each chosen gap, given where clauses end."""
        features = np.empty((len(chosen), len(templates)), np.int32)
        lengths = _LENGTH_BUCKETS
        _hash(self.attributes, self.offsets, ends, templates, chosen, lengths, size, features)
        return features


@kernel
def mark_odds(model: NgramModel, lines: Ragged, marks: Ints) -> Floats:
    """The log-odds of each mark against none, in each gap. Likely marks join the context."""
    words, offsets = lines
    odds = np.empty((len(words), len(marks)), np.float32)
    for line in range(len(offsets) - 1):
        state, end = SENTENCE_START, offsets[line + 1]
        for gap in range(offsets[line], end):
            before = state = advance(model, state, words[gap])[1]
            plain = best = 0.0
            for mark in range(-1, len(marks)):
                score, marked = advance(model, before, marks[mark]) if mark >= 0 else (0.0, before)
                ahead = marked
                for place in range(gap + 1, min(gap + _LOOKAHEAD, end) + 1):
                    logprob, ahead = advance(model, ahead, words[place] if place < end else END)
                    score += logprob
                if mark < 0:
                    plain = best = score
                    continue
                odds[gap, mark] = score - plain
                if score > best:
                    best, state = score, marked
    return odds


@kernel
def _hash(
    attributes: Ints,
    offsets: Longs,
    ends: Flags,
    templates: Ints,
    chosen: Longs,
    buckets: Longs,
    size: int,
    features: Ints,
) -> None:
    row = 0
    for line in range(len(offsets) - 1):
        first, last = offsets[line], offsets[line + 1]
        opening, earlier = first, first - _MOST_ATOMS
        for gap in range(first, last):
            if row < len(chosen) and chosen[row] == gap:
                length = 0
                while length < len(buckets) and buckets[length] <= gap - opening:
                    length += 1
                for column, template in enumerate(templates):
                    digest = extend_hash(0, template[0])
                    for atom in range(2, 2 + 3 * template[1], 3):
                        anchor, attribute = template[atom], template[atom + 1]
                        at = (
                            opening
                            if anchor == _OPENING
                            else earlier
                            if anchor == _EARLIER
                            else gap
                        )
                        at += template[atom + 2]
                        value = length if attribute == _LENGTH else _OUTSIDE
                        floor = opening if anchor == _INSIDE else first
                        if attribute != _LENGTH and floor <= at < last:
                            value = attributes[attribute, at]
                        digest = extend_hash(digest, value)
                    features[row, column] = digest % size
                row += 1
            if ends[gap]:
                opening, earlier = gap + 1, opening
