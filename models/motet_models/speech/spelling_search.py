"""Beam search for the words that were said, given the graphemes that were recognised.

A word may start and end at any grapheme. Its candidates are those that the language model expects
there, and those of the vocabulary that are spelt much as what was heard.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import span_of
from motet_models.arrays.types import Flags, Floats, Ints, Record, Records, record_type
from motet_models.arrays.vocabulary import END
from motet_models.lm.model import EMPTY_CONTEXT, SENTENCE_START, NgramModel, advance
from motet_models.speech.class_model import SpokenClasses
from motet_models.speech.graphemes import GAP, SPACE
from motet_models.speech.spelling_index import NO_WORD, SpellingIndex

KINDS = ("respelling", "filler", "repeat", "stumble", "confusion", "intrusion")
RESPELLING, FILLER, REPEAT, STUMBLE, CONFUSION, INTRUSION, KEEP = range(len(KINDS) + 1)
TRAITS = (
    *("known", "known-length", "known-rarity", "doubt", "beside-unknown", "letter"),
    *("unknown", "unknown-length", "dictionary"),
)
"""What is known of a heard word. An edit has the traits of the words that it replaces."""
FEATURES = (
    *("lm", "class-lm", "mixed-lm", "after-edit"),
    *("cut", "distance-from-known", "log-distance", "said-rarity", "said-length"),
    *("name", "distance-to-name"),
    *KINDS,
    *(f"{kind}-distance" for kind in KINDS),
    *TRAITS,
)
_LM, _CLASS_LM, _MIXED_LM, _AFTER_EDIT = range(4)
_CUT, _FROM_KNOWN, _LOG, _RARITY, _LENGTH, _NAME, _TO_NAME, _KINDS = range(4, 12)
_DISTANCES = _KINDS + len(KINDS)
_TRAITS = _DISTANCES + len(KINDS)
_FEATURE_COUNT = len(FEATURES)

LONGEST_SPELLING = 30
_BEAM = 16
_PENDING = 64
_PREDICTING = 6
"""How many of a position's hypotheses propose the words that they expect."""
_THRESHOLD = 13.0
_REST_OF_WORD = 5.0
"""The least that a hypothesis which stops inside a word will pay for the rest."""
_BUDGET_GROWTH = 1.0
"""The edit distance that a candidate may add with each grapheme."""
_SURPRISE_SHARE = 0.5
"""How much of a candidate's surprise comes out of its budget."""

EDGE = record_type(
    start=np.int32,
    end=np.int32,
    kind=np.int32,
    word=np.int32,
    distance=np.float32,
    parent=np.int32,  # the node that it leaves. A node is known by its best edge
    node=np.int32,
    state=np.int32,
    class_state=np.int32,
    lm=np.float32,
    class_lm=np.float32,
    score=np.float32,  # of the best path that ends with it
)


class SpellingModel(NamedTuple):
    words: NgramModel
    classes: SpokenClasses
    spelling: SpellingIndex
    is_name: Flags
    """For each word. A voice may say a name very differently from how it is spelt."""
    costs: Floats
    """Of hearing the row's grapheme as the column's."""


class HeardLine(NamedTuple):
    """Position `i` lies before grapheme `i`."""

    graphemes: Ints
    word_ends: Ints
    """The first position, from each one on, that lies between words."""
    limits: Ints
    """How far a candidate from each position may reach."""
    budgets: Floats
    """The edit distance that it starts with."""
    traits: Floats
    """Summed up to each position."""
    arcs: Records
    """Edges that are given, in order. At each word, the first keeps it."""


class _SpellingSearch(NamedTuple):
    model: SpellingModel
    line: HeardLine
    weights: Floats
    edges: Records
    pending: Records
    """The edges that reach each position."""
    pending_counts: Ints
    best: Floats
    nodes: Ints
    """Those of the current position, best first, and then -1."""
    arc: Records
    """The one that is being tried."""
    features: Floats
    table: Floats
    """Edit distances, from each prefix of a candidate to each prefix of what follows."""
    reach: Ints
    """How many columns of each row are within the budget."""
    tried: Ints
    """The position, plus one, where each word was last a candidate."""


