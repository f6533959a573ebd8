from itertools import combinations
from math import prod

import numpy as np
import pytest

from motet_models.align.aligner import align, train_hmms
from motet_models.align.fertility import hill_climb, posteriors
from motet_models.align.ibm3 import MAX_SHIFT, train_ibm3
from motet_models.arrays.vocabulary import Vocabulary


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
    random = np.random.default_rng(0)
    meanings = {word: [word.upper()] for word in "abcdefgh"} | {"not": ["NE", "PAS"]}
    sources = [random.choice(list(meanings), 4, replace=False).tolist() for _ in range(400)]
    targets = [[each for word in words for each in meanings[word]] for words in sources]
    source, target = Vocabulary.counted(sources), Vocabulary.counted(targets)
    alignment = align(source.encode(sources), target.encode(targets))
    # HMMs trained to agree link one to one, and would leave the second word to the null word.
    hmm, _ = train_hmms(alignment.grid, alignment.ibm1, agree=False)
    placement = train_ibm3(alignment.grid, hmm, len(source)).placement
    assert placement.fertilities[source.ids(["not", "a"])].argmax(axis=1).tolist() == [2, 1]
    assert placement.fertilities.sum(axis=1) == pytest.approx(1)
    assert placement.distortions.argmax() == MAX_SHIFT
    assert placement.spurious < 0.05
