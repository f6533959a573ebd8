"""The scorer protocol (stateful feature functions), and the search context that scorers read.

A scorer is a NamedTuple with a `score` method. It owns some feature columns and some columns of
state. Items with equal states are recombined, so the state must hold all that later scores need.
"""

from typing import NamedTuple, Protocol

from motet_models.arrays.compiled import compiled_method, inline
from motet_models.arrays.types import Floats, Ints, Record
from motet_models.rules.ranking import Ranking
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.rules.table import RuleTable
from motet_models.search.batch import SourceBatch
from motet_models.search.forest import Edge, Forest


class Search(NamedTuple):
    """The search of one sentence, which lies from `start` to `end` in its batch."""

    table: RuleTable
    ranking: Ranking
    weights: Floats
    batch: SourceBatch
    start: int
    end: int
    forest: Forest
    features: Floats
    """Collects feature values while a derivation is replayed. Empty during search."""


class Scorer(Protocol):
    @compiled_method
    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        """The weighted score of an edge. Writes the scorer's columns of the head's state."""


class CostlyScorer(Scorer, Protocol):
    @compiled_method
    def prepare(self, search: Search, edge: Edge) -> None:
        """Prefetches the memory that scoring the edge will need."""


class RestCostScorer(CostlyScorer, Protocol):
    """A costly scorer with one feature, whose value it can estimate for each rule."""

    @property
    def feature(self) -> int: ...

    def rest_costs(self, table: RuleTable) -> Floats:
        """The feature's value for each rule out of context."""


class ScorerPair(NamedTuple):
    """Two scorers as one."""

    first: Scorer
    second: Scorer

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        return self.first.score(search, edge, state) + self.second.score(search, edge, state)


class CostlyPair(NamedTuple):
    first: CostlyScorer
    second: CostlyScorer

    def prepare(self, search: Search, edge: Edge) -> None:
        self.first.prepare(search, edge)
        self.second.prepare(search, edge)

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        return self.first.score(search, edge, state) + self.second.score(search, edge, state)


class Scorers(NamedTuple):
    cheap: Scorer
    """Cheap enough to score every candidate as it is queued."""
    costly: CostlyScorer
    """Scores only popped candidates. Until then, the rule's rest cost is used."""


@inline
def charge(search: Search, feature: int, value: float) -> float:
    """The weighted value of a feature. Search and replay share this path, so they agree."""
    if len(search.features):
        search.features[feature] += value
    weighted: float = search.weights[feature] * value
    return weighted


@inline
def rule_of(search: Search, option: int) -> Record:
    return search.table.rules[search.ranking.options[option].rule]


@inline
def slot_tail(edge: Edge, slot: int) -> int:
    """The item that fills a slot of the edge's rule."""
    return edge.left if slot == FIRST_SLOT else edge.right


class Layout:
    """Hands out feature and state columns to the scorers of a decoder."""

    def __init__(self, rule_features: tuple[str, ...]) -> None:
        self.names = list(rule_features)
        self.start_state: list[int] = []

    def features(self, *names: str) -> int:
        """The first of some new feature columns."""
        self.names += names
        return len(self.names) - len(names)

    def state(self, *start_values: int) -> int:
        """The first of some new state columns, given their values in the start item."""
        self.start_state += start_values
        return len(self.start_state) - len(start_values)
