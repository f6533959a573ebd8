import json
import shutil

import numpy as np
import pytest

from motet_models.bundle import Bundle, Draft
from motet_models.versions.defaults import default_models, set_default
from motet_models.versions.folder import ModelFolder
from motet_shared.errors import InputError, ModelError


def publish(models, number, name=None, **how):
    with Draft.begin(models, "zh-en", name) as draft:
        draft.save("number", number)
        draft.save("table", np.arange(1000))
        return draft.publish(**how).card.version


@pytest.fixture
def folder(tmp_path):
    return ModelFolder(tmp_path / "zh-en")


def test_a_kept_version_is_served_only_once_promoted(tmp_path, folder):
    first = publish(tmp_path, 1, make_current=False)
    kept = publish(tmp_path, 2, make_current=False, scores={"BLEU": np.float32(3)}, note="worse")
    assert folder.current == first
    history = folder.history()
    assert [(event.action, event.note) for event in history.events] == [
        ("published", ""),
        ("kept", "worse"),
    ]
    assert history.scores == {kept: {"BLEU": 3}}
    with pytest.raises(ModelError, match="no earlier version"):
        folder.roll_back()
    assert folder.promote(kept[:6]) == folder.current == kept
    assert folder.roll_back() == first


@pytest.mark.parametrize("undoes_itself", [False, True])
def test_a_rollback_passes_over_a_version_that_was_rolled_back(tmp_path, folder, undoes_itself):
    first, _ = publish(tmp_path, 1), publish(tmp_path, 2)
    assert folder.roll_back(undoes_itself=undoes_itself) == first
    publish(tmp_path, 3)
    assert folder.roll_back(undoes_itself=undoes_itself) == first
    assert len(folder.versions) == 3


def test_a_second_rollback_goes_further_back_or_undoes_the_first(tmp_path, folder):
    first, second, deleted, last = (publish(tmp_path, number) for number in range(4))
    publish(tmp_path, 3)
    folder.delete(deleted)
    assert [folder.roll_back(undoes_itself=True) for _ in range(4)] == [second, last] * 2
    assert [folder.roll_back(), folder.roll_back()] == [second, first]
    with pytest.raises(ModelError, match="models promote"):
        folder.roll_back()


def test_a_folder_without_a_history_and_a_version_copied_in_can_be_rolled_back(tmp_path, folder):
    first, second = publish(tmp_path, 1), publish(tmp_path, 2)
    (folder.path / "history.json").unlink()
    assert [folder.roll_back(undoes_itself=True) for _ in range(2)] == [first, second]

    copied = publish(tmp_path / "elsewhere", 3)
    shutil.copytree(tmp_path / "elsewhere/zh-en" / copied, folder.path / copied)
    assert folder.history().lineage == [first, second]
    shutil.copy(tmp_path / "elsewhere/zh-en/manifest.json", folder.path)
    assert folder.roll_back() == second


def test_versions_share_their_files_and_outlive_each_other(tmp_path, folder):
    first, second = publish(tmp_path, 1), publish(tmp_path, 2)
    assert (folder.path / first / "table.npy").samefile(folder.path / second / "table.npy")
    with pytest.raises(InputError, match="in use"):
        folder.delete(second)
    folder.delete(first)
    assert folder.versions == [second]
    assert Bundle.open(folder.path).load("table", np.ndarray)[-1] == 999


def test_a_damaged_version_is_neither_shared_nor_promoted(tmp_path, folder):
    first = publish(tmp_path, 1)
    (folder.path / first / "table.npy").write_bytes(b"")
    second = publish(tmp_path, 2)
    assert Bundle.open(folder.path).load("table", np.ndarray)[-1] == 999
    with pytest.raises(ModelError, match="checksum"):
        folder.promote(first)
    (folder.path / "manifest.json").write_text("{")
    assert folder.promote(second) == folder.current


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "cannot be read"), (json.dumps({"format": 2}), "upgrade Motet")]
)
def test_an_unreadable_history_is_a_message_and_loses_no_model(tmp_path, folder, content, cause):
    first = publish(tmp_path, 1)
    (folder.path / "history.json").write_text(content)
    with pytest.raises(ModelError, match=cause):
        folder.history()
    publish(tmp_path, 2)
    assert (folder.path / "unreadable-history.json").read_text() == content
    assert folder.roll_back() == first


def test_a_pairs_first_model_stays_its_default(tmp_path):
    for name in ("hotel", "airline", "zh-en"):
        publish(tmp_path, 1, name)
        assert default_models(tmp_path) == {"zh-en": "hotel"}
    set_default(tmp_path, "zh-en", "airline")
    assert default_models(tmp_path) == {"zh-en": "airline"}
    ModelFolder(tmp_path / "airline").remove()
    assert default_models(tmp_path) == {"zh-en": "zh-en"}
