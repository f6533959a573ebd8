"""The n-best list that decoders give, and that every later step takes and gives."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

UNLINKED = -1

Weights = Mapping[str, float]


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
