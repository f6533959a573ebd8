"""The treelet order model (Quirk et al. 2005): a dependent's position among its head's.

A position is a chain of binary decisions under one MaxEnt model: which side of the head, and then
whether it lies beyond the first place there, beyond the second, and beyond the third.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, Ints, Longs, frozen
from motet_models.classify.features import feature_keys, paired, summed_weights
from motet_models.classify.maxent import MaxEnt, train_maxent
from motet_models.rules.projected_trees import project_trees
from motet_models.syntax.treelets import head_relative_positions, source_trees
from motet_models.syntax.trees import Trees
from motet_shared.nbest import UNLINKED

FARTHEST = 4
"""Positions from this one outwards are not told apart."""
SIDE, FIRST_BEFORE, FIRST_AFTER, DECISIONS = 0, 1, FARTHEST, 2 * FARTHEST - 1
DEPENDENT, HEAD = range(2)
_TARGET_TEMPLATES = 2


class PositionModel(NamedTuple):
    classifier: MaxEnt
    target_odds: Floats
    """Its weights by (DEPENDENT or HEAD, target word, decision)."""


def train_position_model(corpus: AlignedCorpus, parsed: Trees, target_size: int) -> PositionModel:
    """Learns from each dependency of the projected trees that stands for one in the source."""
    trees = source_trees(parsed.heads, corpus.source)
    heads, anchors = project_trees(corpus, trees)
    tokens = np.flatnonzero((anchors != UNLINKED) & (anchors != anchors[heads]))
    positions = head_relative_positions(heads)[tokens]

    examples, decisions, labels = [tokens], [np.full(len(tokens), SIDE)], [positions > 0]
    for passed in range(FARTHEST - 1):
        reached = np.abs(positions) > passed
        examples.append(tokens[reached])
        decisions.append(np.where(positions[reached] > 0, FIRST_AFTER, FIRST_BEFORE) + passed)
        labels.append(np.abs(positions[reached]) > passed + 1)
    tokens, words = np.concatenate(examples), corpus.target.values
    source = (values[anchors[tokens]] for values in _describe(corpus.source, parsed, trees.heads))
    keys = _keys([words[tokens], words[heads[tokens]], *source], np.concatenate(decisions))
    classifier = train_maxent(keys, np.concatenate(labels), passes=2)

    every_word = np.arange(target_size, dtype=np.int32)
    target_odds = [_odds(classifier, [every_word], template) for template in (DEPENDENT, HEAD)]
    return frozen(PositionModel(classifier, np.stack(target_odds)))


def position_odds(model: PositionModel, text: Ragged, parsed: Trees, heads: Ints) -> Floats:
    """What the source gives to the log-odds, by (the dependent's token, decision)."""
    odds = _odds(model.classifier, _describe(text, parsed, heads), _TARGET_TEMPLATES)
    return frozen(odds + np.float32(model.classifier.bias))


def _describe(text: Ragged, parsed: Trees, heads: Ints) -> list[Ints]:
    """For each source token: its word and labels, its head's, and where it lies from its head."""
    words, tags, relations = text.values, parsed.tags, parsed.relations
    positions = head_relative_positions(heads)
    place, side = positions.clip(-FARTHEST, FARTHEST) + FARTHEST, np.sign(positions) + 1
    role = paired(relations, side)
    extent = np.minimum(parsed.ends - parsed.firsts, FARTHEST)
    return [
        place,
        paired(place, relations),
        paired(place, paired(tags, tags[heads])),
        paired(place, words),
        paired(role, paired(tags, extent)),
        paired(role, paired(tags[heads], relations[heads])),
        paired(role, words),
        paired(role, words[heads]),
        paired(role, words[parsed.firsts]),
        paired(role, words[parsed.ends - 1]),
    ]


def _keys(templates: Sequence[Ints], decisions: Longs, first_template: int = 0) -> Longs:
    keys: Longs = feature_keys(templates, first_template) + (decisions[:, None] << 48)
    return keys


def _odds(classifier: MaxEnt, templates: Sequence[Ints], first_template: int) -> Floats:
    decisions = np.tile(np.arange(DECISIONS), len(templates[0]))
    keys = _keys([values.repeat(DECISIONS) for values in templates], decisions, first_template)
    return summed_weights(classifier, frozen(keys)).reshape(-1, DECISIONS)
