"""A model-written Moses system, small enough to score on paper."""

import gzip
import math

import pytest

from motet import Translator
from motet.moses.importer import import_moses
from motet_shared.errors import InputError
from tests.commands import run_motet

INI = """\
# a comment
[distortion-limit]
6
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TranslationModel0 num-features=4 path=phrase-table input-factor=0
LexicalReordering name=LR num-features=6 type=wbe-msd-bidirectional-fe-allff path=reordering
Distortion
KENLM name=LM0 factor=0 path=lm.arpa order=2
[weight]
WordPenalty0= -0.5
PhrasePenalty0= 0.25
TranslationModel0= 0.1 0.2 0.3 0.4
LR= 0.1 0.2 0.3 0.4 0.5 0.6
Distortion0= 0.05
LM0= 1
UnknownWordPenalty0= 1
"""
PHRASES = """\
茶 ||| tea ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 1 1 1 ||| |||
茶 ||| chai ||| 0.1 0.1 0.1 0.1 ||| 0-0 ||| 1 1 1 ||| |||
是 ||| it &apos;s ||| 1 1 1 1 ||| 0-1 ||| 1 1 1 ||| |||
"""
REORDERING = (
    "茶 ||| tea ||| 0.7 0.2 0.1 0.6 0.3 0.1\n是 ||| it &apos;s ||| 0.5 0.3 0.2 0.4 0.4 0.2\n"
)
ARPA = """\
\\data\\
ngram 1=6
ngram 2=4

\\1-grams:
-3\t<unk>\t0
0\t<s>\t-1
-1\t</s>\t0
-1\tit\t-1
-1\t&apos;s\t-1
-1\ttea\t-1

\\2-grams:
-0.1\t<s> it
-0.2\tit &apos;s
-0.3\t&apos;s tea
-0.4\ttea </s>

\\end\\
"""


def write_system(folder, ini=INI, phrases=PHRASES):
    (folder / "moses.ini").write_text(ini, "utf-8")
    (folder / "phrase-table.gz").write_bytes(gzip.compress(phrases.encode()))
    (folder / "reordering").write_text(REORDERING, "utf-8")
    (folder / "lm.arpa").write_text(ARPA, "utf-8")
    return folder / "moses.ini"


def test_decode_prints_the_scores_of_moses(tmp_path):
    where = ["--pair", "zh-en"]
    importing = run_motet("import-moses", write_system(tmp_path), *where, "--out", tmp_path)
    assert importing.returncode == 0
    options = ["--models", tmp_path, *where, "--nbest", "2", "--alignments"]
    output = run_motet("decode", *options, given="茶 是\n\n|||\n").stdout
    best, second, empty, separator = (line.split(" ||| ") for line in output.splitlines())

    translation, penalties = math.log(0.5), 3 * 0.5 + 2 * 0.25
    reordering = 0.3 * math.log(0.2) + 0.2 * math.log(0.2) + 0.5 * math.log(0.4) - 3 * 0.05
    assert best[:2] == ["0", "it &apos;s tea"]
    assert float(best[3]) == pytest.approx(
        translation + penalties + reordering - math.log(10), abs=1e-3
    )
    assert best[4] == "1-1 0-2"
    assert second[0] == "0"
    assert empty[:2] == ["1", ""]
    assert separator[:2] == ["2", "&#124;&#124;&#124;"]


@pytest.mark.parametrize("saved", [INI, "\ufeff" + INI.replace("\n", "\r\n")])
def test_an_imported_model_translates_plain_text(tmp_path, saved):
    with Translator(import_moses(write_system(tmp_path, saved), "zh-en", tmp_path)) as translator:
        assert translator.translate("是 茶", "zh", "en") == "It's tea"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ini": "hello"}, r"lacks a \[feature\]"),
        ({"ini": INI.replace("PhraseDictionaryMemory", "ProbingPT")}, "no ProbingPT"),
        ({"ini": INI.replace("path=lm.arpa", "path=other")}, "no such file"),
        ({"ini": INI.replace("wbe-msd", "hier-mslr")}, "reordering model is hier-mslr"),
        ({"ini": INI.replace("input-factor=0", "input-factor=0,1")}, "factored"),
        ({"ini": INI.replace("LM0= 1", "LM0= 1 2")}, "weights of its KENLM"),
        ({"ini": INI.replace("]\n6", "]\n-1")}, "distortion-limit"),
        ({"phrases": PHRASES + "茶 ||| cha ||| 0.5\n"}, "line 4: it has 1 scores"),
        ({"phrases": PHRASES.replace("0-1", "3-1")}, "line 3: its alignment point"),
        ({"phrases": ""}, "is empty"),
        ({"phrases": "水 ||| water ||| 1 1 1 1\n"}, "reordering has no phrase pair"),
    ],
)
def test_a_system_that_cannot_be_imported_is_refused_with_the_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        import_moses(write_system(tmp_path, **change), "zh-en", tmp_path / "out")
    assert not (tmp_path / "out").exists()
