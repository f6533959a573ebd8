"""The rules that make a sentence a yes-or-no question, by a particle such as 吗."""

import numpy as np

from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.table import KEY, VALUE
from motet_models.arrays.types import Flags
from motet_models.bundle import Bundle
from motet_models.parts import vocabularies
from motet_models.rules.table import Grammar, target_sides
from motet_shared.languages import parse_pair
from motet_shared.meaning.comparison import MeaningComparer, analyse
from motet_shared.meaning.facts import QUESTION


def particle_rules(model: Bundle, grammar: str) -> Flags:
    """Whether each rule has one. The rules of a word that has no others do not count."""
    table, words = model.load(grammar, Grammar).table, vocabularies(model)[1].words
    language = MeaningComparer(*parse_pair(model.card.pair)).target
    is_particle = np.array(
        [any(fact.kind == QUESTION for fact in analyse(language, word).facts) for word in words]
    )
    symbols, offsets = target_sides(table)
    has_particle: Flags = np.diff(offsets_of(is_particle[np.maximum(symbols, 0)])[offsets]) > 0
    # An arc from the root has the word itself as its key.
    single_words = table.trie[(table.trie[:, KEY] >= 0) & (table.trie[:, KEY] < 2**31), VALUE]
    nodes, is_spare = table.rules["node"], np.ones(len(table.trie), np.bool_)
    is_spare[single_words] = False
    is_spare[nodes[~has_particle]] = True
    has_particle &= is_spare[nodes]
    return has_particle
