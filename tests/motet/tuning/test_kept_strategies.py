"""Training again keeps the strategies that an operator defined."""

import shutil

import pytest

from motet import Translator
from motet.corpus import Example
from motet.training import train
from motet.tuning import retune
from tests.corpus import dialogue_pairs

CORPUS = [Example(chinese, (english,)) for chinese, english in dialogue_pairs(150)]
DEV = [Example(chinese, (english,)) for chinese, english in dialogue_pairs(30, seed=71)]
STRATEGIES = """
[duet]
systems = ["phrase", "btg-bound"]
steps = [
  {method = "pool", inputs = ["phrase", "btg-bound"], output = "both", weights = {consensus = 1}},
  {method = "rerank", inputs = ["both"]},
]

[narrow]
systems = [{name = "phrase", pop-limit = 5}]
"""


def trained(folder, decoders, corpus=CORPUS, **settings):
    options = {"decoders": decoders, "dictionary": False}
    return train(corpus, "zh-en", folder, dev=DEV, preset="quick", options=options, **settings)


@pytest.fixture(scope="module")
def customised(tmp_path_factory):
    folder = tmp_path_factory.mktemp("customised")
    trained(folder, "phrase,btg-bound")
    (folder / "mine.toml").write_text(STRATEGIES)
    return retune(folder, "zh-en", DEV, strategies=folder / "mine.toml")


def test_an_extension_has_those_of_its_base_and_tunes_them_again(customised, tmp_path, caplog):
    new = [Example("我喜欢西瓜。", ("I like watermelon.",))]
    model = trained(tmp_path, "phrase,btg-bound", new, base=customised)
    before, after = (each.card.strategies["duet"].steps for each in (customised, model))
    assert after[0] == before[0]
    assert after[1].weights != before[1].weights
    with Translator(model) as translator:
        assert translator.translate("我喜欢西瓜。", "zh", "en", "duet") == "I like watermelon."
    assert not caplog.text


def test_one_that_lacks_a_system_is_reported_and_comes_back_with_it(customised, tmp_path, caplog):
    shutil.copytree(customised.folder.parent, tmp_path / "zh-en")
    model = trained(tmp_path, "phrase")
    assert model.card.strategies["narrow"] == customised.card.strategies["narrow"]
    assert "duet" not in model.card.strategies
    assert "Your strategy duet is not kept, since it needs btg-bound" in caplog.text
    assert "no strategy btg-bound, btg-bound-rescored, duet." in caplog.text
    assert "duet" in trained(tmp_path / "next", "phrase,btg-bound", [], base=model).card.strategies
