"""The optimiser's training data: features and BLEU statistics of every hypothesis so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Doubles, Floats, Longs, frozen
from motet_shared.nbest import NBest


class TuningSample(NamedTuple):
    features: Floats
    """A row for each feature, and a column for each hypothesis."""
    statistics: Floats
    """A row for each hypothesis."""
    bounds: Longs
    """Sentence `i` has the hypotheses `bounds[i]:bounds[i + 1]`, and at least one."""

    @staticmethod
    def of(lists: Sequence[NBest], statistics: Floats) -> "TuningSample":
        """From lists that all have the same features."""
        features = np.concatenate([one.features for one in lists]).T.copy()
        return frozen(TuningSample(features, statistics, offsets_of([*map(len, lists)])))

    @property
    def sizes(self) -> Longs:
        return np.diff(self.bounds)

    @property
    def owners(self) -> Longs:
        """The sentence of each hypothesis."""
        return np.arange(len(self.bounds) - 1).repeat(self.sizes)

    def weighted(self, weights: Doubles) -> Floats:
        """Each hypothesis's score. Unlike BLAS, einsum rounds alike on any number of cores."""
        scores: Floats = np.einsum("f,fh->h", weights.astype(np.float32), self.features)
        return scores

    def per_sentence(self, operation: np.ufunc, values: Floats) -> Floats:
        """For each hypothesis, the values of its sentence reduced to one."""
        reduced = operation.reduceat(values, self.bounds[:-1], axis=-1)
        return reduced.repeat(self.sizes, axis=-1)

    def posteriors(self, weights: Doubles) -> Floats:
        scores = self.weighted(weights)
        # The floor keeps out subnormal numbers, on which arithmetic is many times slower.
        masses: Floats = np.exp(np.maximum(scores - self.per_sentence(np.maximum, scores), -30))
        return masses / self.per_sentence(np.add, masses)

    def best_rows(self, weights: Doubles) -> Longs:
        """Each sentence's best hypothesis. Of equals, the first."""
        scores = self.weighted(weights)
        rows = np.flatnonzero(scores == self.per_sentence(np.maximum, scores))
        return rows[rows.searchsorted(self.bounds[:-1])]

    def near_best(self, scores: Floats, margin: float) -> "TuningSample":
        """Only the hypotheses that score within a margin of their sentence's best."""
        kept = np.flatnonzero(scores >= self.per_sentence(np.maximum, scores) - margin)
        return _select(self.features, self.statistics, self.owners, kept)

    def merged(self, other: "TuningSample") -> "TuningSample":
        """Each sentence's hypotheses from both, without repeats. One may have more sentences."""
        owners = np.concatenate((self.owners, other.owners))
        features = np.concatenate((self.features, other.features), axis=1)
        statistics = np.concatenate((self.statistics, other.statistics))
        digests = np.zeros(len(owners), np.uint64)
        for column in (*features, *statistics.T):
            # The same sum in another order differs in its last bits.
            digests += (column * 256).astype(np.int64).view(np.uint64)
            digests *= np.uint64(0x9E37_79B9_7F4A_7C15)
        keys = owners << 40 | (digests >> np.uint64(24)).view(np.int64)
        _, kept = np.unique(keys, return_index=True)
        return _select(features, statistics, owners, kept)

    def best_in(self, feature: int) -> "TuningSample":
        """Only the hypotheses that have their sentence's highest value of a feature."""
        return self.near_best(self.features[feature], 0)


def _select(features: Floats, statistics: Floats, owners: Longs, kept: Longs) -> TuningSample:
    bounds = offsets_of(np.bincount(owners[kept]))
    return frozen(TuningSample(features.take(kept, axis=1), statistics.take(kept, axis=0), bounds))
