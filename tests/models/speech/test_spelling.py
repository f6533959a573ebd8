"""The search over graphemes against trying everything, and the costs that it uses."""

import random
from functools import cache
from itertools import islice, product

import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import score_sentences
from motet_models.speech.class_model import train_classes
from motet_models.speech.graphemes import GAP, Graphemes
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import TranscriptLine
from motet_models.speech.misspellings import (
    USUAL_WEIGHTS,
    Speller,
    SpellingHabits,
    SpellingRepairer,
    weights_of,
)
from motet_models.speech.rules import Phonetics, SpeechRules
from motet_models.speech.spelling_search import edge_features
from motet_shared.languages import language

PHONETICS = Phonetics({letter: letter for letter in "abdt"}, {"dt": 1.5}, {" ": 1.0, "a": 2.0})
WORDS = ("ab", "bad", "bat", "dab", "tad")


def distance(costs, said, heard):
    @cache
    def rest(i, j):
        ways = [0.0] if (i, j) == (len(said), len(heard)) else []
        if i < len(said):
            ways.append(costs[said[i], GAP] + rest(i + 1, j))
        if j < len(heard):
            ways.append(costs[GAP, heard[j]] + rest(i, j + 1))
        if i < len(said) and j < len(heard):
            ways.append(costs[said[i], heard[j]] + rest(i + 1, j + 1))
        return min(ways)

    return rest(0, 0)


def repairer_for(generator):
    vocabulary = Vocabulary(WORDS)
    text = vocabulary.encode(generator.choices(WORDS, (1, 9, 1, 3, 3), k=3) for _ in range(40))
    spoken = LatticeSearch(vocabulary, train_ngram_model(text, len(vocabulary), 3))
    classes, rules = train_classes(text, len(vocabulary), 2), SpeechRules(phonetics=PHONETICS)
    return SpellingRepairer(Speller(spoken, classes, Vocabulary([]), (), rules), SpellingHabits())


@pytest.mark.parametrize("heard", ["bat tat", "batdab", "ba dtad", "bd ab", "d ab bad"])
def test_the_best_repair_is_the_best_of_all_sentences(heard):
    repairer = repairer_for(random.Random(heard))
    speller, costs = repairer.speller, repairer.model.costs
    spell = speller.graphemes.spell

    def score(said):
        logprob = score_sentences(repairer.model.words, speller.vocabulary.encode([said]))[0]
        return logprob - distance(costs, spell(*said), spell(*heard.split()))

    best = max(score(said) for size in (1, 2, 3) for said in product(WORDS, repeat=size))
    # With a bonus for each unknown word that is replaced, so that none is kept.
    weights = weights_of({"lm": 1, "respelling-distance": -1, "unknown": 5, "stumble": -99})
    [graph] = repairer.graphs(TranscriptLine(heard, language("en")), weights)
    bonus = 5 * sum(word not in WORDS for word in heard.split())
    assert graph.edges["score"][next(graph.paths())[-1]] - bonus == pytest.approx(best, abs=1e-3)


def test_paths_come_best_first_and_their_features_give_their_scores():
    repairer, weights = repairer_for(random.Random(0)), weights_of(USUAL_WEIGHTS)
    [graph] = repairer.graphs(TranscriptLine("bat tat dabad", language("en")), weights)
    paths = [*islice(graph.paths(), 40)]
    features = edge_features(repairer.model, graph.line, graph.edges)
    scores = [features[path].sum(axis=0) @ weights for path in paths]
    assert len({*map(tuple, paths)}) == 40
    assert scores == pytest.approx(sorted(scores, reverse=True), abs=1e-3)
    assert scores[0] == pytest.approx(graph.edges["score"][paths[0][-1]], abs=1e-3)


def test_an_alignment_is_the_cheapest():
    graphemes, generator = Graphemes(PHONETICS), random.Random(0)
    for _ in range(20):
        said, heard = (graphemes.spell(*generator.choices(WORDS, k=k)) for k in (2, 3))
        cost = sum(map(graphemes.assumed.item, graphemes.align(said, heard)))
        assert cost == pytest.approx(distance(graphemes.assumed, said, heard))


def test_a_mistake_that_is_often_made_costs_less():
    graphemes = Graphemes(PHONETICS)
    b, d, t, _ = graphemes.spell("bdt")
    learnt = graphemes.costs([("b", "b", 30), ("b", "t", 10), ("d", "d", 40)])
    assert graphemes.costs([])[b, t] == pytest.approx(graphemes.assumed[b, t])
    assert learnt[b, t] < 2 < graphemes.assumed[b, t]
    assert learnt[d, t] > graphemes.assumed[d, t]
