"""Every statistical preset with several decoders, trained to the end on a tiny corpus."""

import sys

import pytest
from sacrebleu import corpus_bleu

from motet import Translator
from motet.corpus import Example
from motet.training import train
from motet.training.recipe import PRESETS
from motet_models.syntax.parser import has_parser
from motet_shared.syntax import parsed_languages
from tests.corpus import dialogue_pairs, unseen_pairs

PAIRS = dialogue_pairs(300)
UNSEEN = unseen_pairs(32, PAIRS)
DEV, (SOURCES, REFERENCES) = UNSEEN[:12], zip(*UNSEEN[12:], strict=True)
EXACT = {
    "玛丽在医院工作。": "Mary works at the hospital.",
    "巴黎的银行很干净。": "The bank in Paris is very clean.",
}
"""Neither is in the corpus, and both need reordering."""
USUAL = {"select", "mbr", "pool", "cascade", "cn-wra"}
NETWORKS = {"cn-ter", "cn-cla", "cn-ihmm", "cn-giza", "cn-inchmm", "cn-rescore"}
COMBINATIONS = {"default": USUAL, "full": {*USUAL, "expand", "vote", "vote-simple", *NETWORKS}}


@pytest.fixture
def without_spacy(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    has_parser.cache_clear()
    yield
    has_parser.cache_clear()


def train_and_check(preset, out):
    corpus, dev = ([Example(zh, (en,)) for zh, en in pairs] for pairs in (PAIRS, DEV))
    # With a class model, each of the decoders that only `full` has would be compiled once more.
    options = {"dictionary": False} | ({"class-lm": False} if preset == "full" else {})
    model = train(corpus, "zh-en", out, dev=dev, preset=preset, options=options)
    recipe, systems, strategies = PRESETS[preset], model.card.systems, model.card.strategies
    assert set(systems) == {
        name for name in recipe.decoders if all(map(has_parser, parsed_languages(name, "zh-en")))
    }
    rescored = {f"{name}-rescored" for name in systems}
    combinations = recipe.strategies or COMBINATIONS[recipe.effort]
    assert set(strategies) - {"speech"} == {"fast", "best", *systems, *rescored, *combinations}
    if recipe.strategies:
        assert strategies["best"] == strategies[recipe.strategies[0]]

    with Translator(model) as translator:
        # On so small a dev set, `full` may choose any one system as `best`.
        combined = "pool" if preset == "full" else "best"
        assert translator.translate([*EXACT], "zh", "en", combined) == [*EXACT.values()]
        outputs = {name: translator.translate(SOURCES, "zh", "en", name) for name in strategies}
    bleu = {name: corpus_bleu(texts, [REFERENCES]).score for name, texts in outputs.items()}
    assert min(bleu.values()) > 70, bleu
    assert bleu["best"] > max(78, min(bleu[name] for name in systems) - 3), bleu
    return model


@pytest.mark.parametrize("preset", [name for name in PRESETS if name not in ("quick", "neural")])
def test_a_preset_publishes_its_strategies_and_each_translates_new_sentences(preset, tmp_path):
    train_and_check(preset, tmp_path)


@pytest.mark.usefixtures("without_spacy")
def test_without_spacy_the_tree_decoders_are_left_out(tmp_path):
    model = train_and_check("i2r-2010", tmp_path)
    assert list(model.card.systems) == ["phrase", "btg-bound", "phrase@agreement"]
