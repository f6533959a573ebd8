"""Turns a recogniser's words into the arcs that a decoder reads: the model's own tokens."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from motet_models.arrays.vocabulary import Vocabulary
from motet_shared.languages.base import Language
from motet_shared.lattice import MAX_ARCS, MAX_NODES
from motet_shared.symbols import placeholder
from motet_shared.word_lattice import WordLattice

_NUMBER = placeholder("number")
_LONGEST_JOINED = 8
_JOINS_FROM_A_NODE = 32


@dataclass(frozen=True, slots=True)
class TokenArc:
    token: str
    start: int
    end: int
    origins: tuple[int, ...]
    """The recogniser's arcs that begin within it."""


class ArcTokenizer:
    def __init__(self, language: Language, vocabulary: Vocabulary) -> None:
        self._language, self._vocabulary = language, vocabulary

    def arcs(self, lattice: WordLattice) -> list[TokenArc]:
        """Where words are not spaced, there is an arc for each known word along any path."""
        pieces = [*map(self._pieces, lattice.words)]
        added = sum(len(each) - 1 for each in pieces)
        if lattice.ends[-1] + added > MAX_NODES or len(pieces) + added > MAX_ARCS:
            pieces = [["".join(word.lower().split())] for word in lattice.words]
        arcs = _chained(lattice, pieces)
        return arcs if self._language.spaced else (arcs + self._joined(arcs))[:MAX_ARCS]

    def _pieces(self, word: str) -> list[str]:
        plain = "".join(self._language.unify(word).lower().split()) or word
        if plain[0].isdigit():
            return [_NUMBER]
        if plain[0] in "<[" or (self._language.spaced and word.isalpha()):
            return [plain]
        if self._language.spaced or word.isascii():
            return [token.lower() for _, token in self._language.source_tokens(word)] or [plain]
        return [*plain]

    def _joined(self, arcs: list[TokenArc]) -> list[TokenArc]:
        leaving: dict[int, list[TokenArc]] = defaultdict(list)
        for arc in arcs:
            leaving[arc.start].append(arc)
        joined: list[TokenArc] = []
        for start, first in [*leaving.items()]:
            grown = first
            while grown := [
                TokenArc(token, start, arc.end, before.origins + arc.origins)
                for before in grown[:_JOINS_FROM_A_NODE]
                for arc in leaving[before.end]
                if (token := before.token + arc.token) in self._prefixes
            ]:
                joined += [arc for arc in grown if arc.token in self._vocabulary]
        return joined

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        words = [word for word in self._vocabulary.words if len(word) <= _LONGEST_JOINED]
        return frozenset(word[:end] for word in words for end in range(2, len(word) + 1))


def _chained(lattice: WordLattice, pieces: list[list[str]]) -> list[TokenArc]:
    """A chain of arcs for each word. Its inner nodes come straight after its start."""
    added = [0] * (lattice.ends[-1] + 1)
    for start, own in zip(lattice.starts, pieces, strict=True):
        added[start] += len(own) - 1
    numbers = [0]
    for count in added:
        numbers.append(numbers[-1] + 1 + count)
    arcs, free = [], [number + 1 for number in numbers]
    for index, (start, end, own) in enumerate(
        zip(lattice.starts, lattice.ends, pieces, strict=True)
    ):
        nodes = [numbers[start], *range(free[start], free[start] + len(own) - 1), numbers[end]]
        free[start] += len(own) - 1
        arcs += [
            TokenArc(token, nodes[at], nodes[at + 1], () if at else (index,))
            for at, token in enumerate(own)
        ]
    return arcs
