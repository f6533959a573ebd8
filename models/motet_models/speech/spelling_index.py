"""The words that repair may propose, indexed by their spelling and by what they follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Records, frozen, record_type
from motet_models.lm.model import NgramModel

NO_WORD = -1
_FOLLOWERS = 24
_NODE = record_type(
    grapheme=np.int32,
    depth=np.int32,
    word=np.int32,  # NO_WORD but at a leaf
    skip=np.int32,  # the first node past its subtree
    surprise=np.float32,  # that of the commonest word in its subtree
)


class SpellingIndex(NamedTuple):
    spellings: Ragged
    """The graphemes of each word. One that is never proposed has none."""
    trie: Records
    """Its nodes in preorder."""
    followers: Ragged
    """For each state of the language model, the likeliest states that extend it by a word."""


def index_spellings(model: NgramModel, spellings: Sequence[Sequence[int]]) -> SpellingIndex:
    surprises = (-model.states["logprob"][1 : len(spellings) + 1]).tolist()
    entries = [(bytes(each), word, surprises[word]) for word, each in enumerate(spellings) if each]
    return frozen(SpellingIndex(Ragged.of(spellings), _trie(sorted(entries)), _followers(model)))


def _trie(entries: Sequence[tuple[bytes, int, float]]) -> Records:
    """Words that are spelt alike have a leaf each."""
    nodes: list[tuple[int, int, int, int, float]] = []
    surprises: list[float] = []
    skips: dict[int, int] = {}
    path: list[int] = []
    previous = b""
    for spelling, word, surprise in entries:
        shared = min(Prefix.similarity(previous, spelling), len(spelling) - 1)
        while len(path) > shared:
            skips[path.pop()] = len(nodes)
        for node in path:
            surprises[node] = min(surprises[node], surprise)
        for depth, grapheme in enumerate(spelling[shared:], shared + 1):
            path.append(len(nodes))
            nodes.append((grapheme, depth, word if depth == len(spelling) else NO_WORD, 0, 0))
            surprises.append(surprise)
        previous = spelling
    trie = np.array(nodes, _NODE)
    trie["skip"] = [skips.get(node, len(nodes)) for node in range(len(nodes))]
    trie["surprise"] = surprises
    return trie


def _followers(model: NgramModel) -> Ragged:
    longer = np.flatnonzero(model.states["length"] > 1)
    prefixes = model.states["prefix"][longer]
    order = np.lexsort((-model.states["logprob"][longer], prefixes))
    counts = np.bincount(prefixes, minlength=len(model.states))
    ranks = np.arange(len(order)) - offsets_of(counts)[prefixes[order]]
    kept = longer[order[ranks < _FOLLOWERS]].astype(np.int32)
    return Ragged(kept, offsets_of(counts.clip(None, _FOLLOWERS)))
