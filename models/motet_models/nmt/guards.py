"""Recognises how a neural model fails outright: by loops, early stops, invention and copying."""

import re
from collections.abc import Sequence
from math import ceil

from motet_shared.text.spans import MASK

_SHORTEST, _LONGEST = 0.35, 2.5
"""The bounds of a translation's length, as multiples of the usual length."""
_SLACK = 6
"""In subwords. The lengths of short sentences vary more."""
_COPIED_WORDS, _COPIED_SHARE = 4, 0.75
_LOWER_CASE_WORD = re.compile(r"▁[a-z]{2,}")
_LOOP = re.compile(r"( (?:\S+ ){0,7}?\S+)\1\1(?= )")
"""Up to eight subwords, three times in a row."""


def length_bounds(source_subwords: int, ratio: float) -> range:
    """The lengths that a translation can have, in subwords."""
    usual = source_subwords * ratio
    return range(max(1, int(_SHORTEST * (usual - _SLACK / 2))), ceil(_LONGEST * usual) + _SLACK)


def is_plausible(source: Sequence[str], target: Sequence[str], ratio: float) -> bool:
    """Takes subwords. A translation may repeat itself if its source does."""
    text = "".join(target)
    return (
        len(target) in length_bounds(len(source), ratio)
        and bool(text.strip("▁"))
        and (MASK not in text or all(each in source for each in target if MASK in each))
        and not _is_copy(source, target)
        and (not _is_looping(target) or _is_looping(source))
    )


def _is_copy(source: Sequence[str], target: Sequence[str]) -> bool:
    """Whether it is still in the source language. Names and loan words alone are not enough."""
    shared = [each for each in set(source).intersection(target) if _LOWER_CASE_WORD.fullmatch(each)]
    if len(shared) < _COPIED_WORDS:
        return False
    return len(shared) > _COPIED_SHARE * len({*filter(_LOWER_CASE_WORD.fullmatch, target)})


def _is_looping(subwords: Sequence[str]) -> bool:
    if len(subwords) - len(set(subwords)) < 2:
        return False
    words = filter(str.isalnum, (each.strip("▁").lower() for each in subwords))
    return bool(_LOOP.search(f" {' '.join(words)} "))
