import math

import numpy as np
import pytest

from motet_models.align.ibm4 import MAX_JUMP, WITHIN_CEPT, climb_with_jumps, new_classed_pair
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import BEGIN


def probability(positions, links, factors, jumps, given, emitted):
    """Brown et al.'s formula, a cept at a time."""
    total = links[range(len(positions)), positions].prod()
    for position in range(len(given) + 1):
        total *= factors[position, : list(positions).count(position)].prod()
    before, centre = BEGIN, -1
    for position, given_class in enumerate(given):
        cept = np.flatnonzero(positions == position)
        for rank, word in enumerate(cept):
            context, origin = (WITHIN_CEPT, cept[rank - 1]) if rank else (before, centre)
            total *= jumps[context, emitted[word], word - origin + MAX_JUMP] * len(emitted)
        if len(cept):
            before, centre = given_class, math.ceil(cept.mean())
    return total


@pytest.mark.parametrize("seed", range(5))
def test_climbing_ends_at_a_peak_and_weighs_neighbours_by_the_formula(seed):
    random = np.random.default_rng(seed)
    given, emitted = (frozen(random.integers(3, 8, size, np.int32)) for size in (4, 6))
    links, factors = random.uniform(0.2, 1, (6, 5)), random.uniform(0.2, 1, (5, 7))
    jumps = frozen(random.uniform(0.05, 0.3, (WITHIN_CEPT + 1, WITHIN_CEPT, 2 * MAX_JUMP + 1)))
    model, start = (links, factors, jumps, given, emitted), random.integers(0, 5, 6)
    near = climb_with_jumps(
        links, factors, jumps.ravel(), new_classed_pair(given, emitted), start.copy()
    )

    peak = probability(near.positions, *model)
    assert peak >= probability(start, *model)
    assert max(near.moves.max(), near.swaps.max()) < 1.001
    for word, place in np.argwhere(near.moves):
        moved = np.where(np.arange(6) == word, place, near.positions)
        assert near.moves[word, place] == pytest.approx(probability(moved, *model) / peak)
    for word, other in np.argwhere(near.swaps):
        swapped = near.positions.copy()
        swapped[[word, other]] = swapped[[other, word]]
        assert near.swaps[word, other] == pytest.approx(probability(swapped, *model) / peak)
    assert np.count_nonzero(near.moves) == 6 * 4
