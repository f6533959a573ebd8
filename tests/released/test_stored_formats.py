"""What commit 24a3e7f stored, in model, store and weights format 1, opens whole today.

The archive holds what that commit wrote, and in `expected.json` what it then answered. Its model
has every decoder and two views. It learnt from 70 pairs of tests/corpus.py, without the dictionary
and with its neural networks narrowed to 8 units.
"""

import json
import shutil
import tarfile
import tempfile
from pathlib import Path

import pytest
import redis

from motet import Translator
from motet.corpus import Example
from motet.training import train
from motet.training_data.stored import StoredPairs
from motet.tuning import retune
from motet_models.bundle import Bundle
from motet_models.syntax.parser import has_parser
from motet_models.versions.folder import ModelFolder
from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs
from tests.requirements import require
from tests.stores import durable_redis

ADMIN = {"Authorization": "Bearer admin"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("24a3e7f.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def expected(released):
    return json.loads((released / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("with_trees", [False, True])
def test_every_strategy_of_the_model_translates_as_it_did(released, expected, with_trees):
    require(has_parser("zh") or not with_trees, "the parser for zh is not installed")
    with Translator(released / "models") as translator:
        card = translator.card("zh", "en")
        translations = {
            name: translator.translate(expected["texts"], "zh", "en", name)
            for name, plan in card.strategies.items()
            if any(card.needs_tree(each.system) for each in plan.decodings) == with_trees
        }
    assert set(card.strategies) == set(expected["translations"])
    assert len(translations) > 10
    right, changed = dict(dialogue_pairs(5000)), []
    for name, texts in translations.items():
        # That commit wrote the unknown particle 吗 in Pinyin.
        earlier = [text.replace(" Ma?", "?") for text in expected["translations"][name]]
        # A sentence of the corpus may now get the corpus's translation.
        for source, new, old in zip(expected["texts"], texts, earlier, strict=True):
            changed += [name] * (new not in (old, right.get(source)))
    # Search ignores the operation-sequence model, which decided one of these answers.
    assert changed == ([] if with_trees else ["tuple-rescored"])


def test_the_model_cleans_speech_as_it_did(released, expected):
    with Translator(released / "models") as translator:
        [cleaned] = translator.normalize("嗯我我想去北京", "zh", "en")
    assert cleaned.text == expected["speech"]["normalizedText"]


def test_the_model_can_be_revised_and_rolled_back(released, tmp_path):
    model = shutil.copytree(released / "models", tmp_path / "models") / "zh-en"
    before = Bundle.open(model).card
    plans = tmp_path / "duet.toml"
    plans.write_text(
        '[duet]\nsystems = ["phrase", "hiero"]\n'
        'steps = [{method = "pool", inputs = ["phrase", "hiero"]}]'
    )
    dev = [Example(chinese, (english,)) for chinese, english in dialogue_pairs(20, seed=3)]
    revised = retune(model.parent, "zh-en", dev, strategies=plans).card
    assert (revised.systems, set(revised.strategies)) == (
        before.systems,
        {*before.strategies, "duet"},
    )
    assert ModelFolder(model).roll_back() == before.version
    assert Bundle.open(model).card == before


def test_the_model_can_be_extended(released, tmp_path):
    new = [Example("我喜欢西瓜。", ("I like watermelon.",))]
    model = train(new, "zh-en", tmp_path, base=released / "models", options={"decoders": "phrase"})
    pairs = StoredPairs.of(model).everything
    assert len(pairs) == 65  # it held out 6 of its 70
    with Translator(model) as translator:
        translations = translator.translate(["我喜欢西瓜。", "你好。"], "zh", "en")
    assert translations == ["I like watermelon.", "Hello."]


def test_the_combination_weights_combine_as_they_did(released, expected):
    files = [option for name in "abc" for option in ("--hyp", released / f"{name}.txt")]
    combined = run_motet(
        "combine", "--target", "en", "--weights", released / "weights.json", *files
    )
    assert combined.stdout == expected["combined"]


@pytest.fixture(params=["sqlite", "redis"])
def store(request, released, expected):
    """The address of a released store, and what it held."""
    if request.param == "sqlite":
        yield released / "store.sqlite", expected["sqlite"]
        return
    with tempfile.TemporaryDirectory() as folder, durable_redis(Path(folder)) as server:
        with redis.Redis.from_url(server.url) as client:
            for key, value in json.loads((released / "redis.json").read_text()).items():
                if isinstance(value, str):
                    client.set(key, bytes.fromhex(value))
                else:
                    client.hset(key, mapping={f: bytes.fromhex(v) for f, v in value.items()})
        yield server.url, expected["redis"]


def test_the_store_keeps_its_keys_glossaries_experiments_and_feedback(models, store, tmp_path):
    address, held = store
    options = ["--models", models, "--store", address, "--require-keys"]
    with running_motet("serve", *options, MOTET_ADMIN_KEY="admin") as server:
        request = {"q": "故宫", "source": "zh", "target": "en", "glossary": "sights"}
        reply = server.client.post("/translate", json=request | {"api_key": held["key"]}).json()
        listing = server.client.get("/experiments", headers=ADMIN).json()
        report = server.client.get("/experiments/trial", headers=ADMIN).json()
    assert (reply["translatedText"], reply["strategy"]) == ("The Palace Museum", "pool")
    assert listing["experiments"] == held["replies"]["/experiments"]["experiments"]
    released = held["replies"]["/experiments/trial"]
    verdict = released["verdict"].replace("Not enough data yet", "It stopped with too little data")
    assert report == released | {"verdict": verdict}

    exported = tmp_path / "corrections.tsv"
    run_motet("feedback", "export", "--pair", "zh-en", "--out", exported, "--store", address)
    assert "A corrected sentence." in held["corrections"] == exported.read_text("utf-8")
