"""Projects links found on another segmentation of a text onto its own tokens."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from motet_models.align.grid import GridCells
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Longs, frozen
from motet_models.arrays.vocabulary import Vocabulary

_POSITION_BITS = 16


class Resegmentation(NamedTuple):
    """A text in another segmentation, whose pieces have the same characters as its tokens."""

    pieces: Ragged
    firsts: Longs
    """For each piece, the position of the first token that it overlaps."""
    widths: Longs
    """How many tokens it overlaps."""


def resegment(
    sentences: Sequence[Sequence[str]],
    cut: Callable[[Sequence[str]], Sequence[str]],
    spell: Callable[[str], str],
) -> Resegmentation:
    """Resegments with `cut`. Pieces that `spell` writes alike are one word to the aligner."""
    pieces = [cut(tokens) for tokens in sentences]
    token_edges, piece_edges = (
        offsets_of(np.fromiter(map(len, chain.from_iterable(text)), np.int64))
        for text in (sentences, pieces)
    )
    firsts = np.searchsorted(token_edges, piece_edges[:-1], "right") - 1
    ends = np.searchsorted(token_edges, piece_edges[1:], "left")
    written = Vocabulary.counted(pieces)
    spelled = [*map(spell, written.words)]
    ids = np.array(Vocabulary(spelled).ids(spelled), np.int32)
    text = written.encode(pieces)
    origins = offsets_of([*map(len, sentences)])[:-1].repeat(text.lengths)
    return frozen(Resegmentation(text.mapped(ids), firsts - origins, ends - firsts))


def project(links: Ragged, source: Resegmentation, target: Resegmentation) -> Ragged:
    """Links two tokens wherever pieces that overlap them are linked."""
    cells = GridCells.linked(links)
    sources, targets = cells.tokens(source.pieces, target.pieces)
    counts = source.widths[sources] * target.widths[targets]
    link = np.arange(len(counts)).repeat(counts)
    within = np.arange(len(link)) - offsets_of(counts)[link]
    down, across = np.divmod(within, target.widths[targets[link]])
    rows, columns = source.firsts[sources[link]] + down, target.firsts[targets[link]] + across

    keys = np.sort((cells.sentences[link] << _POSITION_BITS | rows) << _POSITION_BITS | columns)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    positions = np.column_stack((keys >> _POSITION_BITS, keys)) & (1 << _POSITION_BITS) - 1
    lengths = 2 * np.bincount(keys >> 2 * _POSITION_BITS, minlength=links.row_count)
    return frozen(Ragged(positions.astype(np.int32).ravel(), offsets_of(lengths)))
