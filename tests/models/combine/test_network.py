import random
from itertools import product

import numpy as np
import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.combine.aligners.registry import ALIGNERS, WordMatcher
from motet_models.combine.network.arcs import feature_names
from motet_models.combine.network.builder import build_network
from motet_models.combine.network.decoder import Networks, decode_networks
from motet_models.combine.network.entries import gather_entries
from motet_models.combine.network.scorers import EMPTY
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model, score_sentences
from motet_shared.nbest import UNLINKED, NBest

WORDS = ["a", "an", "book", "books", "room", "the", "want", "."]
VOCABULARY = Vocabulary(WORDS)
MAJORITY = {"word-votes": 2, "words": -1}


def networks(sentences, aligner, backbones=1):
    lists = {str(place): NBest.of([words]) for place, words in enumerate(sentences)}
    [entries] = gather_entries([lists], dict.fromkeys(lists, 1.0))
    lm_words = VOCABULARY.encode([word] for word in entries.nbest.words)
    return Networks(entries, WordMatcher(entries).arcs(aligner, backbones), lm_words)


def decode(built, weights, nbest=1, lm=None):
    names = feature_names([str(place) for place in range(built.entries.posteriors.shape[1])])
    return decode_networks([built], names, weights, lm, nbest)[0]


def spelled(built, arcs):
    return [built.entries.nbest.words[word] for word in built.arcs.words[arcs] if word != EMPTY]


def random_sentences(rng, count, longest, markers=()):
    sentences = [[*rng.choices(WORDS, k=rng.randint(0, longest)), *markers] for _ in range(count)]
    return [rng.sample(words, len(words)) for words in sentences]


@pytest.mark.parametrize("aligner", ALIGNERS)
def test_every_input_is_a_path_up_to_reordering(aligner):
    rng = random.Random(1)
    for _ in range(60):
        built = networks(random_sentences(rng, rng.randint(1, 6), 12), aligner)
        entered = built.entries.nbest
        for row, arcs in enumerate(built.arcs.taken):
            assert built.arcs.slots[arcs].tolist() == [*range(built.arcs.bounds[-1])]
            assert sorted(spelled(built, arcs)) == sorted(entered.hypothesis(row))
        assert spelled(built, built.arcs.taken[0]) == entered.hypothesis(0)


@pytest.mark.parametrize("aligner", ALIGNERS)
def test_a_right_sentence_that_no_input_held(aligner):
    inputs = [
        "we has booked a quiet room for two nights",
        "we have book a quiet room for two nights",
        "for two nights we have booked a the quiet room",
        "we have booked a quiet rooms for two night",
        "we have booked quiet room for two nights",
    ]
    best = decode(networks([text.split() for text in inputs], aligner), MAJORITY)
    assert " ".join(best.hypothesis(0)) == "we have booked a quiet room for two nights"


@pytest.mark.parametrize("aligner", ALIGNERS)
def test_a_moved_phrase_needs_no_slots_of_its_own(aligner):
    built = networks([[*"abcdefgh"], [*"efghabcd"]], aligner)
    assert spelled(built, built.arcs.taken[1]) == spelled(built, built.arcs.taken[0])


@pytest.mark.parametrize("aligner", ALIGNERS)
def test_every_path_has_each_marker_once(aligner):
    rng = random.Random(2)
    for _ in range(40):
        built = networks(random_sentences(rng, 4, 7, ["<0>", "<1>", "<5>"]), aligner, 2)
        paths = decode(built, {"words": rng.choice([-5, 5])}, nbest=30)
        for rank in range(len(paths)):
            assert sorted(w for w in paths.hypothesis(rank) if "<" in w) == ["<0>", "<1>", "<5>"]


def test_decoding_equals_trying_every_path():
    rng = random.Random(3)
    text = VOCABULARY.encode(random_sentences(rng, 50, 6))
    lm = build_model(estimate_ngrams(text, len(VOCABULARY), 3))
    tried = 0
    while tried < 25:
        inputs = random_sentences(rng, 3, 3)
        built = networks(inputs, "ter")
        arcs = built.arcs
        choices = [np.flatnonzero(arcs.slots == slot) for slot in range(arcs.bounds[-1])]
        if np.prod([*map(len, choices)]) > 24:  # beyond the pop limit, search may miss paths
            continue
        tried += 1
        weights = {"words": 1.0, "empty-arcs": 0.3, "word-votes": 0.9, "lm": 0.4}
        weights |= {"2-gram-votes": 0.7, "3-grams-seen": 0.2, "4-gram-votes:1": 0.5}

        expected = {}
        for path in product(*choices):
            words = spelled(built, list(path))
            score = 0.7 * sum(map(np.mean, holders(words, inputs, 2)))
            score += 0.2 * sum(map(any, holders(words, inputs, 3)))
            score += 0.5 * sum(held[1] - np.mean(held) for held in holders(words, inputs, 4))
            score += 0.4 * score_sentences(lm, VOCABULARY.encode([words]))[0]
            score += sum(
                0.3 if arcs.words[a] == EMPTY else 1 + 0.9 * arcs.votes[a] for a in path[:-1]
            )
            expected[tuple(words)] = max(score, expected.get(tuple(words), -np.inf))

        paths = decode(built, weights, 100, lm)
        found = {tuple(paths.hypothesis(rank)): paths.scores[rank] for rank in range(len(paths))}
        assert found == pytest.approx(expected, abs=1e-4)
        assert paths.ranked(weights).scores == pytest.approx(paths.scores, abs=1e-4)


def holders(words, inputs, order):
    """For each n-gram of the words, which inputs hold it."""

    def ngrams(sentence):
        framed = ["<s>", *sentence, "</s>"]
        return list(zip(*(framed[start:] for start in range(order)), strict=False))

    return [[ngram in ngrams(one) for one in inputs] for ngram in ngrams(words)]


def test_a_word_takes_the_slot_of_its_link_even_if_another_slot_holds_it():
    hypotheses = frozen(Ragged.of([[0, 1, 2], [0, 1], [1]]))
    links = np.array([0, 1, 2, 0, 2, UNLINKED], np.int32)
    slots = build_network(hypotheses, 0, frozen(np.zeros(3, bool)), links)
    assert slots.tolist() == [0, 1, 2, 0, 2, 1]


def test_a_marker_that_a_system_translated_competes_with_its_translation():
    inputs = ["<0> has a room", "suzuki has a book", "suzuki has the room"]
    built = networks([*map(str.split, inputs)], "ter")
    paths = decode(built, MAJORITY, nbest=20)
    assert paths.hypothesis(0) == ["suzuki", "has", "a", "room"]
    assert {len(paths.hypothesis(rank)) for rank in range(len(paths))} == {4}
