"""Exact matches with another name, where the name is an ordinary word and not a span."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.memories.exact import find_wording
from motet_gateway.memories.pairs import Pair, PairAnalyser
from motet_shared.languages.base import Language

_MOST_TOKENS = 2
_LEAST_CONTEXT = 2


class NameChange(NamedTuple):
    pair: Pair
    old: str
    new: str


def differing_words(own: Sequence[str], other: Sequence[str]) -> tuple[slice, slice] | None:
    """The one short run of words in which two sentences differ, in each of them."""
    if abs(len(own) - len(other)) >= _MOST_TOKENS:
        return None
    before = _shared_start(own, other)
    after = _shared_start(own[before:][::-1], other[before:][::-1])
    runs = slice(before, len(own) - after), slice(before, len(other) - after)
    is_short = all(0 < run.stop - run.start <= _MOST_TOKENS for run in runs)
    return runs if is_short and before + after >= _LEAST_CONTEXT else None


def _shared_start(own: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, own, other)))


def name_change(
    side: Language, pair: Pair, old: str, new: str, is_first: bool
) -> NameChange | None:
    """The change, if both are names. In a spaced language only an inner capital shows that."""
    found = [*find_wording(old).finditer(side.unify(pair.source))]
    if len(found) != 1 or not all(each.replace(" ", "").isalpha() for each in (old, new)):
        return None
    names = found[0][0], new
    if side.spaced:
        are_names = not is_first and all(len(each) > 1 and each.istitle() for each in names)
    else:
        are_names = all(side.romanise(each) and side.is_name(each) for each in names)
    return NameChange(pair, *names) if are_names else None


def renamed(sides: PairAnalyser, change: NameChange, translations: Sequence[str]) -> Pair | None:
    """The pair with the new name, given the model's translation of each name.

    If the pair copies its name, so does the result.
    """
    pair, old, new = change
    old_translation, new_translation = (each.strip(".。 ") for each in translations)
    wordings = [(old, new), (old_translation, new_translation)]
    if spelt := sides.source.romanise(old):
        wordings.append((" ".join(spelt), new_translation))  # which finds it with any spacing
    for before, after in wordings:
        if before and after and len(found := [*find_wording(before).finditer(pair.target)]) == 1:
            source = find_wording(old).sub(lambda _: new, sides.source.unify(pair.source))
            target = pair.target[: found[0].start()] + after + pair.target[found[0].end() :]
            return replace(pair, source=source, target=target)
    return None
