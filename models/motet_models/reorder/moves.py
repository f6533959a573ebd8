"""Moves, which swap two neighbouring runs of source words, and the alignment's verdict on them."""

from dataclasses import dataclass

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Doubles, Flags, Ints, Longs

MAX_WIDTH = 14
_SHAPES = np.array(
    [(left, width) for width in range(2, MAX_WIDTH + 1) for left in range(1, width)], np.int64
)
"""The left run's width and the whole width of each kind of move, narrowest first."""


@dataclass(frozen=True)
class Moves:
    """Each puts `middle:end` before `start:middle`. Positions count through the whole text."""

    starts: Longs
    middles: Longs
    ends: Longs
    sentences: Longs

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Flags | Longs) -> "Moves":
        return Moves(self.starts[rows], self.middles[rows], self.ends[rows], self.sentences[rows])

    def edges(self, text: Ragged, values: Ints) -> list[Ints]:
        """The value before each move, at both ends of each run, and after it. Outside, -1."""
        padded = np.append(values, -1).astype(np.int32)
        before = np.where(self.starts > text.offsets[self.sentences], self.starts - 1, -1)
        after = np.where(self.ends < text.offsets[self.sentences + 1], self.ends, -1)
        places = before, self.starts, self.middles - 1, self.middles, self.ends - 1, after
        return [padded[each] for each in places]


def is_punctuation(token: str) -> bool:
    return not any(map(str.isalnum, token))


def moves_within_clauses(text: Ragged, is_border: Flags) -> Moves:
    """Every move that holds no token at which a clause ends."""
    positions, owners = np.arange(len(text.values)), text.owners
    limits = np.where(is_border, positions, text.offsets[1:][owners])
    room = np.minimum(np.minimum.accumulate(limits[::-1])[::-1] - positions, MAX_WIDTH)
    counts = room * (room - 1) // 2
    starts = positions.repeat(counts)
    lefts, widths = _SHAPES[np.arange(len(starts)) - offsets_of(counts)[starts]].T
    return Moves(starts, starts + lefts, starts + widths, owners[starts])


def target_places(corpus: AlignedCorpus) -> Doubles:
    """The mean position in the whole target text of each source token's links, or NaN."""
    tokens, targets = corpus.link_ends()
    counts = np.bincount(tokens, minlength=len(corpus.source.values))
    sums = np.bincount(tokens, targets, len(counts))
    return np.asarray(sums / np.where(counts > 0, counts, np.nan))


def target_order(corpus: AlignedCorpus) -> Ints:
    """The source's tokens, sorted by where their links lead. An unlinked one follows its left."""
    text, places = corpus.source, target_places(corpus)
    is_anchor = ~np.isnan(places)
    is_anchor[text.offsets[:-1]] = True
    anchors = np.maximum.accumulate(np.where(is_anchor, np.arange(len(places)), 0))
    return np.lexsort((np.nan_to_num(places, nan=-1)[anchors], text.owners)).astype(np.int32)


def are_made(moves: Moves, places: Doubles) -> Flags:
    """Whether the translation has the runs swapped, and neither needs a neighbour to go with it.

    `places` are `target_places`. Each run is compared with the other's mean, to forgive a bad link.
    """
    is_linked, positions = ~np.isnan(places), np.arange(len(places))
    counts, sums = offsets_of(is_linked), np.append(0, np.nancumsum(places))
    padded = np.append(places, np.nan)

    def mean(starts: Longs, ends: Longs) -> Doubles:
        linked = counts[ends] - counts[starts]
        return np.asarray((sums[ends] - sums[starts]) / np.where(linked > 0, linked, np.nan))

    def extreme(choose: np.ufunc, starts: Longs, ends: Longs) -> Doubles:
        found = padded[starts]
        for step in range(1, MAX_WIDTH):
            found = choose(found, padded[np.minimum(starts + step, ends - 1)])
        return found

    left, right = mean(moves.starts, moves.middles), mean(moves.middles, moves.ends)
    made: Flags = right < left
    some, left, right = moves[made], left[made], right[made]
    lowest = extreme(np.fmin, some.starts, some.middles)
    highest = extreme(np.fmax, some.middles, some.ends)
    # Another sentence's places lie on the proper side.
    before = np.append(-1, np.maximum.accumulate(np.where(is_linked, positions, -1)))
    linked_or_end = np.append(np.where(is_linked, positions, len(places)), len(places))
    after = np.minimum.accumulate(linked_or_end[::-1])[::-1]
    is_part = (padded[before[some.starts]] > highest) | (padded[after[some.ends]] < lowest)
    made[made] = (right < lowest) & (highest < left) & ~is_part
    return made
