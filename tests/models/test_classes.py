from collections import Counter
from itertools import pairwise
from math import log

import numpy as np
import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import BEGIN, END, Vocabulary
from motet_models.classes import induce_classes


def likelihood(sentences, classes):
    texts = [[BEGIN, *(classes[word] for word in words), END] for words in sentences]
    pairs = Counter(pair for text in texts for pair in pairwise(text))
    sizes = Counter(kind for text in texts for kind in text[1:-1])
    return sum(n * log(n) for n in pairs.values()) - 2 * sum(n * log(n) for n in sizes.values())


def test_finds_parts_of_speech():
    random = np.random.default_rng(0)
    kinds = [["a", "the", "my"], ["cat", "dog", "bird", "fish"], ["sleeps", "eats"]]
    text = [[str(random.choice(words)) for words in kinds] for _ in range(200)]
    vocabulary = Vocabulary.counted(text)
    classes = induce_classes(vocabulary.encode(text), len(vocabulary), 3)
    assert classes[:3].tolist() == [0, 1, 2]
    assert sorted(list(set(classes[vocabulary.ids(words)])) for words in kinds) == [[3], [4], [5]]


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_raises_the_likelihood(seed):
    random = np.random.default_rng(seed)
    sentences = [random.integers(3, 12, random.integers(0, 7)).tolist() for _ in range(40)]
    classes = induce_classes(Ragged.of(sentences), 13, 4).tolist()
    reached = likelihood(sentences, classes)
    for word in range(3, 13):
        for other in range(3, 7):
            moved = [*classes[:word], other, *classes[word + 1 :]]
            assert likelihood(sentences, moved) <= reached + 1e-6
