from itertools import pairwise
from typing import get_args

import numpy as np
import pytest

from motet_models.align.aligner import align, directional_hmms
from motet_models.align.discriminative import GoldLinks
from motet_models.align.itg import train_itg
from motet_models.align.methods import Aligners
from motet_models.align.names import AlignerName
from motet_models.align.symmetrise import DEFAULT_HEURISTIC
from motet_models.arrays.ragged import Ragged
from tests.aligned import DOUBLED, PARTICLE, SECOND_HALF, link_set, planted

SOURCE, TARGET, EXPECTED = planted(600)


@pytest.fixture(scope="module")
def alignment():
    return align(SOURCE, TARGET)


@pytest.mark.parametrize("name", get_args(AlignerName))
def test_each_aligner_recovers_a_planted_alignment(alignment, name):
    [links] = Aligners(alignment).links(name, [DEFAULT_HEURISTIC])
    found = link_set(links)
    # IBM 1 knows no positions, so it cannot tell two uses of a word apart.
    recall, precision = (0.9, 0.85) if name == "ibm1" else (0.97, 0.93)
    assert len(found & EXPECTED) > recall * len(EXPECTED)
    assert len(found & EXPECTED) > precision * len(found)


def test_there_is_an_alignment_for_each_aligner_and_heuristic(alignment):
    narrow, wide = map(link_set, Aligners(alignment).links("hmm", ["intersection", "union"]))
    assert narrow < wide


def test_the_discriminative_aligner_follows_the_convention_of_gold_links(alignment):
    def is_second_half(link):
        return TARGET.row(link[0])[link[2]] == SECOND_HALF

    def second_halves(gold):
        [links] = Aligners(alignment, gold).links("discriminative", [DEFAULT_HEURISTIC])
        return sum(map(is_second_half, link_set(links)))

    kept = sorted(link for link in EXPECTED if not is_second_half(link))
    rows = [[at for link in kept if link[0] == row for at in link[1:]] for row in range(300, 600)]
    doubled = np.count_nonzero(SOURCE.values == DOUBLED)
    assert second_halves(None) > 0.9 * doubled
    assert second_halves(GoldLinks(300, Ragged.of(rows))) < 0.1 * doubled


def test_the_itg_learns_how_often_words_swap_and_which_head_blocks(alignment):
    model = train_itg(alignment.grid, directional_hmms(alignment))
    links = sorted(EXPECTED)
    swaps = sum(one[0] == other[0] and one[2] > other[2] for one, other in pairwise(links))
    inner_nodes = len(TARGET.values) - TARGET.row_count
    assert model.rules[1] / model.rules.sum() == pytest.approx(swaps / inner_nodes, rel=0.2)
    assert model.heads[0][[DOUBLED, DOUBLED + 1]].argmax(axis=1).tolist() == [2, 1]
    assert model.heads[1][PARTICLE].argmax() == 0


def test_empty_sentences_get_no_links():
    alignment = align(Ragged.of([[3], [], [4], []]), Ragged.of([[3], [4], [], []]))
    for name in get_args(AlignerName):
        [links] = Aligners(alignment).links(name, ["union"])
        assert links.lengths.tolist()[1:] == [0, 0, 0]
