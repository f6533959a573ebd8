"""A recogniser's word lattice, in the one form that every later step reads."""

import math
import re
from collections.abc import Mapping, Sequence
from heapq import nlargest
from operator import add

from msgspec import Struct

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.errors import InputError
from motet_shared.lattice import MAX_ARCS, MAX_NODES

MAX_SCORE_NAMES = 10
MAX_WORD_CHARACTERS = 200
MAX_PATH_CHARACTERS = 100_000
MAX_BRANCHES = 20
"""A node keeps only the arcs that begin its best paths, so that work is linear in the nodes."""
_LARGEST_SCORE = 1e6
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff]"
_IDLE_SPACE = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")

GivenArc = tuple[str, Mapping[str, float], int]
"""A word or, for none, an empty string; its log-scores by name; and how many nodes on it ends."""
_Branches = dict[tuple[str, int], tuple[float, ...]]
"""The scores of a node's arcs, by their word and their end."""


class WordLattice(Struct, frozen=True):
    """Arcs in the order of their starts. Each has a word, and is on a path from node 0 to the last.

    Without arcs, it stands for silence.
    """

    words: tuple[str, ...] = ()
    starts: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()
    scores: tuple[tuple[float, ...], ...] = ()
    """For each arc, a log-score for each of `names`."""
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, nodes: Sequence[Sequence[GivenArc]]) -> "WordLattice":
        """From the arcs that leave each node but the last. A missing score is 0."""
        names = _checked_names(nodes)
        branches = _without_empty_arcs(nodes, names)
        reached = {0}
        for node, own in enumerate(branches):
            reached.update(end for _, end in own if node in reached)
        numbers = {node: number for number, node in enumerate(sorted(reached))}
        arcs = [
            (word, numbers[node], numbers[end], scores)
            for node in numbers
            for (word, end), scores in branches[node].items()
        ]
        if not arcs:
            return cls()
        words, starts, ends, scores = zip(*arcs, strict=True)
        lattice = cls(words, starts, ends, scores, names)
        if lattice.longest_path() > MAX_PATH_CHARACTERS:
            raise InputError(
                f"a path of the lattice has over {MAX_PATH_CHARACTERS:,} characters: "
                "cut the audio into utterances"
            )
        return lattice

    def longest_path(self) -> int:
        """In characters, with a space after each word."""
        lengths = {0: 0}
        for word, start, end in zip(self.words, self.starts, self.ends, strict=True):
            lengths[end] = max(lengths.get(end, 0), lengths[start] + len(word) + 1)
        return max(lengths.values())

    def best_paths(self, count: int) -> list[tuple[list[str], float]]:
        """The likeliest strings of words, each scored over all its paths."""
        # A string is numbered by its first word and the number of the rest.
        numbers: dict[tuple[str, int], int] = {("", 0): 0}
        endings: dict[int, dict[int, float]] = {max(self.ends, default=0): {0: 0.0}}
        found: dict[tuple[str, int], float] = {}
        for arc in reversed(range(len(self.words))):
            word, score = self.words[arc], sum(self.scores[arc])
            for ending, rest in endings[self.ends[arc]].items():
                key, total = (word, ending), score + rest
                found[key] = log_sum(found[key], total) if key in found else total
            if arc == 0 or self.starts[arc - 1] != self.starts[arc]:
                stop_if_cancelled()
                best = nlargest(count, found, key=found.__getitem__)
                own = {numbers.setdefault(key, len(numbers)): found[key] for key in best}
                endings[self.starts[arc]], found = own, {}
        strings, paths = [*numbers], []
        for number, score in endings[0].items():
            words, rest_number = [], number
            while rest_number:
                word, rest_number = strings[rest_number]
                words.append(word)
            paths.append((words, score))
        return paths


def joined_words(words: Sequence[str]) -> str:
    """A path as text. Chinese and Japanese words need no space between them."""
    return _IDLE_SPACE.sub("", " ".join(words))


def check_size(nodes: int, arcs: int) -> None:
    if nodes > MAX_NODES or arcs > MAX_ARCS:
        raise InputError(
            f"the lattice has over {MAX_NODES:,} nodes or {MAX_ARCS:,} arcs: "
            "prune it, or cut the audio into utterances"
        )


def _checked_names(nodes: Sequence[Sequence[GivenArc]]) -> tuple[str, ...]:
    check_size(len(nodes), sum(map(len, nodes)))
    names: dict[str, float] = {}
    for node, arcs in enumerate(nodes):
        for word, scores, distance in arcs:
            names |= scores
            if not 0 < distance <= len(nodes) - node:
                problem = "does not end at a later node: count how many nodes on it ends"
            elif not all(abs(score) <= _LARGEST_SCORE for score in scores.values()):
                problem = f"has a score beyond ±{_LARGEST_SCORE:,.0f}: give finite log-scores"
            elif len(names) > MAX_SCORE_NAMES:
                problem = f"makes over {MAX_SCORE_NAMES} kinds of score: add some together"
            elif len(word) > MAX_WORD_CHARACTERS:
                problem = f"has over {MAX_WORD_CHARACTERS} characters: give each word an arc"
            else:
                continue
            raise InputError(f"an arc from node {node} of the lattice {problem}")
    return tuple(names)


def _without_empty_arcs(
    nodes: Sequence[Sequence[GivenArc]], names: Sequence[str]
) -> list[_Branches]:
    """Each node's arcs that lead to the last. Of nodes that have the same, only one is led to.

    A path of no words cannot be kept. If it is the best, no path is.
    """
    last = len(nodes)
    branches: list[_Branches] = [{} for _ in range(last + 1)]
    silences = {last: (0.0,) * len(names)}  # the scores of going on without a word
    best = {last: 0.0}  # and of the best path with words
    first_alike: dict[object, int] = {}
    same: dict[int, int] = {}
    for node in reversed(range(last)):
        stop_if_cancelled()
        offers: _Branches = {}
        for word, named, distance in nodes[node]:
            scores, end = tuple(named.get(name, 0.0) for name in names), node + distance
            found = [((word, same[end]), scores)] if word and end in same else []
            if not word:
                found += [(key, _plus(scores, more)) for key, more in branches[end].items()]
            if end in silences:
                found.append(((word, last), _plus(scores, silences[end])))
            for key, total in found:
                offers[key] = _either(offers[key], total) if key in offers else total
        if ("", last) in offers:
            silences[node] = offers.pop(("", last))
        if worths := {key: sum(scores) + best[key[1]] for key, scores in offers.items()}:
            kept = nlargest(MAX_BRANCHES, worths, key=worths.__getitem__)
            branches[node], best[node] = {key: offers[key] for key in kept}, worths[kept[0]]
            same[node] = first_alike.setdefault(frozenset(branches[node].items()), node)
    if 0 not in best and 0 not in silences:
        raise InputError("no path of the lattice reaches its last node: check the distances")
    if 0 in silences and sum(silences[0]) >= best.get(0, -math.inf):
        branches[0] = {}
    return branches


def _plus(first: Sequence[float], second: Sequence[float]) -> tuple[float, ...]:
    return tuple(map(add, first, second))


def _either(first: Sequence[float], second: Sequence[float]) -> tuple[float, ...]:
    """The scores of the better of two arcs, raised to the probability of both."""
    better = max(first, second, key=sum)
    gain = log_sum(sum(first), sum(second)) - sum(better)
    return tuple(score + gain / len(better) for score in better)


def log_sum(first: float, second: float) -> float:
    return max(first, second) + math.log1p(math.exp(-abs(first - second)))
