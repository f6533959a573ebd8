import pytest

from motet.corpus.guessing import guess_pair
from motet.training.corpus_check import check_corpus
from motet_shared.errors import InputError
from tests.commands import run_motet

MESSY = (
    "My list\nzh\ten\tnote\n你好。\tHello.\ta\n茶\t\t\n"
    f"好\t{'very ' * 12}good\t\n走。\tGo\x1b[2J.\t\n"
)


def test_the_report_says_what_was_read_and_what_was_not(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text(MESSY, "utf-8")
    assert run_motet("corpus", "check", path).stdout.splitlines() == [
        "The pair seems to be zh-en. If it is not, give --pair.",
        f"{path}: read 3 pairs (left out 2 as a title or header, 1 without a translation)",
        "  Chinese: column 1",
        "  English: column 2",
        "  not read: column 3",
        "  samples:",
        "    你好。 | Hello.",
        f"    好 | {'very ' * 12}good",
        "    走。 | Go [2J.",
        "  2 as a title or header:",
        "    row 1: My list",
        "    row 2: zh | en | note",
        "  1 without a translation:",
        "    row 4: 茶",
        "training would use 2 pairs (dropped 1 with one side over 9 times as long as the other)",
        "  1 with one side over 9 times as long as the other:",
        f"    好 | {'very ' * 12}good",
    ]


@pytest.mark.parametrize(
    ("name", "content", "columns", "pair"),
    [
        ("a.tsv", "1\tWhere is the railway station?\t火車站在哪裡？\n", None, "en-zh"),
        ("a.tsv", "Hola\tHi\n", "es,en", "es-en"),
        ("a.jsonl", '{"id": "1", "ca-ES": "Adéu", "eng": "Bye"}', None, "ca-en"),
        ("a.jsonl", '["谢谢", "Thank you very much for your help."]', None, "zh-en"),
    ],
)
def test_the_pair_is_guessed(tmp_path, name, content, columns, pair):
    (tmp_path / name).write_text(content, "utf-8")
    assert guess_pair(str(tmp_path / name), columns, "utf-8") == pair


def test_training_prints_the_same_count(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text(MESSY, "utf-8")
    counted = next(check_corpus(str(path), "zh-en", None, "utf-8"))
    # The unknown preset ends the run as soon as the corpus has been read.
    options = "--pair", "zh-en", "--corpus", path, "--out", tmp_path, "--preset", "absent"
    assert counted in run_motet("train", *options).stderr


def test_a_pair_that_cannot_be_guessed_is_asked_for(tmp_path):
    (tmp_path / "a.tsv").write_text("1\t2\n")
    with pytest.raises(InputError, match="--pair"):
        list(check_corpus(str(tmp_path / "a.tsv"), None, None, "utf-8"))
