"""Translations with their word links: a corpus in training, and hypotheses in rescoring.

A model reads both through the same code, in three variants: as written, mirrored and inverted.
"""

from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, offsets_of, span_of
from motet_models.arrays.types import Ints, Longs, frozen
from motet_shared.nbest import UNLINKED

Variant = Literal["forward", "mirrored", "backward"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)


class LinkedText(NamedTuple):
    given: Ragged
    """The sentences that are translated."""
    owners: Longs
    """For each translation, its row in `given`."""
    words: Ragged
    """A row for each translation."""
    links: Ints
    """For each of its words, a position in the given sentence, or UNLINKED."""

    def mirrored(self) -> "LinkedText":
        """Both sides from right to left."""
        given, words = (Ragged(_reverse_rows(side), side.offsets) for side in self[::2])
        links = _reverse_rows(frozen(Ragged(self.links, words.offsets)))
        lasts = (given.lengths - 1).astype(np.int32)[self.owners].repeat(words.lengths)
        links = np.where(links == UNLINKED, links, lasts - links)
        return frozen(LinkedText(given, self.owners, words, links))

    def inverted(self) -> "LinkedText":
        """The given sentence as a translation. Each word has the first of the links to it."""
        offsets = frozen(offsets_of(self.given.lengths[self.owners]))
        words, links = _invert(self, offsets)
        owners = np.arange(len(self.owners))
        return frozen(LinkedText(self.words, owners, Ragged(words, offsets), links))


class TextVariants:
    """The three variants of some translations, each computed on first use."""

    def __init__(self, forward: LinkedText) -> None:
        self.forward = forward

    @cached_property
    def mirrored(self) -> LinkedText:
        return self.forward.mirrored()

    @cached_property
    def backward(self) -> LinkedText:
        return self.forward.inverted()


@kernel
def _reverse_rows(rows: Ragged) -> Ints:
    values = np.empty(len(rows.values), np.int32)
    for row in range(len(rows.offsets) - 1):
        start, end = span_of(rows, row)
        for place in range(start, end):
            values[place] = rows.values[start + end - 1 - place]
    return values


@kernel
def _invert(text: LinkedText, offsets: Longs) -> tuple[Ints, Ints]:
    words, links = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
    for row, owner in enumerate(text.owners):
        first, last = span_of(text.given, owner)
        for position in range(last - first):
            words[offsets[row] + position] = text.given.values[first + position]
            links[offsets[row] + position] = UNLINKED
        start, end = span_of(text.words, row)
        for place in range(end - 1, start - 1, -1):
            if text.links[place] != UNLINKED:
                links[offsets[row] + text.links[place]] = place - start
    return words, links
