import bz2
import hashlib
import shutil
import zipfile

import pytest

from motet.corpus import starter
from motet.corpus.starter import Wheel, available_corpus, starter_corpus
from motet_shared.errors import UnavailableError

EXAMPLES = [("你好。", ("Hello.",)), ("走！", ('"Go!"',))]


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A wheel in a folder that is pip's only source."""
    path = tmp_path / "index" / "pairs-1.0-py3-none-any.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("assets/pairs.tsv", '\ufeff1\t你好。\t2\tHello.\r\n3\t走！\t4\t"Go!"\r\n')
        archive.writestr(
            "pairs-1.0.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: pairs\nVersion: 1.0\nRequires-Dist: absent\n",
        )
        archive.writestr("pairs-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
    monkeypatch.setenv("MOTET_CACHE_DIR", str(tmp_path / "cache"))
    return path


@pytest.fixture
def wheel(published):
    return Wheel(
        "pairs==1.0", hashlib.sha256(published.read_bytes()).hexdigest(), "assets/pairs.tsv"
    )


def test_it_is_downloaded_once_and_again_if_damaged(wheel, published, tmp_path):
    assert starter_corpus(wheel) == EXAMPLES
    (cached,) = (tmp_path / "cache" / "corpora").iterdir()
    cached.write_bytes(b"damaged")
    assert starter_corpus(wheel) == EXAMPLES
    published.unlink()
    assert starter_corpus(wheel) == EXAMPLES


def test_another_file_of_that_name_is_not_kept(wheel, tmp_path):
    with pytest.raises(UnavailableError, match="wrong SHA-256"):
        starter_corpus(wheel._replace(sha256="0" * 64))
    assert not list((tmp_path / "cache" / "corpora").iterdir())


def test_a_failed_download_gives_pips_reason(wheel, published):
    published.unlink()
    with pytest.raises(UnavailableError, match="No matching distribution"):
        starter_corpus(wheel)


def test_an_unusable_cache_folder_is_named(wheel, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(UnavailableError, match="MOTET_CACHE_DIR"):
        starter_corpus(wheel)


def test_without_the_wheel_tatoebas_export_is_used_and_kept(wheel, tmp_path, monkeypatch):
    def unpublished(*_):
        raise UnavailableError("no such wheel")

    monkeypatch.setattr(starter, "_download", unpublished)
    monkeypatch.setenv("MOTET_TATOEBA_EXPORTS", (tmp_path / "mirror").as_uri())
    notes = []
    assert available_corpus(notes.append, wheel) == []
    assert "no such wheel" in notes[0]
    assert "cannot download" in notes[1]

    for name, content in {
        "cmn/cmn_sentences": "1\tcmn\t你好。\n3\tcmn\t走！\n",
        "eng/eng_sentences": '2\teng\tHello.\n4\teng\t"Go!"\n',
        "cmn/cmn-eng_links": "1\t2\n3\t4\n",
    }.items():
        path = tmp_path / "mirror" / "per_language" / f"{name}.tsv.bz2"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bz2.compress(content.encode()))
    assert available_corpus(notes.append, wheel) == EXAMPLES
    shutil.rmtree(tmp_path / "mirror")
    assert available_corpus(notes.append, wheel) == EXAMPLES
