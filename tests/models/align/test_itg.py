from functools import cache
from itertools import combinations

import numpy as np
import pytest

from motet_models.align.itg import BEAM, INVERSION_COST, MAX_BLOCK, itg_links


def parse(gains, beam=BEAM):
    rows, columns = (np.array([size]) for size in gains.shape)
    return itg_links(rows, columns, gains.astype(np.float32).ravel(), beam).reshape(gains.shape)


def best_derivation(gains):
    """The textbook chart over every pair of spans."""

    @cache
    def best(start, end, low, high):
        if start == end or low == high:
            return 0.0
        sizes = sorted((end - start, high - low))
        is_leaf = sizes[0] == 1 and sizes[1] <= MAX_BLOCK
        options = [gains[start:end, low:high].clip(0).sum() * is_leaf]
        options += [best(start, end, low + 1, high), best(start, end, low, high - 1)]
        for row in range(start + 1, end):
            for cut in range(low, high + 1):
                options.append(best(start, row, low, cut) + best(row, end, cut, high))
                inverted = best(start, row, cut, high) + best(row, end, low, cut)
                options.append(inverted - INVERSION_COST)
        return max(options)

    return best(0, len(gains), 0, gains.shape[1])


@pytest.mark.parametrize("seed", range(20))
def test_an_unbounded_beam_finds_the_best_derivation(seed):
    random = np.random.default_rng(seed)
    gains = random.uniform(-2, 1, random.integers(1, 7, 2))
    assert best_derivation(gains * parse(gains, 50)) == pytest.approx(best_derivation(gains))


def test_the_inside_out_order_loses_its_weakest_link():
    gains = np.full((4, 4), -1.0)
    gains[range(4), [1, 3, 0, 2]] = 0.9, 0.8, 0.3, 0.7
    assert np.argwhere(parse(gains)).tolist() == [[0, 1], [1, 3], [3, 2]]


def test_a_narrow_beam_follows_any_inversion_of_a_long_sentence():
    for start, end in list(combinations(range(30), 2))[::29]:
        order = [*range(start), *range(end, 30), *range(start, end)]
        gains = np.eye(30)[order] - 0.3
        assert (parse(gains) == (gains > 0)).all()
