import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft, open_models
from motet_models.manifest import FORMAT
from motet_shared.errors import ModelError


class Part(NamedTuple):
    rows: Ragged
    names: tuple[str, ...]
    words: Vocabulary


def publish(models, number):
    with Draft.begin(models, "zh-en") as draft:
        draft.save("part", Part(Ragged.of([[number], [2, 3]]), ("a",), Vocabulary(["茶"])))
        return draft.publish()


def test_parts_come_back_as_saved_and_read_only(tmp_path):
    publish(tmp_path, 1)
    [bundle] = open_models(tmp_path)
    part = bundle.load("part", Part)
    np.testing.assert_array_equal(part.rows.row(1), [2, 3])
    assert not part.rows.values.flags.writeable
    assert part.names == ("a",)
    assert "茶" in part.words
    assert "part" in bundle
    assert "par" not in bundle


def test_a_model_that_was_stored_under_a_three_letter_code_serves_its_language(tmp_path):
    publish(tmp_path, 1)
    manifest = (tmp_path / "zh-en").rename(tmp_path / "deu-en") / "manifest.json"
    manifest.write_text(manifest.read_text().replace("zh-en", "deu-en"))
    [bundle] = open_models(tmp_path)
    assert (bundle.card.name, bundle.card.pair) == ("deu-en", "de-en")


def test_a_running_server_keeps_its_version_while_the_next_is_published(tmp_path):
    oldest, previous, current = (publish(tmp_path, number) for number in (1, 2, 3))
    assert Bundle.open(tmp_path / "zh-en").card.version == current.card.version
    assert previous.load("part", Part).rows.values[0] == 2
    assert Bundle.open(tmp_path / "zh-en", oldest.card.version).card == oldest.card
    with pytest.raises(ModelError, match="no longer has"):
        Bundle.open(tmp_path / "zh-en", "..")


def test_a_revision_starts_from_the_published_parts(tmp_path):
    publish(tmp_path, 1)
    with Draft.revise(tmp_path, "zh-en") as draft:
        draft.scoped("view/").save("number", 5)
        scope = draft.publish().scoped("view/")
    assert (scope.load("number", int), scope.load("part", Part).names) == (5, ("a",))


def test_a_scope_falls_back_on_another_and_then_on_the_model(tmp_path):
    with Draft.begin(tmp_path, "zh-en") as draft:
        for prefix, names in (("", "abc"), ("next/", "ab"), ("own/", "a")):
            for name in names:
                draft.scoped(prefix).save(name, prefix)
        scope = draft.scoped("own/", fallback="next/")
        assert [scope.load(name, str) for name in "abc"] == ["own/", "next/", ""]


def test_a_field_that_an_older_model_lacks_takes_its_default(tmp_path):
    class Newer(NamedTuple):
        names: tuple[str, ...] = ()
        size: int = 7

    assert publish(tmp_path, 1).load("part", Newer) == Newer(("a",), 7)


def test_a_draft_that_fails_leaves_the_model_as_it_was(tmp_path):
    publish(tmp_path, 1)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(TypeError), Draft.begin(tmp_path, "zh-en") as draft:
        draft.save("part", Part(Ragged.of([[1]]), object(), Vocabulary([])))
    assert sorted(tmp_path.rglob("*")) == before


def test_damage_is_named_and_training_again_repairs_it(tmp_path):
    bundle = publish(tmp_path, 1)
    values = bundle.folder / "part/rows/values.npy"
    values.write_bytes(values.read_bytes()[:-1] + b"\x7f")
    with pytest.raises(ModelError, match=r"values\.npy does not match its checksum"):
        bundle.load("part", Part)
    values.unlink()
    with pytest.raises(ModelError, match=r"values\.npy is missing"):
        bundle.load("part", Part)
    assert publish(tmp_path, 1).load("part", Part).rows.values[0] == 1


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"format": FORMAT + 1}), "upgrade Motet")],
)
def test_an_unreadable_manifest_is_a_message(tmp_path, manifest, cause):
    publish(tmp_path, 1)
    (tmp_path / "zh-en/manifest.json").write_text(manifest)
    with pytest.raises(ModelError, match=cause):
        open_models(tmp_path)


def test_a_missing_model_is_a_message(tmp_path):
    with pytest.raises(ModelError, match="motet train"):
        open_models(tmp_path / "nothing")
    publish(tmp_path, 1)
    with pytest.raises(ModelError, match="give the folder that holds it"):
        open_models(tmp_path / "zh-en")


def test_a_folder_of_files_is_a_part_and_is_checked(tmp_path):
    (tmp_path / "engine" / "deep").mkdir(parents=True)
    (tmp_path / "engine" / "deep" / "model.bin").write_bytes(b"weights")
    with Draft.begin(tmp_path / "models", "zh-en") as draft:
        draft.save("engine", tmp_path / "engine")
        file = draft.publish().load("engine", Path) / "deep" / "model.bin"
    assert file.read_bytes() == b"weights"
    file.write_bytes(b"changed")
    with pytest.raises(ModelError, match="checksum"):
        Bundle.open(tmp_path / "models" / "zh-en").load("engine", Path)


def test_a_model_is_named_after_its_folder_which_defaults_to_its_pair(tmp_path):
    for name in (None, "hotel"):
        with Draft.begin(tmp_path, "zh-en", name) as draft:
            draft.save("part", 1)
            draft.publish()
    cards = [bundle.card for bundle in open_models(tmp_path)]
    assert [(card.name, card.pair) for card in cards] == [("hotel", "zh-en"), ("zh-en", "zh-en")]


def test_an_unreadable_manifest_gives_way_to_the_last_version_that_has_one(tmp_path, caplog):
    earlier, current = publish(tmp_path, 1), publish(tmp_path, 2)
    for folder in (current.folder, current.folder.parent):
        (folder / "manifest.json").write_text("")
    assert [bundle.folder for bundle in open_models(tmp_path)] == [earlier.folder]
    assert f"last good version, zh-en@{earlier.card.version}" in caplog.text


@pytest.mark.parametrize(
    "array", [np.zeros((0, 3)), np.ones((3, 2), bool).T, np.ones(2, np.dtype("i1,f8", align=True))]
)
def test_an_array_is_stored_as_numpy_stores_it(tmp_path, array):
    np.save(tmp_path / "expected.npy", np.ascontiguousarray(array))
    with Draft.begin(tmp_path, "zh-en") as draft:
        draft.save("array", array)
        assert (draft.folder / "array.npy").read_bytes() == (tmp_path / "expected.npy").read_bytes()
