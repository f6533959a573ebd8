"""A sentence's likely orders as one word graph (Crego and Mariño 2006).

A node is the set of words read so far, so orders share their arcs wherever they can. The arcs have
two features:

    order-logprob   the log of the arc's share of the orders that pass through its first node
    order-skips     whether its word comes before an earlier one of the sentence
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import exp, log

from motet_models.reorder.orders import Order
from motet_shared.lattice import MAX_NODES, ArcFeature, Lattice

GRAPH_FEATURES = ORDER_LOGPROB, ORDER_SKIPS = "order-logprob", "order-skips"
MOST_NODES_ABREAST = 8
"""For any one number of words read. Search looks only so many nodes ahead."""
_WIDEST_MARGIN = 50.0

_Arc = tuple[int, int]
"""The words read so far as bits, and the position of the next."""


def order_graph(orders: Sequence[Order]) -> tuple[list[int], Lattice]:
    """The position of each arc's word, and the graph. The best order comes first."""
    arcs = _weighted_arcs(orders)
    leaving = defaultdict[int, float](float)
    for (node, _), weight in arcs.items():
        leaving[node] += weight
    nodes = sorted(leaving, key=lambda node: (node.bit_count(), node))
    numbers = {node: number for number, node in enumerate(nodes)}
    logprobs = tuple(log(weight / leaving[node]) for (node, _), weight in arcs.items())
    skips = tuple(float(~node & ((1 << at) - 1) > 0) for node, at in arcs)
    return [at for _, at in arcs], Lattice(
        tuple(numbers[node] for node, _ in arcs),
        tuple(numbers.get(node | 1 << at, len(nodes)) for node, at in arcs),
        tuple(map(ArcFeature, GRAPH_FEATURES, (logprobs, skips))),
    )


def _weighted_arcs(orders: Sequence[Order]) -> dict[_Arc, float]:
    """Each arc, and the summed odds of its orders. An order that does not fit is left out."""
    abreast, arcs = defaultdict[int, set[int]](set), defaultdict[_Arc, float](float)
    room = MAX_NODES
    for order in orders:
        nodes = [*accumulate((1 << at for at in order.positions), initial=0)]
        new = [read for read, node in enumerate(nodes) if node not in abreast[read]]
        if len(new) > room or any(len(abreast[read]) == MOST_NODES_ABREAST for read in new):
            continue
        room -= len(new)
        for read in new:
            abreast[read].add(nodes[read])
        weight = exp(min(max(order.score - orders[0].score, -_WIDEST_MARGIN), _WIDEST_MARGIN))
        for arc in zip(nodes, order.positions, strict=False):
            arcs[arc] += weight
    return arcs
