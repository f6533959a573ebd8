from itertools import product

import numpy as np
import pytest

from motet_models.align.hmm import forward_backward
from motet_models.align.viterbi import viterbi


@pytest.mark.parametrize(("steps", "positions"), [(0, 2), (2, 0), (1, 1), (4, 3), (3, 5)])
def test_forward_backward_sums_over_every_path_and_viterbi_finds_the_best(steps, positions):
    random = np.random.default_rng(steps)
    emissions, nulls = random.random((steps, positions)), random.random(steps)
    transitions = random.random((positions + 1, positions + 1))
    posteriors, uses, total = np.zeros_like(emissions), np.zeros_like(transitions), 0
    paths = {}
    for path in product([None, *range(positions)], repeat=steps):
        links = [(step, position) for step, position in enumerate(path) if position is not None]
        visited = [position for _, position in links]
        moves = list(zip([0, *(p + 1 for p in visited)], [*visited, positions], strict=True))
        score = np.prod([nulls[s] if p is None else emissions[s, p] for s, p in enumerate(path)])
        score *= np.prod([transitions[move] for move in moves])
        total += score
        paths[score] = [positions if position is None else position for position in path]
        for link in links:
            posteriors[link] += score
        for move in moves:
            uses[move] += score

    found = forward_backward(emissions, nulls, transitions)
    np.testing.assert_allclose(found[0], posteriors / total)
    np.testing.assert_allclose(found[1], uses / total)
    assert found[2] == pytest.approx(np.log(total))
    best = np.empty(steps, np.int64)
    viterbi(emissions, nulls, transitions, best)
    assert best.tolist() == paths[max(paths)]


def test_a_long_sentence_does_not_underflow():
    tiny = np.full((300, 4), 1e-12)
    posteriors, _, _ = forward_backward(tiny, np.zeros(300), np.full((5, 5), 0.2))
    np.testing.assert_allclose(posteriors, 0.25)
