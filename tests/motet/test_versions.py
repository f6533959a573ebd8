"""`motet models`, and the other commands that name a model."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from motet import Translator
from motet.admin import with_store
from motet.cli import build_app
from motet.versions import training_notes
from motet_gateway.experiments.registry import ExperimentRegistry
from motet_gateway.experiments.schema import Arm, Plan
from motet_models.versions.folder import ModelFolder
from motet_shared.errors import MotetError
from tests.fleets import publish_revision
from tests.models.versions.test_folder import publish


@pytest.fixture
def motet(tmp_path):
    """Runs a command, and gives what it printed or the message of its error."""
    app, variables = (
        build_app(),
        {"MOTET_MODELS": str(tmp_path), "MOTET_STORE": f"{tmp_path}/store"},
    )

    def run(command, given=None):
        try:
            return CliRunner().invoke(app, command, given, variables, catch_exceptions=False).output
        except MotetError as error:
            return f"error: {error}"

    return run


def test_the_listing_follows_promotions_and_rollbacks(tmp_path, motet):
    first, second = publish(tmp_path, 1, scores={"dev BLEU": 30}), publish(tmp_path, 2)
    assert first in motet("models rollback --note rude")
    third, kept = publish(tmp_path, 3), publish(tmp_path, 4, make_current=False)
    [model] = json.loads(motet("models list --json"))["models"]
    assert [(each["version"], each["state"]) for each in model["versions"]] == [
        (kept, "never served"),
        (third, "current"),
        (second, "rolled back"),
        (first, "earlier"),
    ]
    assert all(each["own_bytes"] < 8000 < each["bytes"] for each in model["versions"])
    assert model["spare_bytes"] == 3 * model["versions"][0]["own_bytes"]
    assert all(text in motet("models list zh-en") for text in ("30.00", "rolled back to", "rude"))
    assert first in motet("rollback --pair zh-en")
    assert kept in motet(f"models promote {kept[:8]}")
    assert "no version" in motet("models promote zh-en@zz")


def test_nothing_that_is_in_use_is_deleted_unless_forced(tmp_path, motet):
    keyed, tested, spare, current = (publish(tmp_path, number) for number in range(4))
    motet(f"keys create desk --model zh-en@{keyed}")
    plan = Plan({"a": Arm("best"), "b": Arm(model=f"zh-en@{tested}")})
    with_store(f"{tmp_path}/store", lambda store: ExperimentRegistry(store).start("trial", plan))
    assert "in use" in motet(f"models delete {spare} {current}")
    assert "--keep N or --all" in motet("models delete zh-en")
    refusal = motet("models delete zh-en --keep 0")
    assert "the key desk" in refusal
    assert "arm b of the experiment trial" in refusal
    assert len(ModelFolder(tmp_path / "zh-en").versions) == 4

    assert "no model 'motel'" in motet("keys set desk --model motel")
    motet("keys set desk --no-model")
    assert "Deleted" in motet(f"models delete zh-en@{keyed}")
    assert "Deleted" in motet("models delete zh-en --keep 1 --force")
    assert ModelFolder(tmp_path / "zh-en").versions == sorted([spare, current])


def test_a_default_is_deleted_only_once_another_takes_its_place(tmp_path, motet):
    for name in ("zh-en", "hotel"):
        publish(tmp_path, 1, name)
    assert training_notes(tmp_path / "zh-en") == []
    assert training_notes(tmp_path / "hotel")[0].startswith("zh-en stays the default")
    assert "name a model" in motet("models rollback")
    assert "motet models default" in motet("models delete zh-en --all")
    motet("models default hotel")
    motet("models delete zh-en --all")
    assert motet("models list").startswith("hotel: the default for zh-en")


def test_versions_translate_and_are_scored_side_by_side(models, tmp_path, motet):
    shutil.copytree(models / "zh-en", tmp_path / "zh-en")
    old = f"zh-en@{ModelFolder(tmp_path / 'zh-en').current}"
    new = publish_revision(tmp_path, lambda draft: draft.save("mark", 1))
    (tmp_path / "test.tsv").write_text("我非常喜欢茶。\tI like tea very much.\n", "utf-8")
    evaluate = f"evaluate --pair zh-en --test {tmp_path}/test.tsv --record shop --json"
    results = json.loads(motet(f"{evaluate} --model {old} --model zh-en"))["results"]
    assert [each["model"] for each in results] == [old, new]
    assert "shop BLEU" in motet("models list")
    translate = f"translate --source zh --target en {tmp_path}/test.tsv --format text --model"
    assert "tea" in motet(f"{translate} {old}")
    assert "no model 'motel'" in motet(f"{translate} motel")


def test_a_trained_model_moves_as_one_file(models, tmp_path, motet):
    exported = motet(f"models export zh-en --models {models} --out {tmp_path}/model.motet")
    stores_text = any(models.glob("zh-en/*/training-data"))
    assert ("holds the text that it was trained on" in exported) == stores_text
    assert "CC-CEDICT" in motet(f"models import {tmp_path}/model.motet")
    with Translator(tmp_path) as translator:
        assert translator.translate("谢谢。", "zh", "en") == "Thank you."
