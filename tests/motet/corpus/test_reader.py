import pytest

from motet.corpus import Example, read_corpus, read_lines
from motet.corpus.reader import read_with_warning
from motet_shared.errors import InputError

CLEAN = '你好。\tHello.\n"走"，他说。\t"Go," he said.\n'
EXAMPLES = [Example("你好。", ("Hello.",)), Example('"走"，他说。', ('"Go," he said.',))]


@pytest.fixture
def write(tmp_path):
    def write(content, name="corpus.tsv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "zh\ten\n" + CLEAN,
        "My corpus\n\nChinese\tEnglish\n" + CLEAN,
        "source_text\ttarget_text\n" + CLEAN,
        CLEAN.replace("\n", "\n\t\n\n") + "没有译文\t\n",
        CLEAN.replace("\t", " \t ").replace("\n", "\t\n"),
        CLEAN.replace("\n", "\tCC BY, a note\n"),
        '你好。\tHello.\n"""走""，他说。"\t"""Go,"" he\nsaid."\n',
        '你好。\tHello.\n"走"，他说。\t"""Go,"" he\r\n\r\nsaid."\n',
        CLEAN.replace("他说", "他\r说").replace("he said", "he\u2028said"),
        "zh\ten\n" + CLEAN.replace("\n", "\n\ufeffzh\ten\n"),
        "zho_Hans\teng_Latn\n" + CLEAN,
        "Chinese (China)\tTarget (en-US)\n" + CLEAN,
    ],
)
def test_files_as_people_save_them(write, content):
    assert read_corpus(write(content), "zh-en") == EXAMPLES


def test_quotes_around_a_whole_sentence_are_text(write):
    examples = read_corpus(write('你好。\tHello.\n“走。”\t"Go."\n'), "zh-en")
    assert examples[1].references == ('"Go."',)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            '"你好\n朋友"\t"Hello,\nfriend"\n茶\t"Tea, hot"',
            [("你好朋友", "Hello, friend"), ("茶", "Tea, hot")],
        ),
        ('好\t"Very\n\ngood"\n五寸\t5" long', [("好", "Very good"), ("五寸", '5" long')]),
        ('好\t"Yes, sir"\n不\t"No, sir"\n', [("好", "Yes, sir"), ("不", "No, sir")]),
        ('好\t"Yes, sir"\n不\tNo, sir\n', [("好", '"Yes, sir"'), ("不", "No, sir")]),
        ('“走\t"Go\n回来”\tback"\n', [("“走", '"Go'), ("回来”", 'back"')]),
        ('走\t"Go\n回来"\tback\n', [("走", '"Go'), ('回来"', "back")]),
    ],
)
def test_a_spreadsheets_quotes_are_told_from_a_writers(write, content, expected):
    assert read_corpus(write(content), "zh-en") == [(one, (other,)) for one, other in expected]


def test_a_region_is_not_a_language(write):
    path = write("ca-ES\tes-MX\ten-IE\tes_ES\nAdéu\tAdiós\tBye\t\nCotxe\t\tCar\tCoche\n")
    assert read_corpus(path, "es-en") == [("Adiós", ("Bye",)), ("Coche", ("Car",))]


@pytest.mark.parametrize("row", ["Ja.\tYes.", "Ja\tYes", "es\tit is", "die\tthe", "So!\tHi!"])
def test_short_words_are_not_taken_for_a_header(write, row):
    assert len(read_corpus(write(row), "de-en")) == 1


def test_columns_choose_the_source_and_the_references(write):
    path = write("1\tHi.\t你好。\tHello.\n2\tGo.\t走。\t\n")
    assert read_corpus(path, "zh-en", "-,en,zh,en") == [
        ("你好。", ("Hi.", "Hello.")),
        ("走。", ("Go.",)),
    ]
    assert read_corpus(path, "en-zh", "-,en,zh") == [("Hi.", ("你好。",)), ("Go.", ("走。",))]


def test_aligned_files_stay_aligned_across_empty_lines_and_stray_breaks(write):
    files = [
        write("uno\n\ntres\rtres\u2028\x85y\n", "a.es"),
        write("one\ntwo\nthree\tthree\n\n", "a.en"),
        write("1\n2\nthird", "b.en"),
    ]
    assert read_corpus(",".join(files), "es-en") == [
        ("uno", ("one", "1")),
        ("tres tres y", ("three\tthree", "third")),
    ]


def test_a_comma_may_be_part_of_a_name(write):
    assert read_corpus(write(CLEAN, "a,b.tsv"), "zh-en") == EXAMPLES


def test_aligned_files_of_unequal_length_are_refused(write):
    spec = write("一\n二\n", "a.zh") + "," + write("one\n", "a.en")
    with pytest.raises(InputError, match=r"a\.zh has 2, .*a\.en has 1"):
        read_corpus(spec, "zh-en")


@pytest.mark.parametrize(
    ("content", "pair", "columns", "message"),
    [
        (CLEAN, "en-zh", None, "should be English.*--columns=zh,en$"),
        ("1\t你好\t2\tHello\n", "zh-en", None, "--columns=-,zh,-,en$"),
        (CLEAN, "ar-en", None, "Arabic script.*check --pair"),
        ("en\tes\nHello\tHola\n", "es-en", "es,en", "header.*--columns"),
        ("ca-ES\ten-US\nAdéu\tBye\n", "es-en", None, "'ca-ES' where Spanish .* Catalan"),
        ("ast_ES\tEnglish\nHola\tHi\n", "es-en", "es,en", "'ast_ES' where Spanish"),
        ("Catalan\ttranslation\nAdéu\tBye\n", "es-en", None, "where Spanish"),
        ('<?xml version="1.0"?>\n\t<a>茶</a>\n', "zh-en", None, "is XML"),
        (CLEAN, "zh-en", "zh,fr", "must name both zh and en"),
        (CLEAN.replace("\t", ","), "zh-en", None, "put a tab"),
        (CLEAN + "好\t的\tOK\n", "zh-en", None, "row 3 .* has 3 columns"),
        (CLEAN.encode("gbk"), "zh-en", None, "line 1, is not UTF-8"),
        (CLEAN.encode("utf-16"), "zh-en", None, "save the file as UTF-8"),
        ("", "zh-en", None, "no sentence pairs"),
    ],
)
def test_refusals_name_the_cause(write, content, pair, columns, message):
    with pytest.raises(InputError, match=message):
        read_corpus(write(content), pair, columns)


def test_lines(write, tmp_path):
    assert read_lines(write("a\r\n\n b\x0cc\n")) == ["a", "", " b\x0cc"]
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        read_lines(tmp_path / "absent")


@pytest.mark.parametrize(
    ("rows", "warns"), [("zh\ten\n茶\ttea\n", False), ("茶\ttea\n水\t\n", True)]
)
def test_a_test_set_or_glossary_warns_only_of_lost_rows(tmp_path, capsys, rows, warns):
    (tmp_path / "a.tsv").write_text(rows, "utf-8")
    assert len(read_with_warning(str(tmp_path / "a.tsv"), "zh-en")) == 1
    assert ("left out 1" in capsys.readouterr().err) == warns
