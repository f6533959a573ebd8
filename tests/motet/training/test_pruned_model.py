"""A pruned model lacks rules, and the parts that only training reads. Everything still uses it."""

import shutil

import pytest

from motet import Translator
from motet.corpus import Example
from motet.moses.exporter import export_moses
from motet.training import train
from motet.training.recipe import PRESETS, SMALL_CORPUS_CHARACTERS, recipe_for_corpus
from motet.tuning import retune
from tests.corpus import dialogue_pairs

PAIRS = dialogue_pairs(150)
CORPUS = [Example(chinese, (english,)) for chinese, english in PAIRS]
OPTIONS = {"decoders": "phrase,phrase-rtl@characters", "dictionary": False, "class-lm": True}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    out, options = tmp_path_factory.mktemp("pruned"), OPTIONS | {"prune": True}
    return train(CORPUS, "zh-en", out, dev=CORPUS[:20], preset="quick", options=options)


def share_right(model, system):
    sources, targets = zip(*PAIRS[:40], strict=True)
    with Translator(model) as translator:
        found = translator.translate(list(sources), "zh", "en", system)
    return sum(map(str.__eq__, found, targets)) / len(targets)


def test_it_stores_only_what_translating_reads(model):
    files = model.manifest.checksums
    own = {file.split("/")[3] for file in files if file.startswith("views/characters/right-to")}
    assert own == {"phrases"}
    assert "views/characters/phrases" not in model
    assert not [file for file in files if "-guesses" in file or "-context-gains" in file]
    assert all(share_right(model, system) > 0.7 for system in model.card.systems)


def test_it_can_be_tuned_again(model, tmp_path):
    shutil.copytree(model.folder.parent, tmp_path / "zh-en")
    tuned = retune(tmp_path, "zh-en", CORPUS[20:40])
    assert all(share_right(tuned, system) > 0.7 for system in tuned.card.systems)


def test_it_can_be_extended_and_exported(model, tmp_path):
    new = [Example("我喜欢西瓜。", ("I like watermelon.",))]
    extended = train(new, "zh-en", tmp_path, base=model, options={"decoders": "phrase"})
    assert extended.origin.recipe["prune"]
    with Translator(extended) as translator:
        assert "watermelon" in translator.translate("我喜欢西瓜。", "zh", "en", "phrase")
    export_moses(extended, tmp_path / "moses")
    assert (tmp_path / "moses" / "moses.ini").exists()


def test_only_the_everyday_presets_prune_and_only_a_sizeable_corpus():
    def prunes(corpus, **options):
        return recipe_for_corpus("default", options, [corpus], False, print).prune

    assert {name for name, recipe in PRESETS.items() if recipe.prune} == {"default", "neural"}
    assert prunes([Example("好" * SMALL_CORPUS_CHARACTERS, ("Good",))])
    assert not prunes(CORPUS)
    assert prunes(CORPUS, prune=True)
