from itertools import combinations, product
from math import prod

import numpy as np
import pytest

from motet_models.align.biparse import LEAF, Biparses, Pruning, expected_uses
from motet_models.arrays.types import frozen

RULES = frozen(np.array([0.7, 0.2]))


def parse(leaves, unlinked, chances, pruning):
    rows, columns = chances.shape
    pairs = Biparses(
        np.array([0, rows]),
        np.array([columns]),
        np.array(leaves, LEAF),
        np.array([0, len(leaves)]),
        unlinked,
        chances.astype(np.float32).ravel(),
    )
    return expected_uses(frozen(pairs), RULES, pruning)


def rule_uses(order):
    """The straight and inverted rules that derive a permutation, or None if none do."""
    if len(order) <= 1:
        return np.zeros(2)
    for split in range(1, len(order)):
        left, right = order[:split], order[split:]
        if max(left) < min(right) or max(right) < min(left):
            halves = rule_uses(left), rule_uses(right)
            if any(half is None for half in halves):
                return None
            return sum(halves) + np.eye(2)[int(left[0] > right[0])]
    return None


def are_apart(one, other):
    return all(one[at + 1] <= other[at] or other[at + 1] <= one[at] for at in (0, 2))


@pytest.mark.parametrize("seed", range(6))
def test_an_unpruned_chart_sums_over_every_alignment_once(seed):
    random = np.random.default_rng(seed)
    shapes = product(range(5), range(5), [(1, 1), (1, 2), (2, 1)])
    spans = [(i, i + h, j, j + w) for i, j, (h, w) in shapes if max(i + h, j + w) <= 5]
    inside_out = [(at, at + 1, to, to + 1) for at, to in enumerate((1, 3, 0, 2))]
    spans = sorted({*inside_out, *map(tuple, random.permutation(spans)[:12].tolist())})
    leaves, unlinked = [(*span, random.uniform(0.5, 5)) for span in spans], random.random(5)

    total, posteriors, uses = 0, np.zeros(len(leaves)), np.zeros(2)
    for chosen in (each for size in range(6) for each in combinations(leaves, size)):
        rules = rule_uses([leaf[2] for leaf in chosen])
        if rules is not None and all(are_apart(*two) for two in combinations(chosen, 2)):
            linked = [row for leaf in chosen for row in range(*leaf[:2])]
            weight = prod(leaf[4] for leaf in chosen) * np.delete(unlinked, linked).prod()
            weight *= (RULES**rules).prod()
            total, uses = total + weight, uses + weight * rules
            posteriors[[leaves.index(leaf) for leaf in chosen]] += weight
    found = parse(leaves, unlinked, random.random((5, 5)), Pruning(15, np.inf, np.inf))
    assert found[0] == pytest.approx(posteriors / total)
    assert found[1] == pytest.approx(uses / total)


def test_a_pruned_chart_follows_any_inversion_of_a_long_sentence():
    for start, end in list(combinations(range(30), 2))[::29]:
        chances = np.eye(30)[[*range(start), *range(end, 30), *range(start, end)]]
        cells = np.ndindex(30, 30)
        leaves = [(i, i + 1, j, j + 1, chances[i, j] + 1e-4) for i, j in cells]
        posteriors, _ = parse(leaves, np.full(30, 1e-4), chances, Pruning())
        assert posteriors.round().tolist() == chances.ravel().tolist()
