"""The best derivations with distinct strings, found lazily (Huang and Chiang 2005)."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash, wrapping
from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.heap import entry_index, heap_entry, pop, push
from motet_models.arrays.types import Longs, Record, Records, record_type
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.search.forest import NONE, START
from motet_models.search.scoring import Search, rule_of
from motet_models.search.words import output_word

_UNEXPLORED = -2
_HASH_BASE = 0x5851_F42D_4C95_7F2D

DERIVATION = record_type(
    score=np.float64,
    item=np.int32,
    edge=np.int32,
    left=np.int32,  # derivations of the edge's tails
    right=np.int32,
    next=np.int32,  # the item's next best, or NONE, or _NOT_SOUGHT
    length=np.int32,  # of its string
    digest=np.int64,  # the string as a polynomial, so that digests concatenate
    shift=np.int64,  # the polynomial's base to the power of the length
)
QUEUE = record_type(
    start=np.int64,  # of an item's candidates in `heaps`
    size=np.int32,
    capacity=np.int32,  # 0 until the item is first asked for more
    accepted=np.int32,  # its latest derivation with a new string
    popped=np.int32,  # its latest candidate, whose successors are not queued yet
)
USED = record_type(derivations=np.int64, heaps=np.int64)


class Derivations(NamedTuple):
    """Derivation `i` is the best of item `i`. The others follow as they are needed."""

    records: Records
    queues: Records
    heaps: Longs
    path: Longs
    """An explicit stack, in place of recursion."""
    used: Records

    @staticmethod
    def sized(item_count: int, longest: int, nbest: int) -> "Derivations":
        capacity = 2 * item_count + (256 * nbest * (longest + 1) if nbest > 1 else 0)
        return Derivations(
            np.empty(capacity, DERIVATION),
            np.empty(item_count, QUEUE),
            np.empty(8 * capacity, np.int64),
            np.empty(4 * longest + 4, np.int64),
            np.zeros(1, USED),
        )


@routine
def find_derivations(search: Search, found: Derivations, best: Longs) -> int:
    """Lists the goal's best derivations in `best`, and returns how many there are."""
    goal = search.forest.sizes[0].items - 1
    found.used[0].derivations, found.used[0].heaps = goal + 1, 0
    empty = found.records[START]
    empty.score, empty.item, empty.edge, empty.next = 0.0, START, NONE, NONE
    empty.length, empty.digest, empty.shift = 0, 0, 1
    if len(best) == 1:
        _derive_best_path(search, found, goal)
    else:
        for item in range(1, goal + 1):
            _derive_best(search, found, item)

    best[0] = goal
    for count in range(1, len(best)):
        previous = found.records[best[count - 1]]
        if previous.next == _UNEXPLORED:
            _seek_next(search, found, goal)
        if previous.next < 0:
            return count
        best[count] = previous.next
    return len(best)


@inline
def _derive_best_path(search: Search, found: Derivations, goal: int) -> None:
    """Derives only the items below the goal's best edge, tails first."""
    found.path[0], count, visited = goal, int(goal != START), 0
    while visited < count:
        edge = search.forest.edges[search.forest.items[found.path[visited]].edge]
        visited += 1
        for tail in (edge.left, edge.right):
            found.path[count] = tail
            count += tail != START
    for index in range(count - 1, -1, -1):
        _derive_best(search, found, found.path[index])


@inline
def _derive_best(search: Search, found: Derivations, item: int) -> None:
    index = search.forest.items[item].edge
    edge, queue = search.forest.edges[index], found.queues[item]
    _derive(search, found, item, item, index, edge.left, edge.right)
    _hash_string(search, found.records, found.records[item])
    queue.size, queue.capacity, queue.accepted, queue.popped = 0, 0, item, item


@inline
def _derive(
    search: Search, found: Derivations, index: int, item: int, edge: int, left: int, right: int
) -> None:
    records = found.records
    derivation = records[index]
    derivation.score = search.forest.edges[edge].score + records[left].score + records[right].score
    derivation.item, derivation.edge, derivation.left, derivation.right = item, edge, left, right
    derivation.next = _UNEXPLORED


