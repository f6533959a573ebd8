"""Reads a lattice in PLF, the format of Moses and cdec, or a confusion network in JSON."""

import math
import re
from collections.abc import Mapping, Sequence
from numbers import Real

import msgspec

from motet_shared.errors import InputError
from motet_shared.word_lattice import GivenArc, WordLattice, check_size

MAX_LATTICE_CHARACTERS = 1 << 20
SCORE_NAME = "lattice"
"""The name of an arc's score, if it has only one."""

ConfusionNetwork = Sequence[Mapping[str, float]]
"""For each slot, the probability of each word. The empty string is no word."""

_NETWORK_REMEDY = 'give the probabilities of each slot, as in [{"a": 0.9, "": 0.1}]'
_EMPTY_WORDS = frozenset(("*EPS*", "*eps*", "<eps>", "<epsilon>", "!NULL"))
_STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_NAMED = rf"{_STRING}\s*+:\s*+{_NUMBER}"
_COMMA = r"\s*+(?:,\s*+|(?=[)\]}]))"
_SCORES = rf"{_NUMBER}|[(\[]\s*+(?:{_NUMBER}{_COMMA})*+[)\]]|\{{\s*+(?:{_NAMED}{_COMMA})*+\}}"
_ARC = re.compile(
    rf"\(\s*+({_STRING})\s*+,\s*+((?:(?:{_SCORES})\s*+,\s*+(?=[^)]))++)([0-9]{{1,9}}){_COMMA}\){_COMMA}"
)
_SCORE = re.compile(rf"(?:({_STRING})\s*+:\s*+)?({_NUMBER})")
_ESCAPE = re.compile(r"\\(.)")
_OPEN, _CLOSE, _END = map(re.compile, (r"\(\s*+", rf"\){_COMMA}", r"\)\Z"))


def read_lattice(given: str | ConfusionNetwork) -> WordLattice:
    """A text is PLF or, if it opens with a square bracket, a network in JSON. Blank is silence."""
    if not isinstance(given, str):
        return WordLattice.of(_network_nodes(given))
    if len(given) > MAX_LATTICE_CHARACTERS:
        raise InputError(f"the lattice has over {MAX_LATTICE_CHARACTERS:,} characters: prune it")
    text = given.strip().removeprefix("\ufeff")
    if not text.startswith("["):
        return WordLattice.of(_plf_nodes(text or "()"))
    try:
        return read_lattice(msgspec.json.decode(text, type=list[dict[str, float]]))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(
            f"the confusion network cannot be read ({error}): {_NETWORK_REMEDY}"
        ) from None


def _network_nodes(slots: ConfusionNetwork) -> list[list[GivenArc]]:
    if not (isinstance(slots, Sequence) and all(isinstance(each, Mapping) for each in slots)):
        raise InputError(f"a lattice is PLF in a string, or a confusion network: {_NETWORK_REMEDY}")
    check_size(len(slots), sum(map(len, slots)))
    for number, slot in enumerate(slots):
        if not all(isinstance(word, str) and isinstance(slot[word], Real) for word in slot):
            raise InputError(f"slot {number} of the network cannot be read: {_NETWORK_REMEDY}")
        # Recognisers round their posteriors, so one may be a little over 1.
        if not (all(0 <= each <= 1.01 for each in slot.values()) and any(slot.values())):
            raise InputError(
                f"slot {number} of the confusion network needs probabilities from 0 to 1, not all "
                "of them 0: send log-scores as PLF"
            )
    return [
        [(_word(word), {SCORE_NAME: math.log(each)}, 1) for word, each in slot.items() if each]
        for slot in slots
    ]


def _plf_nodes(text: str) -> list[list[GivenArc]]:
    nodes: list[list[GivenArc]] = []
    at, count = _after(_OPEN, text, 0), 0
    while opened := _OPEN.match(text, at):
        nodes.append([])
        at = opened.end()
        while arc := _ARC.match(text, at):
            nodes[-1].append((_word(_unquoted(arc[1])), _scores(arc[2]), int(arc[3])))
            at, count = arc.end(), count + 1
            check_size(len(nodes), count)
        at = _after(_CLOSE, text, at)
        check_size(len(nodes), count)
    _after(_END, text, at)
    return nodes


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    if not (found := pattern.match(text, at)):
        raise InputError(
            f"the lattice is not PLF at character {at + 1:,}: give a tuple of nodes, "
            "each a tuple of (word, score, distance), as in ((('a', -0.1, 1),),)"
        )
    return found.end()


def _scores(text: str) -> dict[str, float]:
    found = _SCORE.findall(text)
    return {
        _unquoted(name) if name else f"{SCORE_NAME}{at or ''}": float(value)
        for at, (name, value) in enumerate(found)
    }


def _unquoted(literal: str) -> str:
    """As in Moses and cdec, a backslash stands for the character after it."""
    return _ESCAPE.sub(r"\1", literal[1:-1])


def _word(word: str) -> str:
    return "" if word in _EMPTY_WORDS else " ".join(word.split())
