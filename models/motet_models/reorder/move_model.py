"""Templates, learnt from an aligned corpus, say which moves may be made. MaxEnt says how likely."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Ints, Longs, frozen
from motet_models.bundle import Bundle, Draft
from motet_models.classify.features import feature_keys, paired, summed_weights
from motet_models.classify.maxent import MaxEnt, train_maxent
from motet_models.reorder.moves import Moves, are_made, target_places
from motet_models.reorder.orders import Move
from motet_shared.cancellation import stop_if_cancelled

_LEAST_COUNT, _LEAST_SHARE = 2, 0.03
"""A template is kept if so many of the moves that match it were made."""
_LEAST_ODDS = -3.5
_VARIANCE = 0.1
_MOST_TRAINING_TOKENS = 700_000
_TOKENS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Candidates:
    moves: Moves
    templates: Longs
    """A row for each move: the keys of the templates that it would match."""
    kinds: Ints
    """For each move, what the features are conditioned on."""
    layers: Sequence[Ints]
    """For each token, its class under each of some classifications."""


class MoveModel(ABC):
    """A subclass proposes the moves."""

    folds = 1
    """With several, each has a model that has not seen the sentences that it scores.

    A decoder that learns from the reordered corpus then meets the errors that new text will have.
    """

    def __init__(self, bundle: Bundle, prefix: str = "") -> None:
        """A `prefix` keeps its parts apart from another model's in the same scope."""
        self._bundle, self._part = bundle, f"{prefix}moves"

    @abstractmethod
    def propose(self, text: Ragged, words: Sequence[Sequence[str]]) -> Candidates:
        """`text` is `words` as ids."""

    def train(self, draft: Draft, corpus: AlignedCorpus, words: Sequence[Sequence[str]]) -> None:
        step = len(corpus.source.values) // _MOST_TRAINING_TOKENS + 1
        rows = np.arange(0, corpus.source.row_count, step)
        corpus = AlignedCorpus(*(side.take(rows) for side in corpus))
        candidates = self.propose(corpus.source, words[::step])
        made = are_made(candidates.moves, target_places(corpus))
        folds = fold_of(corpus.source, self.folds)[candidates.moves.sentences]
        for fold in range(self.folds):
            is_seen = (folds != fold) | (self.folds == 1)
            templates = _common_templates(candidates.templates[is_seen], made[is_seen])
            rows = np.flatnonzero(is_seen & _matches(candidates.templates, templates))
            keys = _features(corpus.source, candidates, rows)
            model = train_maxent(keys, made[rows], variance=_VARIANCE, passes=3)
            draft.save(f"{self._part}/{fold}/templates", templates)
            draft.save(f"{self._part}/{fold}/classifier", model)

    def likely_moves(self, text: Ragged, words: Sequence[Sequence[str]]) -> list[list[Move]]:
        """Each sentence's moves."""
        found: list[list[Move]] = []
        for rows in np.array_split(
            np.arange(text.row_count), len(text.values) // _TOKENS_AT_ONCE + 1
        ):
            stop_if_cancelled()
            found += self._likely_moves(text.take(rows), words[len(found) : len(found) + len(rows)])
        return found

    def _likely_moves(self, text: Ragged, words: Sequence[Sequence[str]]) -> list[list[Move]]:
        candidates, found = self.propose(text, words), [list[Move]() for _ in words]
        folds = fold_of(text, self.folds)[candidates.moves.sentences]
        for fold in np.unique(folds).tolist():
            templates = self._bundle.load(f"{self._part}/{fold}/templates", Longs)
            model = self._bundle.load(f"{self._part}/{fold}/classifier", MaxEnt)
            rows = np.flatnonzero(folds == fold)
            rows = rows[_matches(candidates.templates[rows], templates)]
            odds = summed_weights(model, _features(text, candidates, rows)) + model.bias
            moves, odds = candidates.moves[rows[odds > _LEAST_ODDS]], odds[odds > _LEAST_ODDS]
            spans = np.stack((moves.starts, moves.middles, moves.ends))
            columns = *(spans - text.offsets[moves.sentences]).tolist(), odds.tolist()
            for sentence, move in zip(moves.sentences.tolist(), map(Move, *columns), strict=True):
                found[sentence].append(move)
        return found


def fold_of(text: Ragged, folds: int) -> Longs:
    """Each sentence's fold, by its words."""
    return np.bincount(text.owners, text.values, text.row_count).astype(np.int64) % folds


def _common_templates(keys: Longs, made: Flags) -> Longs:
    templates, counts = np.unique(keys[made], return_counts=True)
    templates, counts = templates[counts >= _LEAST_COUNT], counts[counts >= _LEAST_COUNT]
    matched = keys[_is_among(keys, templates)]
    totals = np.bincount(templates.searchsorted(matched), minlength=len(templates))
    return templates[counts >= _LEAST_SHARE * totals]


def _matches(keys: Longs, templates: Longs) -> Flags:
    return np.asarray(_is_among(keys, templates).any(axis=1))


def _is_among(keys: Longs, ordered: Longs) -> Flags:
    return np.asarray(np.append(ordered, -1)[ordered.searchsorted(keys)] == keys)


def _features(text: Ragged, candidates: Candidates, rows: Longs) -> Longs:
    """The words and classes at the edges of both runs and beside them, and the runs' widths."""
    moves, kinds = candidates.moves[rows], candidates.kinds[rows]
    left, right = (
        (ends - starts).astype(np.int32)
        for starts, ends in ((moves.starts, moves.middles), (moves.middles, moves.ends))
    )
    words = moves.edges(text, text.values)
    values = [paired(kinds, word) for word in words]
    values += [paired(words[one], words[other]) for one, other in ((1, 2), (1, 3), (2, 3), (3, 4))]
    values += [kinds, paired(kinds, paired(left, right))]
    for layer in candidates.layers:
        classes = moves.edges(text, layer)
        values += [paired(kinds, each) for each in classes]
        values += [paired(one, other) for one, other in combinations(classes, 2)]
        values += [paired(left, classes[1]), paired(right, classes[3])]
    return frozen(feature_keys(values))
