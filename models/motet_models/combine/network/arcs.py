"""The arcs of a sentence's confusion networks, and the features that score a path."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Floats, Ints, Longs, frozen
from motet_models.combine.network.entries import NetworkEntries
from motet_models.combine.network.scorers import EMPTY, ORDER
from motet_shared.nbest import UNLINKED

LM = "lm"
_LEAST_VOTE = 0.02
_KINDS: dict[str, Callable[[str], bool]] = {
    "commas": lambda word: word in ",，、",
    "marks": lambda word: not any(map(str.isalnum, word)),
    "short-words": lambda word: len(word) <= 3 and word.isalpha(),
    "long-words": lambda word: len(word) >= 8,
    "compounds": lambda word: word[0].isalnum() and not word.isalnum(),
    "capitalised": lambda word: word[0].isupper(),
}
"""Kinds of word that systems may all write more or less often than people do."""


def feature_names(systems: Sequence[str]) -> tuple[str, ...]:
    """The arc features, then a block for each n-gram order, then the language model."""

    def votes(kind: str) -> list[str]:
        return [f"{kind}-votes", *(f"{kind}-votes:{system}" for system in systems)]

    names = ["words", "empty-arcs", "log-votes", *votes("word"), *votes("backbone")]
    names += ["backbone-bleu", *_KINDS]
    for order in range(2, ORDER + 1):
        names += [f"{order}-grams-seen", *votes(f"{order}-gram")]
    return (*names, LM)


class Arcs(NamedTuple):
    """Arcs sorted by slot, then by word. The slots of all networks form one sequence."""

    bounds: Longs
    """Network `i` has the slots `bounds[i]:bounds[i + 1]`. The last only carries its features."""
    slots: Longs
    words: Longs
    links: NDArray[np.int16]
    """Each arc's source link, from the best hypothesis that takes the arc."""
    taken: Longs
    """The arc that each hypothesis takes in each slot."""
    votes: Floats
    features: Floats

    def find(self, slots: NDArray[np.integer], words: NDArray[np.integer]) -> Longs:
        return _keys(self.slots, self.words).searchsorted(_keys(slots, words))


def collect_arcs(entries: NetworkEntries, networks: Sequence[Ints]) -> Arcs:
    """The arcs of `networks`. The `i`th has backbone `i`, and gives the slot of each token."""
    nbest, ballots = entries.nbest, entries.ballots
    bounds = offsets_of([slots.max(initial=-1) + 2 for slots in networks])
    rows = np.arange(len(nbest)).repeat(entries.aligned.lengths)
    tokens = np.full((len(nbest), bounds[-1]), -1)
    for first, slots in zip(bounds, networks, strict=False):
        tokens[rows, first + slots] = np.arange(len(rows))
    cells = np.append(nbest.tokens, EMPTY)[tokens]
    _, firsts, taken = np.unique(
        _keys(np.arange(bounds[-1]), cells).ravel(), return_index=True, return_inverse=True
    )
    slots, words = firsts % bounds[-1], cells.ravel()[firsts]
    links = np.append(nbest.links, np.int16(UNLINKED))[tokens.ravel()[firsts]]

    # Words that differ only in case or spacing vote together. Their n-grams tell them apart.
    _, kinds = np.unique(_keys(slots, np.append(entries.forms, EMPTY)[words]), return_inverse=True)
    taken = taken.reshape(cells.shape)
    voters = np.zeros((len(slots), len(nbest)), np.float32)
    voters[kinds[taken], np.arange(len(nbest))[:, None]] = 1
    votes = np.einsum("ah,hb->ab", voters, ballots)[kinds]

    width, ends = ballots.shape[1], slots.searchsorted(bounds[1:] - 1)
    features = np.zeros((len(slots), 4 + 2 * width), np.float32)
    features[:, 0], features[:, 1] = words != EMPTY, words == EMPTY
    features[:, 2] = np.log((votes[:, 0] + _LEAST_VOTE) / (1 + _LEAST_VOTE))
    features[:, 3 : 3 + width] = votes * features[:, :1]
    features[ends, : 3 + width] = 0
    features[ends, 3 + width : -1] = ballots[: len(networks)]
    features[ends, -1] = nbest.scores[: len(networks)]
    word_kinds = np.array([*map(_word_kinds, nbest.words), [False] * len(_KINDS)], np.float32)
    features = np.hstack((features, word_kinds[words]))
    return frozen(Arcs(bounds, slots, words, links, taken, votes[:, 0], features))


@lru_cache(1 << 16)
def _word_kinds(word: str) -> list[bool]:
    return [is_kind(word.strip() or word) for is_kind in _KINDS.values()]


def _keys(slots: NDArray[np.integer], words: NDArray[np.integer]) -> Longs:
    return (slots.astype(np.int64) << 32) + words
