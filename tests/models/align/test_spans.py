import pytest

from motet_models.align.spans import consistent_blocks
from tests.aligned import aligned_corpus, brute_force_blocks, random_rows


@pytest.mark.parametrize("limits", [(1, 1), (2, 4), (3, 2), (50, 50)])
def test_blocks_are_those_of_the_definition(limits):
    rows = random_rows(200, seed=1)
    expected = [
        (sentence, *block)
        for sentence, row in enumerate(rows)
        for block in brute_force_blocks(*row, *limits)
    ]
    assert consistent_blocks(aligned_corpus(rows), *limits).tolist() == expected
