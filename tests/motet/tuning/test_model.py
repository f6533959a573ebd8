import shutil

import pytest

from motet import Translator
from motet.corpus import Example
from motet.evaluation import Evaluation
from motet.tuning import tune_model
from motet_models.bundle import Bundle, Draft
from motet_models.rules.meaning import LM_FLOORS
from motet_models.search.storage import set_weights, system_settings
from motet_shared.errors import InputError
from motet_shared.strategy import Strategy
from tests.corpus import dialogue_pairs

DEV = [Example(source, (target,)) for source, target in dialogue_pairs(160, seed=71)]
TEST = [Example(source, (target,)) for source, target in dialogue_pairs(100, seed=72)]


@pytest.fixture
def draft(models, tmp_path):
    """A copy of the trained model, to tune again."""
    shutil.copytree(models / "zh-en", tmp_path / "zh-en")
    with Draft.revise(tmp_path, "zh-en") as draft:
        yield draft


def tune(draft, dev):
    tune_model(draft, list(draft.card.systems), dev, "quick", 0, lambda message: None)


def bleu(bundle, strategy):
    with Translator(bundle) as translator:
        return Evaluation("zh-en", TEST).run(translator, [strategy])[0].scores["BLEU"]


def test_tuning_repairs_bad_weights(draft):
    good = bleu(draft, "phrase")
    set_weights(draft, "phrase", {"words": 100 * system_settings(draft, "phrase").weights["lm"]})
    assert bleu(draft, "phrase") < good - 5
    tune(draft, DEV)
    assert bleu(draft, "phrase") > good - 2
    assert system_settings(draft, "phrase").weights["unknown"] == 1


@pytest.mark.parametrize("size", [1, 5])
def test_a_tiny_dev_set_does_no_harm(draft, size):
    before = bleu(draft, "phrase")
    tune(draft, [*DEV[:size], Example("？", ("?",))])
    assert {"fast", "best", "pool", *draft.card.systems} <= set(draft.card.strategies)
    assert len(draft.card.strategies["fast"].decodings) == 1
    assert bleu(draft, "phrase") > before - 2
    assert bleu(draft, "pool") > min(bleu(draft, system) for system in draft.card.systems) - 2


def test_a_dev_set_without_sentences_is_refused(draft):
    with pytest.raises(InputError, match="no sentence to tune on"):
        tune(draft, [Example(" ", ("hello",))])


def test_a_combination_is_sound_with_any_one_decoder(models):
    bundle = Bundle.open(models / "zh-en")
    strategy = bundle.card.strategies["pool"]
    with Translator(bundle) as translator:
        for decoding in strategy.decodings:
            alone = Strategy((decoding,), strategy.steps)
            texts = translator.translate([example.source for example in TEST], "zh", "en", alone)
            score = Evaluation("zh-en", TEST).score(texts)["BLEU"]
            assert score > bleu(bundle, decoding.system) - 3


def test_named_strategies_replace_the_choice(draft):
    arguments = draft, list(draft.card.systems), DEV[:8], "quick", 0, lambda message: None
    with pytest.raises(InputError, match="no strategy 'guess': choose from phrase"):
        tune_model(*arguments, strategies=["guess"])
    tune_model(*arguments, strategies=["phrase-rescored"])
    assert draft.card.strategies["best"] == draft.card.strategies["phrase-rescored"]
    assert "pool" not in draft.card.strategies


def test_a_round_that_loses_bleu_is_not_kept(draft, monkeypatch):
    good, found = bleu(draft, "phrase"), system_settings(draft, "phrase").weights
    ruinous = found | {"lm": -found["lm"], "phrase-forward": -1.0}
    monkeypatch.setattr("motet.tuning.system_tuner.fit_system_weights", lambda *_: dict(ruinous))
    tune_model(draft, ["phrase"], DEV, "quick", 0, lambda message: None)
    assert bleu(draft, "phrase") == pytest.approx(good, abs=1)


def test_best_minds_missing_words_whatever_bleu_says(models):
    last = Bundle.open(models / "zh-en").card.strategies["best"].steps[-1]
    assert last.weights["content-kept"] >= 0.5
    assert last.weights["meaning-mismatches"] >= 4


def test_tuning_keeps_the_floors_of_meaning_in_every_decoder(models):
    bundle = Bundle.open(models / "zh-en")
    for system in bundle.card.systems:
        weights = system_settings(bundle, system).weights
        assert weights["invented-facts"] == 1
        assert all(weights[name] >= floor * weights["lm"] for name, floor in LM_FLOORS.items())
