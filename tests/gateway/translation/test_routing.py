import shutil

import pytest

from motet_gateway.translation.routing import Directions
from motet_shared.errors import InputError, UnavailableError
from tests.cards import model_card
from tests.commands import running_motet

PAIRS = ["zh-de", "de-es", "zh-en", "en-es", "es-it", "en-zh"]
DIRECTIONS = Directions([model_card(pair=pair) for pair in PAIRS])


@pytest.mark.parametrize(
    ("source", "target", "pairs"),
    [
        ("ZH_cn", "de", ["zh-de"]),
        ("zh", "es", ["zh-en", "en-es"]),
        ("de", "it", ["de-es", "es-it"]),
        ("zh", "zh-Hant", []),
    ],
)
def test_the_shortest_way_and_then_english_is_taken(source, target, pairs):
    assert [card.pair for card in DIRECTIONS.models(source, target)] == pairs


def test_there_is_never_a_second_pivot():
    assert DIRECTIONS.targets("zh") == {"de": None, "en": None, "es": "en"}
    with pytest.raises(InputError, match="no model for zh-it"):
        DIRECTIONS.models("zh", "it")


def test_having_no_model_is_not_the_clients_fault():
    with pytest.raises(UnavailableError):
        Directions([]).models("zh", "en")


def test_a_pair_without_a_model_is_served_through_a_pivot(locked_server, api_keys):
    languages = {each["code"]: each for each in locked_server.client.get("/languages").json()}
    assert (languages["zh"]["targets"], languages["zh"]["via"]) == (["en", "yue"], {"yue": "en"})

    def translate(**fields):
        request = {"q": "我喜欢茶。", "source": "zh", "target": "yue", "api_key": api_keys[0]}
        return locked_server.client.post("/translate", json=request | fields).json()

    reply = translate(explain=True)
    assert (reply["translatedText"], reply["explain"]["pivot"]) == ("我喜欢茶。", "I like tea.")
    assert [model.split("@")[0] for model in reply["model"].split()] == ["zh-en", "en-yue"]
    assert "coffee" in translate(glossary={"茶": "coffee"})["translatedText"]


@pytest.mark.parametrize(
    ("names", "default"), [(["hotel", "zh-en", "air"], "zh-en"), (["hotel", "air"], "air")]
)
def test_a_pairs_default_model_is_named_after_it_or_else_comes_first(names, default):
    [card] = Directions([model_card(name=name) for name in names]).models("zh", "en")
    assert card.name == default


def test_two_models_of_one_pair_are_served_side_by_side(models, tmp_path):
    for name in ("zh-en", "hotel"):
        shutil.copytree(models / "zh-en", tmp_path / name)
    with running_motet("serve", "--models", tmp_path) as server:
        served = server.client.get("/status").json()["models"]
        reply = server.client.post(
            "/translate", json={"q": "谢谢。", "source": "zh", "target": "en"}
        )
    assert [model.partition("@")[0] for model in served] == ["hotel", "zh-en"]
    assert reply.json()["model"] == served[1]
