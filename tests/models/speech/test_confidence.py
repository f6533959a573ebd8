from math import log

import pytest

from motet_models.speech.confidence import word_confidences
from motet_shared.lattice_formats import read_lattice


def confidences(given):
    lattice = read_lattice(given)
    return sorted(zip(lattice.words, word_confidences(lattice).round(6), strict=True))


@pytest.mark.parametrize("offset", [0, -5000])
def test_a_word_has_the_posterior_of_all_its_arcs(offset):
    """The best path begins with "cat", though most of the probability is for "cap"."""
    first = ("cat", offset + log(0.4), 1), ("cap", offset + log(0.3), 2)
    first += (("cap", offset + log(0.3), 3),)
    nodes = first, (("one", 0, 3),), (("two", 0, 2),), (("six", 0, 1),)
    expected = [("cap", 0.6), ("cap", 0.6), ("cat", 0.4), ("one", 0.4), ("six", 0.3), ("two", 0.3)]
    assert confidences(repr(nodes)) == expected


def test_a_word_at_another_time_counts_apart():
    network = [{"no": 0.2, "so": 0.8}, {"no": 0.7, "go": 0.3}]
    assert confidences(network) == [("go", 0.3), ("no", 0.2), ("no", 0.7), ("so", 0.8)]
