"""Adds the phrase table's rules for single words that a grammar cannot translate."""

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of, stacked
from motet_models.arrays.table import KEY, VALUE
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import RESERVED
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import COUNTED_FEATURES, Grammar, features_of, target_sides


def with_missing_words(rules: RuleSet, phrases: Grammar) -> RuleSet:
    """The grammar's own rules, followed by the borrowed ones, dictionary rules included."""
    table = phrases.table
    are_single = (rules.sources.lengths == 1) & (rules.targets.lengths > 0)
    known = rules.sources.values[rules.sources.offsets[:-1][are_single]]
    # An arc from the root has the word itself as its key.
    arcs = table.trie[(table.trie[:, KEY] >= len(RESERVED)) & (table.trie[:, KEY] < 2**31)]
    arcs = arcs[~np.isin(arcs[:, KEY], known)]
    word_of_node = np.zeros(len(table.trie), np.int32)
    word_of_node[arcs[:, VALUE]] = arcs[:, KEY]
    rows = np.flatnonzero(word_of_node[table.rules["node"]])
    borrowed = table.rules[rows]

    words = Ragged(word_of_node[borrowed["node"]], offsets_of(np.ones(len(rows))))
    targets = target_sides(table)
    links = Ragged(table.links.astype(np.int32), targets.offsets).take(rows)
    columns = dict(zip(phrases.names, features_of(table, rows).T, strict=True))
    # From the counted features on, each grammar works its columns out from its own rules.
    scored = phrases.names[: phrases.names.index(COUNTED_FEATURES[0])]
    added = [name for name in scored if name not in rules.names and columns[name].any()]
    names = (*rules.names, *added)
    zeros = np.zeros(len(rows), np.float32)
    features = np.column_stack([columns.get(name, zeros) for name in names])
    reordering = np.hstack([table.orientations[borrowed[side]] for side in ("backward", "forward")])
    combined = RuleSet(
        stacked([rules.sources, words]),
        stacked([rules.targets, targets.take(rows)]),
        np.concatenate((rules.links, links.values)),
        names,
        np.vstack((np.pad(rules.features, ((0, 0), (0, len(added)))), features)),
        np.vstack((rules.reordering, reordering[:, : rules.reordering.shape[1]])),
    )
    return frozen(combined)
