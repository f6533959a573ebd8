"""Training and tuning of systems that are not statistical decoders."""

from pathlib import Path
from typing import ClassVar

import pytest

from motet import Translator
from motet.corpus import Example
from motet.training import train
from motet.training.system_choice import choose_systems
from motet.tuning import retune
from motet_models.systems.text import TextSystem
from motet_shared.cards import SystemCard
from motet_shared.errors import InputError
from motet_shared.nbest import ScoredText
from tests.corpus import dialogue_pairs

PAIRS = dialogue_pairs(120)
CORPUS = [Example(chinese, (english,)) for chinese, english in PAIRS]
SOURCE, TARGET = max(PAIRS, key=lambda pair: len(pair[1]) * (pair[1].count(".") == 1))


class Lookup(TextSystem):
    """Knows the corpus, but prefers a wrong answer until it is tuned."""

    def translate(self, texts):
        known = dict(PAIRS)
        return [[ScoredText("Sorry"), ScoredText(known.get(text, "Pardon"), -1)] for text in texts]


class Private(TextSystem):
    CARD = SystemCard(takes="text", tunable=False, allows_fallback=False)
    received: ClassVar[list[str]] = []

    def translate(self, texts):
        self.received.extend(texts)
        return [[ScoredText("A secret.")] for _ in texts]


@pytest.fixture(autouse=True)
def plugins(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("plugins")
    for name in ("Lookup", "Private"):
        module = folder / f"motet_system_{name.lower()}.py"
        module.write_text(f"from {__name__} import {name} as SYSTEM")
    monkeypatch.syspath_prepend(folder)


def train_with(out, decoders, name=None, **options):
    options |= {"decoders": decoders, "dictionary": False}
    return train(CORPUS, "zh-en", out, name=name, preset="quick", options=options)


def test_plugins_come_after_the_built_in_systems_and_are_not_part_of_all():
    trees = {"zh": Path(), "en": Path()}
    names = ["private", "phrase@pinyin", "lookup", "hiero"]
    assert choose_systems(names, "zh-en", {}, None) == ("hiero", *names[1::-1], "lookup")
    assert "lookup" not in choose_systems(["all"], "zh-en", trees, None)


def test_a_text_system_alone_is_trained_tuned_and_published_under_a_name(tmp_path):
    model = train_with(tmp_path, "lookup", name="legal")
    assert [path.name for path in tmp_path.glob("*/")] == [model.card.name] == ["legal"]
    with Translator(model) as translator:
        for strategy in ("fast", "best"):
            assert translator.translate(SOURCE, "zh", "en", strategy) == TARGET
    again = retune(tmp_path, "legal", CORPUS[:20])
    assert (again.card.name, again.card.pair) == ("legal", "zh-en")
    assert again.card.version != model.card.version


def test_a_system_without_fallback_gets_text_only_when_named(tmp_path):
    Private.received.clear()
    model = train_with(tmp_path, "private,lookup")
    assert {d.system for each in model.card.strategies.values() for d in each.decodings} == {
        "lookup"
    }
    assert Private.received == []
    with Translator(model) as translator:
        assert translator.translate(SOURCE, "zh", "en", "private") == "A secret."


@pytest.mark.parametrize(
    ("decoders", "options", "cause"),
    [
        ("private", {}, "need a system that allows fallback"),
        ("phrase,private", {"strategies": "private"}, "no strategy 'private'"),
        ("lookup@pinyin", {}, "only a statistical decoder can have a view"),
        ("lookup", {"name": "../legal"}, "cannot name a model"),
    ],
)
def test_what_cannot_work_is_refused_before_training(tmp_path, decoders, options, cause):
    with pytest.raises(InputError, match=cause):
        train_with(tmp_path, decoders, **options)
    assert not list(tmp_path.iterdir())
