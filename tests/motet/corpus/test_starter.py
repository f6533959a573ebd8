import hashlib
import zipfile

import pytest

from motet.corpus.starter import Wheel, starter_corpus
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
