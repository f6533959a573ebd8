import random
from functools import partial

import numpy as np

from motet_models.combine.aligners.hmm import LONGEST_JUMP
from motet_models.combine.aligners.registry import WordMatcher
from motet_models.combine.aligners.similarity import PairModel
from motet_models.combine.network.entries import gather_entries
from motet_shared.nbest import NBest

IDS = {word: index for index, word in enumerate([*"abcdefgh", "taxi", "cab"], 3)}


def ids(words):
    return np.array([IDS[word] for word in words], np.int32)


def test_the_trained_aligner_pairs_words_that_stood_for_each_other():
    rng = random.Random(0)
    frames = [(rng.sample("abcd", 2), rng.sample("efgh", 2)) for _ in range(200)]
    model = PairModel.train(
        *([ids([*left, word, *right]) for left, right in frames] for word in ("taxi", "cab"))
    )
    assert model.jumps.argmax() == LONGEST_JUMP + 1

    lists = {"one": NBest.of([["a", "taxi", "e"]]), "two": NBest.of([["a", "h", "cab", "b", "e"]])}
    [entries] = gather_entries([lists], {"one": 1.0, "two": 0.01})
    words = entries.nbest.words
    arcs = WordMatcher(entries, partial(model.similarities, ids(words)), model.jumps).arcs(
        "giza", 1
    )
    slots = dict(zip(arcs.words.tolist(), arcs.slots.tolist(), strict=True))
    assert slots[words.index("taxi")] == slots[words.index("cab")]
