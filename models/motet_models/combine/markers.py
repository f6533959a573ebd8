"""The markers that a combination has to keep."""

import numpy as np

from motet_models.arrays.types import Flags
from motet_shared.nbest import NBest
from motet_shared.symbols import marked_position


def shared_markers(nbest: NBest) -> Flags:
    """Which words are markers that every hypothesis holds.

    A system that translated an unknown word lacks the marker of the name that was guessed for it.
    That marker competes like any word.
    """
    is_marker = np.array([marked_position(word) is not None for word in nbest.words], np.bool_)
    if is_marker.any():
        is_marker &= np.bincount(nbest.tokens, minlength=len(is_marker)) >= len(nbest)
    return is_marker
