"""A model as one file, and files that only look like one."""

import hashlib
import json
import random
import zipfile

import numpy as np
import pytest

from motet.archive import export_model, import_model
from motet_models.bundle import Bundle, Draft
from motet_models.dictionary import cedict
from motet_models.manifest import Origin
from motet_models.versions.folder import ModelFolder
from motet_shared.errors import InputError, ModelError, MotetError
from tests.models.versions.test_folder import publish

RESOURCES = cedict.RESOURCE | {"some/encoder": "cc-by-nc-4.0", "t5": "apache-2.0"}


@pytest.fixture
def file(tmp_path):
    with Draft.begin(tmp_path / "here", "zh-en") as draft:
        draft.save("deep/table", np.arange(50))
        draft.origin = Origin({}, RESOURCES)
        version = draft.publish(scores={"dev BLEU": 30}).card.version
    export_model(ModelFolder(tmp_path / "here" / "zh-en"), version, tmp_path / "model.motet")
    return tmp_path / "model.motet"


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def repacked(file, change, compression=zipfile.ZIP_STORED):
    """The file after `change(header, manifest, other entries)`, with its manifest's checksum."""
    with zipfile.ZipFile(file) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    header, manifest = (json.loads(entries.pop(name)) for name in ("export.json", "manifest.json"))
    change(header, manifest, entries)
    entries["manifest.json"] = json.dumps(manifest).encode()
    header["manifest_sha256"] = hashlib.sha256(entries["manifest.json"]).hexdigest()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in (entries | {"export.json": json.dumps(header)}).items():
            archive.writestr(name, content)
    return file


def with_part(name):
    def add(_header, manifest, entries):
        entries[f"parts/{name}"] = b"x"
        manifest["checksums"][name] = hashlib.sha256(b"x").hexdigest()

    return add


def test_a_version_arrives_whole_with_its_scores_and_credits(file, tmp_path):
    model = import_model(file, tmp_path / "there", "hotel")
    assert contents(model.folder) == contents(Bundle.open(tmp_path / "here" / "zh-en").folder)
    history = ModelFolder(tmp_path / "there" / "hotel").history()
    assert history.scores == {model.card.version: {"dev BLEU": 30}}
    text = (model.folder / "CREDITS.txt").read_text()
    assert zipfile.Path(file, "CREDITS.txt").read_text() == text
    for words in ("MDBG", "licenses/by-sa/4.0/", "Share alike", "Commercial use", "t5: apache-2.0"):
        assert words in text


def test_it_joins_a_model_and_mends_a_damaged_copy_of_itself(file, tmp_path):
    models, folder = tmp_path / "there", ModelFolder(tmp_path / "there" / "zh-en")
    own = publish(models, 1)
    kept = import_model(file, models, make_current=False)
    assert folder.current == own
    (kept.folder / "deep" / "table.npy").write_bytes(b"")
    assert import_model(file, models).load("deep/table", np.ndarray)[-1] == 49
    assert (folder.current, folder.roll_back()) == (kept.card.version, own)


def test_neither_a_damaged_version_nor_over_a_file_is_exported(file, tmp_path):
    model, folder = Bundle.open(tmp_path / "here/zh-en"), ModelFolder(tmp_path / "here/zh-en")
    with pytest.raises(InputError, match="exists"):
        export_model(folder, folder.current, file)
    (model.folder / "deep" / "table.npy").write_bytes(b"")
    with pytest.raises(ModelError, match="checksum"):
        export_model(folder, folder.current, tmp_path / "out" / "other.motet")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(
            (with_part(name), "cannot name a part")
            for name in ("../../../x", "a/./b", "a//b", "a\\b", "manifest.json", "deep/table.npy/x")
        ),
        (lambda header, *_: header.update(name="../x"), "cannot name a model"),
        (lambda header, *_: header.update(format=2), "upgrade Motet"),
        (lambda header, *_: header.update(scores={"\x1b[2J": 1}), "not a whole"),
        (lambda _, manifest, __: manifest.update(format=99), "upgrade Motet"),
        (lambda _, manifest, __: manifest["card"].update(version="../x"), "not a version"),
        (lambda _, manifest, __: manifest["card"].update(pair="es-en"), "translates zh-en"),
        (with_part("more.json"), "with other content"),
        (lambda _, __, entries: entries.pop("parts/deep/table.npy"), "deep/table.npy"),
        (lambda _, __, entries: entries.update({"parts/deep/table.npy": b"x"}), "checksum"),
    ],
)
def test_a_bad_file_changes_nothing(file, tmp_path, change, cause):
    repacked(file, change)
    before = contents(tmp_path)
    with pytest.raises(MotetError, match=cause):
        import_model(file, tmp_path / "here")
    assert contents(tmp_path) == before


def test_nothing_is_written_outside_or_beyond_the_manifest(file, tmp_path):
    repacked(file, lambda _, __, entries: entries.update({"../x": b"x", "parts/x": b"x"}))
    import_model(file, tmp_path / "there")
    with pytest.raises(InputError, match="cannot name a part"):
        import_model(repacked(file, with_part(f"{tmp_path}/x")), tmp_path / "there", "other")
    assert not [*tmp_path.rglob("x")]


def test_a_file_that_could_expand_is_refused(file, tmp_path):
    with pytest.raises(InputError, match="compression"):
        import_model(repacked(file, lambda *_: None, zipfile.ZIP_DEFLATED), tmp_path / "there")


def test_any_damage_is_a_message_or_harmless(file, tmp_path):
    whole, rng = file.read_bytes(), random.Random(0)
    expected = contents(Bundle.open(tmp_path / "here" / "zh-en").folder)
    refused = 0
    for _ in range(60):
        at = rng.randrange(len(whole))
        file.write_bytes(whole[:at] + rng.randbytes(2) + rng.choice([b"", whole[at + 2 :]]))
        try:
            assert contents(import_model(file, tmp_path / "there").folder) == expected
        except InputError:
            refused += 1
    assert refused > 30
