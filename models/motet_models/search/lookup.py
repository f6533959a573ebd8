"""Matching a sentence against the source sides of rules."""

from motet_models.arrays.compiled import inline
from motet_models.arrays.table import MISSING
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import child
from motet_models.search.scoring import Search


@inline
def follow_word(search: Search, node: int, position: int) -> int:
    """The node after the word at a position. No rule matches an unknown word or a forced span."""
    word = search.batch.sentences.values[position]
    return MISSING if node == MISSING or word == UNKNOWN else child(search.table, node, word)


@inline
def has_options(ranking: Ranking, node: int) -> bool:
    offsets = ranking.offsets
    return 0 <= node < len(offsets) - 1 and offsets[node] < offsets[node + 1]
