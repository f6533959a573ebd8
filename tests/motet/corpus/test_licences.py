import pytest

from motet.training.inputs import parse_licences
from motet_shared.errors import InputError


def test_a_corpus_is_credited_by_a_file_beside_it_or_by_an_option(tmp_path):
    (tmp_path / "a.zh.license").write_bytes(b"\xef\xbb\xbfCC BY 4.0\r\n\r\nby somebody\r\n")
    corpora = [f"{tmp_path}/a.zh,{tmp_path}/a.en", "b.tsv", "own.tsv"]
    assert parse_licences(["c.txt"], ["b.tsv=CC0"], corpora) == {
        "a.zh": "CC BY 4.0; by somebody",
        "b.tsv": "CC0",
        "c.txt": "not stated",
    }
    with pytest.raises(InputError, match="--corpus"):
        parse_licences([], ["other.tsv=CC0"], corpora)
