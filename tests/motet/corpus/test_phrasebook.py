import re

import pytest

from motet.corpus import read_corpus
from motet_shared.errors import InputError

HAN = re.compile("[一-鿿]")


def test_it_has_many_distinct_pairs_with_each_side_in_its_language():
    examples = read_corpus("phrasebook", "zh-en")
    assert len({*examples}) == len(examples) > 12_000
    for chinese, (english,) in examples:
        assert HAN.search(chinese), chinese
        assert english.strip(), chinese
        assert not HAN.search(english), english


@pytest.mark.parametrize("columns", [None, "zh,en", "-,en,zh"])
def test_the_pair_alone_decides_its_direction(columns):
    forward = read_corpus("phrasebook", "zh-en", columns)
    backward = read_corpus("phrasebook", "en-zh", columns, "gb18030")
    assert HAN.search(forward[0].source)
    assert backward == [(english, (chinese,)) for chinese, (english,) in forward]


def test_another_pair_is_refused():
    with pytest.raises(InputError, match="for zh-en and en-zh, not es-en"):
        read_corpus("phrasebook", "es-en")


def test_a_file_of_that_name_comes_first_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "phrasebook").write_text("Hola.\tHello.\n")
    assert read_corpus("phrasebook", "es-en") == [("Hola.", ("Hello.",))]
    (tmp_path / "phrasebook").unlink()
    (tmp_path / "phrasebook").mkdir()
    assert len(read_corpus("phrasebook", "zh-en")) > 12_000
