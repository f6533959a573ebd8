import shutil

import numpy as np
import pytest
from sacrebleu import corpus_bleu

from motet import Translator
from motet.corpus import Example
from motet.tuning.budget import BUDGETS
from motet.tuning.dev_set import split_dev
from motet.tuning.plans import plan_model, plan_strategies
from motet.tuning.strategy_tuner import StrategyTuner
from motet_models.bundle import Draft
from motet_shared.strategy import Decoding
from tests.corpus import dialogue_pairs

DECODINGS = [Decoding("phrase", 20), Decoding("btg-bound", 20)]
NETWORKS = {"cn-ter", "cn-cla", "cn-ihmm", "cn-giza", "cn-inchmm", "cn-wra", "cn-rescore"}
COMBINATIONS = {"select", "mbr", "pool", "cascade", "expand", "vote", "vote-simple", *NETWORKS}
LINK = "https://a.example/Room?id=7"


@pytest.mark.parametrize(
    ("effort", "named", "in_use", "planned"),
    [
        ("quick", (), (), {"mbr", "pool"}),
        ("default", (), (), {"select", "mbr", "pool", "cascade", "cn-wra"}),
        ("full", (), (), COMBINATIONS),
        ("quick", ("all",), (), COMBINATIONS),
        ("quick", (), ("best", "vote", "hiero"), {"mbr", "pool", "vote"}),
        ("full", ("expand",), ("vote",), {"expand", "best"}),
    ],
)
def test_the_combinations_are_those_named_or_else_the_efforts_and_those_in_use(
    effort, named, in_use, planned
):
    plans = plan_model(["phrase", "btg-bound"], effort, named, in_use=in_use)
    assert plans.keys() & {*COMBINATIONS, "best"} == planned


def test_a_system_for_unpunctuated_text_joins_no_combination():
    plans = plan_strategies([*DECODINGS, Decoding("phrase@unpunctuated", 20)])
    for name in COMBINATIONS:
        assert [each.system for each in plans[name].decodings] == ["phrase", "btg-bound"]


def test_every_combination_tunes_and_translates_with_or_without_a_decoder(models, tmp_path):
    shutil.copytree(models / "zh-en", tmp_path / "zh-en")
    dev = [Example(zh, (en,)) for zh, en in dialogue_pairs(40, seed=11)]
    chinese, english = zip(*dialogue_pairs(30, seed=12), strict=True)
    random, budget = (
        np.random.default_rng(0),
        BUDGETS["quick"]._replace(strategy_nbest=20, restarts=0),
    )
    plans = plan_strategies(DECODINGS)
    with Draft.revise(tmp_path, "zh-en") as draft:
        _, full = split_dev(draft, draft.card.systems, dev, False, random)
        tuner = StrategyTuner(draft, full, full, budget, random)
        tuned = {name: tuner.tune(plans[name]).strategy for name in sorted(COMBINATIONS)}
        assert "pair-models/cn-giza" in draft

        with Translator(draft) as translator:
            alone = corpus_bleu(translator.translate(chinese, "zh", "en", "phrase"), [english])
            assert alone.score > 90
            for name, strategy in tuned.items():
                for plan in (strategy, strategy.without("btg-bound")):
                    texts = [*chinese, f"我喜欢{LINK} ，谢谢。"]
                    *translations, linked = translator.translate(texts, "zh", "en", plan)
                    assert corpus_bleu(translations, [english]).score > alone.score - 1, name
                    assert linked.count(LINK) == 1, name
