import random

import numpy as np
import pytest
from sacrebleu.metrics.lib_ter import translation_edit_rate

from motet_models.arrays.types import frozen
from motet_models.combine.aligners.ter import count_edits


def edits(hypothesis, reference):
    links = np.empty(len(hypothesis), np.int32)
    words = [frozen(np.array(one, np.int32)) for one in (hypothesis, reference)]
    return count_edits(*words, links), links.tolist()


@pytest.mark.parametrize(
    ("pairs", "lengths", "words"),
    [(150, (6, 6), 3), (60, (16, 16), 8), (4, (70, 70), 40), (2, (40, 40), 3), (10, (2, 130), 9)],
)
def test_edits_are_sacrebleus(pairs, lengths, words):
    rng = random.Random(words)
    for _ in range(pairs):
        one, other = (rng.choices(range(words), k=rng.randint(0, most)) for most in lengths)
        assert edits(one, other)[0] == translation_edit_rate(one, other)[0]


def test_a_shifted_phrase_is_one_edit_and_keeps_its_links():
    assert edits([4, 5, 1, 2, 3, 9], [1, 2, 3, 4, 5, 6]) == (2, [3, 4, 0, 1, 2, 5])
