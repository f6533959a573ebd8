"""The decoders that work from left to right, against an enumeration of every derivation."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from motet_models.rules.table import Grammar
from motet_models.search.extra_models import extra_models, save_class_model
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.scorers.tuples import TupleModel
from motet_models.search.searcher import Searcher
from motet_shared.sentence import Sentence
from tests.models.search.toy import (
    TARGET,
    UNBOUNDED,
    Toy,
    assert_lists_the_best,
    logprob,
    options,
    weighted,
)


def every_derivation(rules, source, settings, todo, last_end=0, jumps=0):
    """Each as a list of (start, end, rule)."""
    if not todo:
        yield []
    for start in todo[: settings.ibm_window]:
        for end in range(start + 1, len(source) + 1):
            jump_back = 0 if start == todo[0] else end - todo[0]
            if (
                end - 1 not in todo
                or max(abs(start - last_end), jump_back) > settings.distortion_limit
            ):
                break
            rest = [position for position in todo if not start <= position < end]
            made = jumps + (start != last_end)
            to_finish = sum(after != before + 1 for before, after in pairwise([end - 1, *rest]))
            if 0 < settings.jump_limit < made + to_finish:
                continue
            for tail in every_derivation(rules, source, settings, rest, end, made):
                yield from (
                    [(start, end, rule), *tail] for rule in options(rules, source[start:end])
                )


def scored_derivations(toy, name, source, settings):
    weights, lm_score = settings.weights, cache(toy.lm_score)
    for steps in every_derivation(toy.ranked_rules(name), source, settings, [*range(len(source))]):
        words = tuple(word for *_, rule in steps for word in rule.target)
        score = weighted({"lm": lm_score(words)} | sequence_features(toy, weights, steps), weights)
        for (last_start, last_end, last), (start, end, rule) in pairwise([(None, 0, None), *steps]):
            orientation = 0 if start == last_end else 1 if end == last_start else 2
            features = rule.features | {"distortion": -abs(start - last_end)}
            features[REORDERING_FEATURES[orientation]] = rule.reordering[orientation]
            if last:
                features[REORDERING_FEATURES[3 + orientation]] = last.reordering[3 + orientation]
            score += weighted(features, weights)
        yield words, score


def sequence_features(toy, weights, steps):
    """What the extra models give the whole translation, read as their training text was."""
    words = TARGET.encode([[word for *_, rule in steps for word in rule.target]])
    features = {
        name: logprob(lm, symbols[words.values]) for name, (lm, symbols) in extra_models(toy.draft)
    }
    if "tuple-lm" in weights:
        lm, parts = toy.draft.load("tuple-lm", TupleModel)
        features["tuple-lm"] = logprob(lm, parts.take([rule.number for *_, rule in steps]).values)
    return features


def assert_equals_brute_force(toy, name, lengths, **limits):
    searcher = toy.searcher(name, **limits)
    sources = [toy.sentence(length) for length in lengths]
    lists = searcher.search([Sentence(source) for source in sources], 60, **UNBOUNDED)
    for source, nbest in zip(sources, lists, strict=True):
        assert_lists_the_best(nbest, scored_derivations(toy, name, source, searcher.settings), 60)


@pytest.mark.parametrize("name", ["phrase", "tuple"])
@pytest.mark.parametrize(
    ("order", "limits"),
    [
        (3, {"ibm_window": 6}),
        (5, {"distortion_limit": 3}),
        (2, {"ibm_window": 2}),
        (4, {"distortion_limit": 0}),
        (1, {"distortion_limit": 2}),
        (3, {"jump_limit": 2}),
        (3, {"jump_limit": 3}),
    ],
)
def test_an_unbounded_beam_equals_brute_force(tmp_path, name, order, limits):
    toy = Toy(tmp_path, sum(limits.values()), order)
    assert_equals_brute_force(toy, name, (1, 2, 3, 4, 4, 5), table_limit=2, **limits)


def test_so_it_does_with_the_class_model(tmp_path):
    toy = Toy(tmp_path, 0)
    save_class_model(toy.draft, toy.corpus.target)
    assert_equals_brute_force(toy, "phrase", (1, 2, 3, 4, 4), table_limit=2)


def test_a_stored_operation_model_gives_way_to_its_cost_for_each_word(tmp_path):
    toy = Toy(tmp_path, 0)
    settings = toy.searcher("phrase").settings
    rules = toy.draft.load("phrases", Grammar).table.rules
    lengths = np.float32(rules["last_symbol"] - rules["first_symbol"]) * ~rules["has_slots"]
    toy.draft.save("phrases-guesses/operations", -3 * lengths)
    toy.draft.save("systems/phrase/settings", settings.with_weights({"operations": 0.05}))

    searcher, source = Searcher(toy.draft, "phrase"), tuple("ABC")
    expected = settings.with_weights({"words": settings.weights["words"] - 0.1})
    assert searcher.settings.weights == pytest.approx(expected.weights)
    [nbest] = searcher.search([Sentence(source)], 20, **UNBOUNDED)
    assert_lists_the_best(nbest, scored_derivations(toy, "phrase", source, expected), 20)


def test_the_table_holds_the_rules_that_it_was_given(tmp_path):
    toy = Toy(tmp_path, 0)
    toy.searcher("phrase")
    kept = toy.ranked_rules("phrase")
    for source, rules in toy.rules.items():
        given, found = (
            sorted((rule.target, *rule.links, *np.float32(rule.reordering)) for rule in each)
            for each in (rules, kept[source])
        )
        assert found == given


def test_coverage_moves_on_past_64_words(tmp_path):
    source = tuple(f"w{position}" for position in range(200))
    [nbest] = (
        Toy(tmp_path, 0).searcher("phrase", distortion_limit=62).search([Sentence(source)], 20)
    )
    assert len(nbest) == 20
    assert nbest.hypothesis(0) == list(source)
    assert all(sorted(nbest.alignment(rank)) == list(range(200)) for rank in range(20))
