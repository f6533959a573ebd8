"""N-best lists in Moses's format. Formatting them in Python would take longer than search does."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged, offsets_of, span_of
from motet_models.arrays.types import Floats, Longs
from motet_models.rescore.batch import NBestBatch
from motet_shared.nbest import UNLINKED, NBest

Bytes = NDArray[np.uint8]

_DECIMALS = 4
_NUMBER_ROOM = 24
_SEPARATOR, _FIRST_LABEL = 0, 1
_SPACE, _MINUS, _POINT, _ZERO, _NEWLINE = map(ord, " -.0\n")


class _Lists(NamedTuple):
    letters: Bytes
    pieces: Longs
    """Where in `letters` lie the separator, each feature's label, and then the words."""
    hypotheses: Ragged
    """Each token is an index into `pieces`."""
    links: NDArray[np.int16]
    features: Floats
    scores: Floats
    lines: Longs
    """The number of each hypothesis's sentence."""


def entries(
    first_line: int, lists: Sequence[NBest], spell: Callable[[str], bytes], alignments: bool
) -> bytes:
    """The entries for consecutive input lines, whose lists have the same features."""
    fixed = [b" |||", *(f" {name}= ".encode() for name in lists[0].names)]
    pieces = [*fixed, *map(spell, chain.from_iterable(one.words for one in lists))]
    sizes = np.fromiter(map(len, pieces), np.int64)
    starts = len(fixed) + offsets_of([len(one.words) for one in lists])[:-1].astype(np.int32)
    batch = NBestBatch(lists)
    tokens = batch.hypotheses.values + starts[batch.owners].repeat(batch.lengths)
    packed = _Lists(
        np.frombuffer(b"".join(pieces), np.uint8),
        offsets_of(sizes),
        Ragged(tokens, batch.hypotheses.offsets),
        np.concatenate([one.links for one in lists]),
        np.concatenate([one.features for one in lists]),
        np.concatenate([one.scores for one in lists]),
        first_line + batch.owners,
    )
    row_room = sum(map(len, fixed)) + _NUMBER_ROOM * (len(fixed) + 2)
    out = np.empty(len(batch.owners) * row_room + (sizes[tokens] + _NUMBER_ROOM).sum(), np.uint8)
    return out[: _write(packed, alignments, out)].tobytes()


@kernel
def _write(lists: _Lists, alignments: bool, out: Bytes) -> int:
    """Writes the entries. Like the routines below, it returns the end of the text."""
    at = 0
    for row in range(len(lists.scores)):
        start, end = span_of(lists.hypotheses, row)
        at = _piece(lists, _SEPARATOR, out, _number(lists.lines[row], out, at))
        for token in lists.hypotheses.values[start:end]:
            at = _piece(lists, token, out, _letter(_SPACE, out, at))
        at = _piece(lists, _SEPARATOR, out, _letter(_SPACE, out, at) if start == end else at)
        for feature in range(lists.features.shape[1]):
            at = _piece(lists, _FIRST_LABEL + feature, out, at)
            at = _number(lists.features[row, feature], out, at)
        at = _letter(_SPACE, out, _piece(lists, _SEPARATOR, out, at))
        at = _number(lists.scores[row], out, at)
        if alignments:
            at = _piece(lists, _SEPARATOR, out, at)
            for place in range(start, end):
                if lists.links[place] != UNLINKED:
                    at = _number(lists.links[place], out, _letter(_SPACE, out, at))
                    at = _number(place - start, out, _letter(_MINUS, out, at))
        at = _letter(_NEWLINE, out, at)
    return at


@inline
def _letter(letter: int, out: Bytes, at: int) -> int:
    out[at] = letter
    return at + 1


@inline
def _piece(lists: _Lists, piece: int, out: Bytes, at: int) -> int:
    for index in range(lists.pieces[piece], lists.pieces[piece + 1]):
        at = _letter(lists.letters[index], out, at)
    return at


@routine
def _number(value: float, out: Bytes, at: int) -> int:
    """Writes a number without trailing zeros."""
    digits, decimals = round(min(abs(float(value)), 1e14) * 10**_DECIMALS), _DECIMALS
    if value < 0 and digits:
        at = _letter(_MINUS, out, at)
    while decimals and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    count, rest = 0, digits
    while rest or count <= decimals:
        count, rest = count + 1, rest // 10
    end = at + count + (decimals > 0)
    for place in range(end - 1, at - 1, -1):
        if decimals and place == end - 1 - decimals:
            out[place] = _POINT
        else:
            out[place], digits = _ZERO + digits % 10, digits // 10
    return end
