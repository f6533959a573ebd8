from itertools import combinations
from math import prod

import numpy as np
import pytest

from motet_models.align.aligner import align, directional_hmms
from motet_models.align.direction import viterbi_positions
from motet_models.align.fertility import hill_climb, posteriors
from motet_models.align.ibm3 import MAX_SHIFT, fit_ibm3
from motet_models.align.ibm4 import fit_ibm4
from tests.aligned import DOUBLED, planted


def probability(links, factors, positions):
    fertilities = np.bincount(positions, minlength=links.shape[1])
    return prod(links[range(len(links)), positions]) * prod(
        prod(row[:fertility]) for row, fertility in zip(factors, fertilities, strict=True)
    )


def neighbourhood(positions, places):
    found = {tuple(positions)}
    for word in range(len(positions)):
        found |= {(*positions[:word], new, *positions[word + 1 :]) for new in range(places)}
    swaps = []
    for one, other in combinations(range(len(positions)), 2):
        swapped = list(positions)
        swapped[one], swapped[other] = swapped[other], swapped[one]
        swaps.append(tuple(swapped))
    return [list(each) for each in found.union(swaps)]


@pytest.mark.parametrize("seed", range(8))
def test_climbing_ends_on_a_summit_and_counts_its_neighbours(seed):
    random = np.random.default_rng(seed)
    words, places = random.integers(1, 6, 2)
    links, factors = random.random((words, places)), random.random((places, words + 1))
    start = random.integers(places, size=words)
    near = hill_climb(links, factors, start.copy())
    neighbours = neighbourhood(near.positions.tolist(), places)
    masses = np.array([probability(links, factors, each) for each in neighbours])
    assert probability(links, factors, near.positions) == pytest.approx(masses.max())
    assert masses.max() >= probability(links, factors, start)

    expected_links, expected_changes = np.zeros((words, places)), np.zeros((places, 3))
    for positions, mass in zip(neighbours, masses / masses.sum(), strict=True):
        expected_links[range(words), positions] += mass
        changes = np.bincount(positions, minlength=places) - near.fertilities
        expected_changes[range(places), changes + 1] += mass
    found_links, found_changes = posteriors(near)
    assert found_links == pytest.approx(expected_links)
    assert found_changes == pytest.approx(expected_changes)


def test_learns_fertility_and_order():
    source, target, _ = planted(600)
    alignment = align(source, target)
    hmm, _ = directional_hmms(alignment)
    ibm3 = fit_ibm3(alignment.grid, hmm)

    def share_with_two_words(positions):
        is_linked = positions < source.lengths[target.owners]
        fertilities = np.bincount((source.offsets[target.owners] + positions)[is_linked])
        return (fertilities[source.values == DOUBLED] == 2).mean()

    # Where a sentence has that word twice, the HMM may give one use three words.
    assert 0.8 < share_with_two_words(viterbi_positions(hmm, alignment.grid.cells)) < 0.9
    assert share_with_two_words(ibm3.positions) > 0.95
    assert share_with_two_words(fit_ibm4(alignment.grid, ibm3).positions) > 0.95
    placement = ibm3.placement
    assert placement.fertilities[[DOUBLED, DOUBLED + 1]].argmax(axis=1).tolist() == [2, 1]
    assert placement.fertilities.sum(axis=1) == pytest.approx(1)
    assert placement.distortions.argmax() == MAX_SHIFT
    assert placement.spurious == pytest.approx(0.1, abs=0.02)
