"""The n-best list that decoders give, and that every later step takes and gives."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

UNLINKED = -1
MARGIN = "margin"
"""The feature that is a hypothesis's score less the best of its list."""

Weights = Mapping[str, float]
Surface = tuple[str, ...]
"""Each token as a text system wrote it, after its space. Empty if a hypothesis has only tokens."""


class ScoredText(NamedTuple):
    text: str
    score: float = 0.0
    """Higher is better, as with a log-probability."""


def weight_vector(weights: Weights, names: Sequence[str]) -> NDArray[np.float32]:
    """Weights in the order of `names`. A feature without a weight counts for nothing."""
    return np.array([weights.get(name, 0.0) for name in names], np.float32)


class NBest(Struct, frozen=True, eq=False):
    """Distinct translations of one sentence, best first, held as columns.

    Hypothesis `i` is `tokens[offsets[i]:offsets[i + 1]]`. Tokens index the list's own few
    `words`, so a stage maps each word to its vocabulary once, however many hypotheses hold it.
    """

    words: list[str]
    tokens: NDArray[np.int32]
    links: NDArray[np.int16]
    """For each token, the source position that it translates, or UNLINKED."""
    offsets: NDArray[np.int32]
    names: tuple[str, ...]
    features: NDArray[np.float32]
    """A row for each hypothesis, and a column for each of `names`."""
    scores: NDArray[np.float32]
    surfaces: tuple[Surface, ...] = ()
    """One for each hypothesis, or none if no hypothesis came from a text system."""

    @classmethod
    def of(
        cls,
        hypotheses: Sequence[Sequence[str]],
        scores: ArrayLike | None = None,
        links: Sequence[Sequence[int]] | None = None,
    ) -> Self:
        """A list without features, from the words of each hypothesis."""
        index: dict[str, int] = {}
        tokens = [index.setdefault(word, len(index)) for word in chain(*hypotheses)]
        return cls(
            words=list(index),
            tokens=np.array(tokens, np.int32),
            links=np.array([*chain(*links)] if links else [UNLINKED] * len(tokens), np.int16),
            offsets=np.cumsum([0, *map(len, hypotheses)], dtype=np.int32),
            names=(),
            features=np.empty((len(hypotheses), 0), np.float32),
            scores=np.array([0] * len(hypotheses) if scores is None else scores, np.float32),
        )

    def __len__(self) -> int:
        return len(self.scores)

    def hypothesis(self, rank: int) -> list[str]:
        tokens = self.tokens[self.offsets[rank] : self.offsets[rank + 1]]
        return [self.words[token] for token in tokens.tolist()]

    def alignment(self, rank: int) -> list[int]:
        links: list[int] = self.links[self.offsets[rank] : self.offsets[rank + 1]].tolist()
        return links

    def surface(self, rank: int) -> Surface:
        return self.surfaces[rank] if self.surfaces else ()

    def take(self, rows: ArrayLike) -> Self:
        """The given hypotheses, in the given order."""
        chosen = np.asarray(rows, np.intp)
        starts = self.offsets[chosen]
        lengths = self.offsets[chosen + 1] - starts
        offsets = np.zeros(len(chosen) + 1, np.int32)
        lengths.cumsum(out=offsets[1:])
        places = np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)
        return replace(
            self,
            tokens=self.tokens[places],
            links=self.links[places],
            offsets=offsets,
            features=self.features[chosen],
            scores=self.scores[chosen],
            surfaces=self.surfaces and tuple(self.surfaces[row] for row in chosen),
        )

    def with_features(self, names: Sequence[str], columns: NDArray[np.floating]) -> Self:
        """The list with more features, which replace any of the same name."""
        kept = [index for index, name in enumerate(self.names) if name not in names]
        return replace(
            self,
            names=(*(self.names[index] for index in kept), *names),
            features=np.concatenate((self.features[:, kept], columns), axis=1, dtype=np.float32),
        )

    def without_features(self) -> Self:
        return replace(self, names=(), features=self.features[:, :0])

    def with_scores(self, scores: NDArray[np.floating]) -> Self:
        return replace(self, scores=scores.astype(np.float32, copy=False))

    def head(self, count: int) -> Self:
        """The first `count` hypotheses."""
        if count >= len(self):
            return self
        end = self.offsets[count]
        return replace(
            self,
            tokens=self.tokens[:end],
            links=self.links[:end],
            offsets=self.offsets[: count + 1],
            features=self.features[:count],
            scores=self.scores[:count],
            surfaces=self.surfaces[:count],
        )

    def ranked(self, weights: Weights, keep: int | None = None) -> Self:
        """The best `keep` by the weighted sum of their features. Ties stay in order."""
        # Unlike a matrix product, this rounds every row alike, so equal rows tie.
        scores = np.einsum("hf,f->h", self.features, weight_vector(weights, self.names))
        return replace(self, scores=scores).take((-scores).argsort(kind="stable")[:keep])


def merge(lists: Sequence[NBest], features: bool = True) -> tuple[NBest, list[NDArray[np.intp]]]:
    """The distinct hypotheses of all lists, and for each list the rows where its own went.

    At most the features that every list has remain, and no score does. A hypothesis has the links
    and the features that it had in the first list to hold it, and the first surface that any has.
    """
    index: dict[str, int] = {}
    renumbered = [
        np.array([index.setdefault(word, len(index)) for word in one.words], np.int32)[one.tokens]
        for one in lists
    ]
    offered = lists[0].names if features else ()
    names = tuple(name for name in offered if all(name in one.names for one in lists))
    lengths = [one.offsets[1:] - one.offsets[:-1] for one in lists]
    joined = NBest(
        words=list(index),
        tokens=np.concatenate(renumbered),
        links=np.concatenate([one.links for one in lists]),
        offsets=np.concatenate([[0], *lengths]).cumsum(dtype=np.int32),
        names=names,
        features=np.concatenate([one.features[:, [*map(one.names.index, names)]] for one in lists]),
        scores=np.zeros(sum(map(len, lists)), np.float32),
    )
    text, cuts = joined.tokens.tobytes(), (joined.offsets * joined.tokens.itemsize).tolist()
    seen: dict[bytes, int] = {}
    firsts = np.array(
        [seen.setdefault(text[a:b], row) for row, (a, b) in enumerate(pairwise(cuts))]
    )
    distinct = np.array(list(seen.values()))
    rows = distinct.searchsorted(firsts)
    places = [rows[start:end] for start, end in pairwise(accumulate(map(len, lists), initial=0))]
    surfaces: dict[int, Surface] = {}
    for one, own_rows in zip(lists, places, strict=True):
        for row, surface in zip(own_rows, one.surfaces, strict=False):
            surfaces[row] = surfaces.get(row) or surface
    kept = tuple(surfaces.get(row, ()) for row in range(len(distinct))) if surfaces else ()
    return replace(joined.take(distinct), surfaces=kept), places
