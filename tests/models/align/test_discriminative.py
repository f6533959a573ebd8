from collections import defaultdict
from itertools import compress, pairwise, product

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from motet_models.align.discriminative import log_likelihood_ratios
from motet_models.align.link_mert import AlignmentLists, line_search
from motet_models.align.link_search import Candidates, best_alignments
from motet_models.arrays.types import frozen


def structure(links):
    back = [one - other for (_, one), (_, other) in pairwise(links) if other < one]
    partners = defaultdict(list), defaultdict(list)
    for source, target in links:
        partners[0][source].append(target)
        partners[1][target].append(source)
    steps = [[step for row in side.values() for step in np.diff(row)] for side in partners]
    gaps = sum(step > 1 for side in steps for step in side)
    return [len(back), sum(back), *map(len, steps), gaps]


@pytest.mark.parametrize("seed", range(5))
def test_a_beam_with_room_for_all_scores_each_alignment_once(seed):
    random = np.random.default_rng(seed)
    cells = sorted(map(tuple, random.permutation([*np.ndindex(3, 4)])[:6].tolist()))
    gains, weights = random.normal(size=6), random.normal(size=5)
    candidates = frozen(Candidates(np.array([0, 6]), *np.array(cells).T.copy()))
    links, [structures], [scores] = best_alignments(
        candidates, gains, random.permutation(6), weights, 64
    )
    assert {*map(tuple, links.tolist())} == {*product((False, True), repeat=6)}
    assert structures.tolist() == [structure([*compress(cells, each)]) for each in links]
    assert scores == pytest.approx(links @ gains + structures @ weights)


@pytest.mark.parametrize("seed", range(5))
def test_a_line_search_is_as_good_as_any_step(seed):
    random = np.random.default_rng(seed)
    counts = np.dstack((random.integers(0, 5, (8, 6)), random.integers(10, 15, (8, 6))))
    lists = AlignmentLists(random.normal(size=(8, 6, 3)), counts.astype(float))
    weights, direction = random.normal(size=(2, 3))
    errors = [lists.error_rate(weights + step * direction) for step in np.linspace(-2, 2, 400)]
    step = line_search(lists, weights, direction)
    assert lists.error_rate(weights + step * direction) <= min(errors)


def test_association_is_half_the_g_statistic_of_words_that_attract():
    g = chi2_contingency([[8, 2], [12, 78]], correction=False, lambda_="log-likelihood").statistic
    ratios = log_likelihood_ratios(np.array([8.0, 1.0]), np.full(2, 10.0), np.full(2, 20.0), 100)
    assert ratios == pytest.approx([g / 2, 0])
