"""A version that is clearly worse than the one in use is kept, but not served."""

import random
import re
import shutil

import pytest
from typer.testing import CliRunner

from motet.cli import build_app
from motet.corpus import Example
from motet.training import train
from motet.tuning import retune
from motet_models.bundle import Bundle
from motet_models.versions.folder import ModelFolder
from tests.corpus import dialogue_pairs, unseen_pairs

PAIRS = dialogue_pairs(900)
CORPUS = [Example(chinese, (english,)) for chinese, english in PAIRS]
UNSEEN = [Example(chinese, (english,)) for chinese, english in unseen_pairs(100, PAIRS)]
OPTIONS = {"decoders": "phrase", "dictionary": False}


def trained(folder, corpus, **options):
    return train(corpus, "zh-en", folder, preset="quick", options=OPTIONS | options)


def misaligned(examples):
    references = random.Random(0).sample([each.references for each in examples], len(examples))
    return [*map(Example, (each.source for each in examples), references)]


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("good"), CORPUS)


@pytest.fixture
def folder(good, tmp_path):
    return ModelFolder(shutil.copytree(good.folder.parent, tmp_path / "my models" / "zh-en"))


def test_a_tiny_corpus_does_not_replace_a_large_one_unless_asked(good, folder, caplog):
    worse = trained(folder.path.parent, CORPUS[:15])
    assert (folder.current, len(folder.versions)) == (good.card.version, 2)
    new, old = re.search(r"BLEU (\S+) against (\S+) .* neither had learnt", caplog.text).groups()
    assert float(new) + 30 < float(old)
    assert folder.history().scores[good.card.version]["dev BLEU"] > 70

    command = re.search("To serve it anyway: motet (.*)", caplog.text)[1]
    assert CliRunner().invoke(build_app(), command).exit_code == 0
    assert folder.current == worse.card.version


def test_size_decides_where_too_few_sentences_are_fair(folder, caplog):
    in_use = trained(folder.path.parent, CORPUS, **{"store-text": False})
    assert folder.current == in_use.card.version  # as good a version is served
    assert not list(in_use.folder.glob("training-data*"))
    trained(folder.path.parent, CORPUS[:15])
    assert folder.current == in_use.card.version
    assert re.search(r"it learnt 15 pairs against \d\d\d", caplog.text)


def test_a_corpus_with_its_lines_out_of_step_is_caught(good, folder, caplog):
    trained(folder.path.parent, misaligned(CORPUS))
    assert folder.current == good.card.version
    assert "is kept but not served" in caplog.text


def test_retuning_is_checked_too(good, folder, tmp_path, caplog):
    (bad := tmp_path / "bad.toml").write_text(
        '[best]\nsystems = ["phrase"]\n'
        'steps = [{method = "rerank", inputs = ["phrase"], weights = {margin = -1}}]'
    )
    worse = retune(folder.path.parent, "zh-en", UNSEEN, strategies=bad)
    assert folder.current == good.card.version
    assert f"promote zh-en@{worse.card.version}" in caplog.text


def test_a_damaged_version_does_not_stand_in_the_way(good, folder):
    shutil.rmtree(folder.path / good.card.version / "lm")
    model = trained(folder.path.parent, CORPUS[:15])
    assert Bundle.open(folder.path).card.version == model.card.version