@inline
def _hash_string(search: Search, records: Records, derivation: Record) -> None:
    """Works out the length and digest of a derivation's string."""
    edge = search.forest.edges[derivation.edge]
    rule = rule_of(search, edge.option)
    before = records[START if rule.has_slots else derivation.left]
    length, digest, shift = before.length + 0, before.digest, before.shift
    for symbol in range(rule.first_symbol, rule.last_symbol):
        word = search.table.symbols[symbol].word
        if word < 0:
            part = records[derivation.left if word == FIRST_SLOT else derivation.right]
            added, part_digest, part_shift = part.length + 0, part.digest, part.shift
        else:
            added, part_digest = 1, extend_hash(0, output_word(search, edge, symbol))
            part_shift = _HASH_BASE
        length, digest = length + added, wrapping(digest, part_shift, part_digest)
        shift = wrapping(shift, part_shift, 0)
    derivation.length, derivation.digest, derivation.shift = length, digest, shift


@inline
def _seek_next(search: Search, found: Derivations, goal: int) -> None:
    """Finds the goal's next derivation, and first whichever derivations of tails that needs."""
    records, path = found.records, found.path
    path[0], depth = goal, 1
    while depth:
        item = path[depth - 1]
        queue = found.queues[item]
        popped = records[queue.popped]
        left, right = records[popped.left], records[popped.right]
        # Moving left only beside the best right gives each candidate one predecessor.
        moves_left = popped.right == right.item
        if right.next == _UNEXPLORED or (moves_left and left.next == _UNEXPLORED):
            path[depth] = right.item if right.next == _UNEXPLORED else left.item
            depth += 1
            continue
        if queue.capacity == 0:
            _queue_other_edges(search, found, item)
        if right.next != NONE:
            _queue(search, found, item, popped.edge, popped.left, right.next)
        if moves_left and left.next != NONE:
            _queue(search, found, item, popped.edge, left.next, popped.right)

        if queue.size == 0:
            records[queue.accepted].next = NONE
            depth -= 1
            continue
        queue.popped = entry_index(pop(found.heaps[queue.start :], queue.size))
        queue.size -= 1
        _hash_string(search, records, records[queue.popped])
        if _is_new_string(records, item, records[queue.popped].digest):
            records[queue.accepted].next = queue.accepted = queue.popped
            depth -= 1


@inline
def _is_new_string(records: Records, item: int, digest: int) -> bool:
    derivation = item
    while derivation >= 0 and records[derivation].digest != digest:
        derivation = records[derivation].next
    return derivation < 0


@inline
def _queue_other_edges(search: Search, found: Derivations, item: int) -> None:
    edges = search.forest.edges
    _grow(found, found.queues[item])
    edge = edges[search.forest.items[item].edge].next
    while edge != NONE:
        _queue(search, found, item, edge, edges[edge].left, edges[edge].right)
        edge = edges[edge].next


@inline
def _queue(search: Search, found: Derivations, item: int, edge: int, left: int, right: int) -> None:
    queue, index = found.queues[item], found.used[0].derivations
    if index == len(found.records):
        return  # so many derivations spell the same strings that the list has to end early
    found.used[0].derivations += 1
    _derive(search, found, index, item, edge, left, right)
    if queue.size == queue.capacity:
        _grow(found, queue)
    loss = found.records[index].score - found.records[item].score
    push(found.heaps[queue.start :], queue.size, heap_entry(loss, index))
    queue.size += 1


@inline
def _grow(found: Derivations, queue: Record) -> None:
    """Moves a queue to new space of twice the size."""
    used = found.used[0]
    for entry in range(queue.size):
        found.heaps[used.heaps + entry] = found.heaps[queue.start + entry]
    queue.start, queue.capacity = used.heaps, max(4, 2 * queue.capacity)
    used.heaps += queue.capacity