@kernel
def search_graph(model: SpellingModel, line: HeardLine, weights: Floats) -> Records:
    """The edges that survive. The first is the start, and the last one's node is the end."""
    length, rows = len(line.graphemes), LONGEST_SPELLING + 1
    search = _SpellingSearch(
        model,
        line,
        weights,
        np.empty((length + 1) * _PENDING, EDGE),
        np.empty((length + 1, _PENDING), EDGE),
        np.zeros(length + 1, np.int32),
        np.full(length + 1, -np.inf, np.float32),
        np.empty(_BEAM + 1, np.int32),
        np.zeros(1, EDGE),
        np.empty(_FEATURE_COUNT, np.float32),
        np.empty((rows, rows), np.float32),
        np.empty(rows, np.int32),
        np.zeros(len(model.classes.classes), np.int32),
    )
    start = search.arc[0]
    start.kind, start.state, start.class_state = KEEP, SENTENCE_START, SENTENCE_START
    search.pending[0, 0], search.pending_counts[0] = start, 1
    count = given = 0
    for position in range(length + 1):
        count = _recombine(search, position, count)
        kept = NO_WORD
        while given < len(line.arcs) and line.arcs[given].start == position:
            search.arc[0] = line.arcs[given]
            kept = search.arc[0].word if search.arc[0].kind == KEEP else kept
            _extend(search)
            given += 1
        if search.nodes[0] >= 0 and line.limits[position] > position:
            _propose(search, position, kept)
    return search.edges[:count].copy()


@kernel
def edge_features(model: SpellingModel, line: HeardLine, edges: Records) -> Floats:
    features = np.zeros((len(edges), _FEATURE_COUNT), np.float32)
    for row in range(1, len(edges)):
        edge = edges[row]
        _describe(model, line, edge, features[row])
        features[row, _LM], features[row, _CLASS_LM] = edge.lm, edge.class_lm
        features[row, _MIXED_LM] = _mixed(edge.lm, edge.class_lm)
        features[row, _AFTER_EDIT] = edge.kind != KEEP and edges[edge.parent].kind != KEEP
    return features


@routine
def _recombine(search: _SpellingSearch, position: int, count: int) -> int:
    """Makes nodes of the best edges that reach a position. Returns the new count of edges."""
    pending, edges, nodes = search.pending[position], search.edges, search.nodes
    size, floor = 0, _floor(search, position)
    for left in range(search.pending_counts[position], 0, -1):
        best = 0
        for index in range(left):
            if pending[index].score > pending[best].score:
                best = index
        if pending[best].score < floor:
            break
        edges[count] = pending[best]
        pending[best] = pending[left - 1]
        edge = edges[count]
        edge.node = count
        for node in nodes[:size]:
            if edges[node].state == edge.state and edges[node].class_state == edge.class_state:
                edge.node = node
        if edge.node == count:
            if size == _BEAM:
                continue
            nodes[size] = count
            size += 1
        count += 1
    nodes[size] = -1
    return count


@inline
def _floor(search: _SpellingSearch, position: int) -> float:
    end = search.line.word_ends[position]
    return float(search.best[end] - _THRESHOLD + _REST_OF_WORD * (end > position))


@routine
def _propose(search: _SpellingSearch, position: int, kept: int) -> None:
    line, index, states = search.line, search.model.spelling, search.model.words.states
    search.table[0, 0] = 0
    search.reach[0] = min(line.limits[position] - position, 3) + 1
    for column in range(1, search.reach[0]):
        added = search.model.costs[GAP, line.graphemes[position + column - 1]]
        search.table[0, column] = search.table[0, column - 1] + added

    for node in search.nodes[:_PREDICTING]:
        if node < 0:
            break
        state = search.edges[node].state
        while state != EMPTY_CONTEXT:
            first, last = span_of(index.followers, state)
            for follower in index.followers.values[first:last]:
                budget = line.budgets[position] + _SURPRISE_SHARE * states[follower].logprob
                _try_word(search, position, states[follower].word, budget, kept)
            state = states[state].suffix

    at = 0
    while at < len(index.trie):
        branch = index.trie[at]
        budget = line.budgets[position] - _SURPRISE_SHARE * branch.surprise
        is_near = _fill_row(search, position, branch.depth, branch.grapheme, budget)
        if is_near and branch.word != NO_WORD and search.tried[branch.word] <= position:
            _try_ends(search, position, branch.depth, branch.word, budget, kept)
        at = at + 1 if is_near else branch.skip


@routine
def _try_word(search: _SpellingSearch, position: int, word: int, budget: float, kept: int) -> None:
    spellings = search.model.spelling.spellings
    first, last = span_of(spellings, word)
    if first == last or search.tried[word] > position:
        return
    search.tried[word] = position + 1
    depth: Any = np.int32(0)  # as a branch's is, so that each routine compiles once
    for grapheme in spellings.values[first:last]:
        depth = np.int32(depth + 1)
        if not _fill_row(search, position, depth, grapheme, budget):
            return
    _try_ends(search, position, depth, word, budget, kept)


