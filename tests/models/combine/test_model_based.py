import random

import numpy as np

from motet_models.combine.aligners.hmm import LONGEST_JUMP
from motet_models.combine.aligners.model_based import TrainedMatcher, train_pair_model
from motet_models.combine.network.entries import gather_entries
from motet_shared.nbest import NBest

IDS = {word: index for index, word in enumerate([*"abcdefgh", "taxi", "cab"], 3)}


def ids(words):
    return np.array([IDS[word] for word in words], np.int32)


def test_the_trained_aligner_pairs_words_that_stood_for_each_other():
    rng = random.Random(0)
    frames = [(rng.sample("abcd", 2), rng.sample("efgh", 2)) for _ in range(200)]
    model = train_pair_model(
        *([ids([*left, word, *right]) for left, right in frames] for word in ("taxi", "cab"))
    )
    assert model.jumps.argmax() == LONGEST_JUMP + 1

    lists = {"one": NBest.of([["a", "taxi", "e"]]), "two": NBest.of([["a", "h", "cab", "b", "e"]])}
    [entries] = gather_entries([lists], {"one": 1.0, "two": 0.01})
    words = entries.nbest.words
    arcs = TrainedMatcher(entries, ids(words), model).arcs("giza", 1)
    slots = dict(zip(arcs.words.tolist(), arcs.slots.tolist(), strict=True))
    assert slots[words.index("taxi")] == slots[words.index("cab")]
