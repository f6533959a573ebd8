"""A table's rules as one system sees them: scored, sorted and pruned under its weights."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.heap import entry_index, heap_entry, pop, push
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Floats, Ints, Longs, Records, frozen, record_type
from motet_models.rules.table import RuleTable, weighted_features

OPTION = record_type(
    rule=np.int32,
    score=np.float32,  # of the rule's own features
    estimate=np.float32,  # plus the costly scorers' rest costs, which ignore context
    outlook=np.float32,  # the best score that lexicalised reordering can add
)


class Ranking(NamedTuple):
    """The options of trie node `n`, best first, are `options[offsets[n]:offsets[n + 1]]`."""

    options: Records
    offsets: Ints


class RuleEstimates(NamedTuple):
    """What each rule is likely to gain in a sentence. It guides search, and prunes no rule."""

    context: Floats
    """The language model's likely gain from the words before the rule."""
    reordering: Floats


def rank_rules(
    table: RuleTable, weights: Floats, rest_costs: Floats, rule_estimates: RuleEstimates, limit: int
) -> Ranking:
    """Keeps the `limit` rules with the best estimate for each source side."""
    options = np.empty(len(table.rules), OPTION)
    options["rule"] = np.arange(len(options))
    options["score"] = weighted_features(table, weights)
    options["estimate"] = options["score"] + rest_costs
    options["outlook"] = rule_estimates.context + rule_estimates.reordering
    counts = np.bincount(table.rules["node"])
    offsets = offsets_of(np.minimum(counts, limit))
    ranked = _best_of_each_node(table.rules, options, offsets_of(counts), offsets)
    ranked["estimate"] += rule_estimates.context[ranked["rule"]]
    ranked["outlook"] = rule_estimates.reordering[ranked["rule"]]
    return frozen(Ranking(ranked, offsets.astype(np.int32)))


@kernel
def _best_of_each_node(rules: Records, options: Records, starts: Longs, kept: Longs) -> Records:
    heaps, sizes = np.empty(len(rules), np.int64), np.zeros(len(starts), np.int64)
    for rule in range(len(rules)):
        node = rules[rule].node
        push(heaps[starts[node] :], sizes[node], heap_entry(options[rule].estimate, rule))
        sizes[node] += 1
    ranked = np.empty(kept[-1], OPTION)
    for node in range(len(kept) - 1):
        heap, size, count = heaps[starts[node] :], sizes[node], kept[node + 1] - kept[node]
        # The kept rules are sorted again with `outlook` added, in the space that they free.
        for taken in range(count):
            rule = entry_index(pop(heap, size - taken))
            estimate = options[rule].estimate + options[rule].outlook
            heap[size - taken - 1] = heap_entry(estimate, rule)
        survivors = heap[size - count :]
        for taken in range(count):
            push(survivors, taken, survivors[taken])
        for taken in range(count):
            ranked[kept[node] + taken] = options[entry_index(pop(survivors, count - taken))]
    return ranked
