"""The punctuation taggers' features for the boundary after each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import END
from motet_models.lm.model import SENTENCE_START, NgramModel, advance

# A word's attributes. PAUSE is the odds of any mark after it, and MARK the likeliest mark.
_WORD, _CLASS, _PAUSE, _MARK, _LENGTH = range(5)
# Where an offset counts from: the word, the start of its clause, or that of the clause before.
# _INSIDE also counts from the word, but sees nothing outside the clause.
_HERE, _CLAUSE, _PREVIOUS_CLAUSE, _INSIDE = range(4)
_OUTSIDE = -1
_MAX_ATOMS = 4
_LOOKAHEAD = 3
_LENGTH_BUCKETS = np.array([1, 2, 3, 4, 6, 8, 11, 15, 20, 30])

Template = list[tuple[int, int, int]]


def _at(anchor: int, attribute: int, *offsets: int) -> Template:
    return [(anchor, attribute, offset) for offset in offsets]


def _packed(templates: Sequence[Template], bags: Sequence[Sequence[Template]] = ()) -> Ints:
    """Packs each template as a row: id, size and atoms. The templates of a bag share an id."""
    groups = [*([template] for template in templates), *bags]
    rows = [
        [number, len(atoms), *np.ravel(atoms), *[0] * 3 * (_MAX_ATOMS - len(atoms))]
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
    _at(_CLAUSE, _WORD, 0),
    _at(_CLAUSE, _WORD, 0, 1),
    _at(_CLAUSE, _WORD, 0) + _at(_HERE, _CLASS, 1),
]
_POSITION_TEMPLATES = _packed(_NEARBY)
_MARK_TEMPLATES = _packed(
    [
        *_NEARBY,
        _at(_CLAUSE, _WORD, 0, 1, 2),
        _at(_CLAUSE, _CLASS, 0, 1),
        _at(_CLAUSE, _CLASS, 0, 1, 2),
        _at(_CLAUSE, _WORD, 1, 2),
        _at(_CLAUSE, _WORD, 0) + _at(_HERE, _WORD, 0),
        _at(_PREVIOUS_CLAUSE, _WORD, 0, 1),
    ],
    bags=[
        [_at(_INSIDE, _WORD, -back) for back in range(12)],
        [_at(_INSIDE, _WORD, -back - 1, -back) for back in range(12)],
    ],
)


class Boundaries(NamedTuple):
    """The boundaries in some lines, one after each word."""

    attributes: Ints
    offsets: Longs
    likely: Flags
    """Where the language model alone would put a mark."""

    @staticmethod
    def of(lines: Ragged, classes: Ints, odds: Floats) -> "Boundaries":
        pause = np.logaddexp.reduce(odds, axis=1)
        columns = (lines.values, classes[lines.values], pause.clip(-12, 8) + 12, odds.argmax(1))
        return Boundaries(frozen(np.array(columns, np.int32)), lines.offsets, pause > 0)

    def position_features(self, size: int) -> Ints:
        """A row of feature ids below `size` for every boundary."""
        every = np.arange(len(self.likely))
        return _hash_features(self, _POSITION_TEMPLATES, self.likely, every, size)

    def mark_features(self, ends: Flags, size: int) -> Ints:
        """The same, with features of the whole clause, for the boundaries where a clause `ends`."""
        return _hash_features(self, _MARK_TEMPLATES, ends, np.flatnonzero(ends), size)


@kernel
def mark_odds(model: NgramModel, lines: Ragged, marks: Ints) -> Floats:
    """Each mark's log-odds against none, at each boundary. Likely marks join the context."""
    words, offsets = lines
    odds = np.empty((len(words), len(marks)), np.float32)
    for line in range(len(offsets) - 1):
        state, end = SENTENCE_START, offsets[line + 1]
        for position in range(offsets[line], end):
            before = state = advance(model, state, words[position])[1]
            plain = best = 0.0
            for mark in range(-1, len(marks)):
                score, marked = advance(model, before, marks[mark]) if mark >= 0 else (0.0, before)
                ahead = marked
                for place in range(position + 1, min(position + _LOOKAHEAD, end) + 1):
                    logprob, ahead = advance(model, ahead, words[place] if place < end else END)
                    score += logprob
                if mark < 0:
                    plain = best = score
                    continue
                odds[position, mark] = score - plain
                if score > best:
                    best, state = score, marked
    return odds


@kernel
def _hash_features(
    text: Boundaries, templates: Ints, ends: Flags, chosen: Longs, size: int
) -> Ints:
    attributes, offsets, _ = text
    features = np.empty((len(chosen), len(templates)), np.int32)
    row = 0
    for line in range(len(offsets) - 1):
        first, last = offsets[line], offsets[line + 1]
        clause, previous = first, first - _MAX_ATOMS
        for position in range(first, last):
            if row < len(chosen) and chosen[row] == position:
                length = np.searchsorted(_LENGTH_BUCKETS, position - clause, side="right")
                for column, template in enumerate(templates):
                    digest = extend_hash(0, template[0])
                    for atom in range(2, 2 + 3 * template[1], 3):
                        anchor, attribute = template[atom], template[atom + 1]
                        at = (position, clause, previous, position)[anchor] + template[atom + 2]
                        value = length if attribute == _LENGTH else _OUTSIDE
                        floor = clause if anchor == _INSIDE else first
                        if attribute != _LENGTH and floor <= at < last:
                            value = attributes[attribute, at]
                        digest = extend_hash(digest, value)
                    features[row, column] = digest % size
                row += 1
            if ends[position]:
                clause, previous = position + 1, clause
    return features
