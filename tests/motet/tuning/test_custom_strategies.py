import shutil

import pytest

from motet import Translator
from motet.corpus import Example
from motet.evaluation import Evaluation
from motet.tuning import retune
from motet.tuning.custom_strategies import read_plans
from motet_models.bundle import Bundle
from motet_models.search.storage import system_settings
from motet_shared.errors import InputError
from motet_shared.strategy import Decoding
from tests.cards import model_card
from tests.commands import run_motet
from tests.corpus import dialogue_pairs

CARD = model_card(("phrase", "btg-bound"))
PAIRS = dialogue_pairs(60, seed=71)
DEV = [Example(source, (target,)) for source, target in PAIRS]
DUET = """
[duet]
systems = ["phrase", {name = "btg-bound", nbest = 20, pop-limit = 10}]
steps = [
  {method = "rerank", inputs = ["both"]},
  {method = "pool", inputs = ["phrase", "btg-bound"], output = "both", weights = {consensus = 1}},
]
"""


def written(tmp_path, text):
    (tmp_path / "strategies.toml").write_text(text, "utf-8")
    return tmp_path / "strategies.toml"


@pytest.fixture
def copied(models, tmp_path):
    shutil.copytree(models / "zh-en", tmp_path / "models" / "zh-en")
    return tmp_path / "models"


@pytest.mark.parametrize("text", [DUET, "\ufeff" + DUET.replace("\n", "\r\n")])
def test_steps_are_put_in_order(tmp_path, text):
    plan = read_plans(written(tmp_path, text), CARD)["duet"]
    assert [step.output for step in plan.steps] == ["both", "duet"]
    assert [step.service for step in plan.steps] == ["combiner", "rescorer"]
    assert plan.decodings[1] == Decoding("btg-bound", 20, 10)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["phrase", {', '["hiero", {', "no system 'hiero': choose from phrase, btg-bound"),
        ('"rerank"', '"guess"', "no method 'guess': choose from rerank, pool"),
        ('["both"]', '["bath"]', "no input 'bath': choose from phrase, btg-bound, duet, both"),
        ('"btg-bound"],', '"btg-bound", "duet"],', "cycle .(duet -> both|both -> duet)"),
        ('"phrase", "btg-bound"', '"phrase"', "no step takes btg-bound or duet"),
        ('"phrase", "btg-bound"', '"phrase", "phrase"', "input 'phrase' twice"),
        (', output = "both"', "", "two lists are named 'duet'"),
        ('output = "both"', 'output = "phrase"', "two lists are named 'phrase'"),
        ('output = "both"', 'output = "../both"', "'../both' is no name"),
        ('["both"]', '["both", "phrase"]', "rerank takes one input"),
        ("weights = {consensus", "options = {depth", "no pool option 'depth'"),
        ("consensus = 1", "consensus = nan", "strategy 'duet': Expected `float` >="),
        ("nbest = 20", "nbest = 0", r">= 1 - at `\$.systems\[1\].nbest`"),
        ("steps", "stages", "unknown field `stages`"),
        ("[duet]", "[phrase]", "name of a system"),
        ("[duet]", "[duet", "as TOML"),
        (DUET, "", "defines no strategy"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_plans(written(tmp_path, DUET.replace(old, new)), CARD)


def test_the_command_adds_a_strategy_and_a_full_tuning_keeps_it(copied, tmp_path):
    before = Bundle.open(copied / "zh-en")
    (tmp_path / "dev.tsv").write_text("".join(f"{zh}\t{en}\n" for zh, en in PAIRS), "utf-8")
    options = ["--dev", tmp_path / "dev.tsv", "--strategies", written(tmp_path, DUET)]
    tuning = run_motet("tune", "--models", copied, "--pair", "zh-en", *options)
    assert tuning.returncode == 0, tuning.stderr

    after = Bundle.open(copied / "zh-en")
    assert before.card.version != after.card.version in tuning.stdout
    assert after.card.strategies == before.card.strategies | {"duet": after.card.strategies["duet"]}
    assert after.card.confidence == before.card.confidence
    assert system_settings(after, "phrase") == system_settings(before, "phrase")
    with Translator(after) as translator:
        alone, duet = Evaluation("zh-en", DEV).run(translator, ["phrase", "duet"])
    assert duet.scores["BLEU"] > alone.scores["BLEU"] - 1

    again = retune(copied, "zh-en", DEV[:30], shortest=True)
    assert system_settings(again, "phrase") != system_settings(after, "phrase")
    pooling, reranking = again.card.strategies["duet"].steps
    assert pooling.weights == {"consensus": 1}
    assert {} != reranking.weights != after.card.strategies["duet"].steps[1].weights


def test_a_weight_for_no_feature_publishes_nothing(copied, tmp_path):
    version = Bundle.open(copied / "zh-en").card.version
    file = written(tmp_path, DUET.replace("consensus", "concensus"))
    with pytest.raises(InputError, match="pool step has no feature 'concensus'"):
        retune(copied, "zh-en", DEV[:5], strategies=file)
    assert Bundle.open(copied / "zh-en").card.version == version