@inline
def _fill_row(
    search: _SpellingSearch, position: int, row: int, grapheme: int, budget: float
) -> bool:
    """One step of the edit distance. False if no column is within the budget."""
    table, costs, above = search.table, search.model.costs, search.reach[row - 1]
    cell = table[row, 0] = table[row - 1, 0] + costs[grapheme, GAP]
    reach = 1 if cell <= budget else 0
    for column in range(1, min(search.line.limits[position] - position, LONGEST_SPELLING) + 1):
        heard = search.line.graphemes[position + column - 1]
        cell += costs[GAP, heard]
        if column <= above:
            cell = min(cell, table[row - 1, column - 1] + costs[grapheme, heard])
        if column < above:
            cell = min(cell, table[row - 1, column] + costs[grapheme, GAP])
        table[row, column] = cell
        if cell <= budget + _BUDGET_GROWTH * column:
            reach = column + 1
        elif column >= above:
            break
    search.reach[row] = reach
    return reach > 0


@routine
def _try_ends(
    search: _SpellingSearch, position: int, row: int, word: int, budget: float, kept: int
) -> None:
    """A candidate ends between two heard words, or where it fits best inside one."""
    line, distances, reach, arc = search.line, search.table[row], search.reach[row], search.arc[0]
    for column in range(1, reach):
        end, distance = position + column, distances[column]
        if line.word_ends[end] == end:
            fits = word != kept or end != line.word_ends[position + 1]
        else:
            is_least = distance <= min(distances[column - 1], distances[min(column + 1, reach - 1)])
            fits = is_least and line.graphemes[end] != SPACE
        if fits and distance <= budget + _BUDGET_GROWTH * column:
            arc.start, arc.end, arc.word, arc.distance = position, end, word, distance
            arc.kind = RESPELLING
            _extend(search)


@routine
def _extend(search: _SpellingSearch) -> None:
    """Adds the arc to each node of the current position."""
    words, classes = search.model.words, search.model.classes
    weights, arc = search.weights, search.arc[0]
    _describe(search.model, search.line, arc, search.features)
    own = 0.0
    for feature in range(_FEATURE_COUNT):
        own += weights[feature] * search.features[feature]
    for node in search.nodes:
        if node < 0:
            break
        parent = search.edges[node]
        follows_edit = arc.kind != KEEP and parent.kind != KEEP
        score = parent.score + own + weights[_AFTER_EDIT] * follows_edit
        if score < _floor(search, arc.end):
            continue
        lm, state, class_lm, class_state = 0.0, parent.state, 0.0, parent.class_state
        if arc.word != NO_WORD:
            lm, state = advance(words, state, arc.word)
            class_lm, class_state = advance(classes.model, class_state, classes.classes[arc.word])
            class_lm += classes.emissions[arc.word]
        if arc.end == len(search.line.graphemes):  # one state, so that all paths end in one node
            lm, state = lm + advance(words, state, END)[0], END
            class_lm, class_state = class_lm + advance(classes.model, class_state, END)[0], END
        score += weights[_LM] * lm + weights[_CLASS_LM] * class_lm
        arc.score = score + weights[_MIXED_LM] * _mixed(lm, class_lm)
        arc.parent, arc.state, arc.class_state = node, state, class_state
        arc.lm, arc.class_lm = lm, class_lm
        if arc.score >= _floor(search, arc.end):
            _keep(search, arc)


@routine
def _keep(search: _SpellingSearch, edge: Record) -> None:
    pending, slot = search.pending[edge.end], search.pending_counts[edge.end]
    search.best[edge.end] = max(search.best[edge.end], edge.score)
    if slot < _PENDING:
        search.pending_counts[edge.end] += 1
    else:
        slot = 0
        for other in range(_PENDING):
            if pending[other].score < pending[slot].score:
                slot = other
        if pending[slot].score >= edge.score:
            return
    pending[slot] = edge


@routine
def _describe(model: SpellingModel, line: HeardLine, arc: Record, features: Floats) -> None:
    """The features that do not depend on the path. Keeping a word has none."""
    for feature in range(_FEATURE_COUNT):
        features[feature] = 0
    if arc.kind == KEEP:
        return
    features[_KINDS + arc.kind], features[_DISTANCES + arc.kind] = 1, arc.distance
    for trait in range(_FEATURE_COUNT - _TRAITS):
        features[_TRAITS + trait] = line.traits[arc.end, trait] - line.traits[arc.start, trait]
    features[_CUT] = line.word_ends[arc.end] > arc.end
    if arc.kind == RESPELLING:
        first, last = span_of(model.spelling.spellings, arc.word)
        features[_FROM_KNOWN] = arc.distance * min(features[_TRAITS], 1)
        features[_LOG] = math.log(1 + arc.distance)
        features[_RARITY] = -model.words.states[arc.word + 1].logprob / 10
        features[_LENGTH] = (last - first) / 5
        if model.is_name[arc.word]:
            features[_NAME], features[_TO_NAME] = 1, arc.distance


@inline
def _mixed(one: float, other: float) -> float:
    """The log of the mean of two probabilities."""
    return max(one, other) + math.log(0.5 + 0.5 * math.exp(-abs(one - other)))
