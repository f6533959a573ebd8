import pytest

from motet import Translator
from motet.documents.files import atomic_write
from tests.commands import run_motet

ZH_EN = ("--source", "zh", "--target", "en")


def test_a_failed_run_leaves_the_old_output(tmp_path):
    def fail_midway():
        with atomic_write(tmp_path / "out") as file:
            file.write(b"half")
            raise KeyboardInterrupt

    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_command_translates_subtitles(models, tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:03,000 --> 00:00:04,000\n{}\n"
    cues = cues.replace("\n", "\r\n")
    film, output, terms = tmp_path / "film.SRT", tmp_path / "out.srt", tmp_path / "terms.tsv"
    film.write_bytes(cues.format("<i>我喜欢\r\n茶。</i>", "汤姆明天去<b>北京</b>。").encode("gbk"))
    terms.write_text("茶\tOolong\n咖啡\t\n", "utf-8")
    options = ["--encoding", "gbk", "--glossary", terms, "-o", output]
    finished = run_motet("translate", film, "--models", models, *ZH_EN, *options)
    assert (finished.returncode, finished.stdout) == (0, "")
    assert "100%" in finished.stderr
    assert "terms.tsv: read 1 pairs (left out 1 " in finished.stderr
    expected = cues.format("<i>I like Oolong.</i>", "Tom goes to <b>Beijing</b> tomorrow.")
    assert output.read_bytes().decode() == expected


def test_the_command_never_overwrites_its_input(tmp_path):
    (tmp_path / "notes").write_text("谢谢。", "utf-8")
    finished = run_motet("translate", tmp_path / "notes", "-o", tmp_path / "notes", *ZH_EN)
    assert finished.returncode == 2
    assert "would overwrite" in finished.stderr


def test_the_command_refuses_an_unknown_format(tmp_path):
    (tmp_path / "table.csv").write_text("谢谢。", "utf-8")
    finished = run_motet("translate", tmp_path / "table.csv", *ZH_EN)
    assert finished.returncode == 2
    assert "does not know the format .csv" in finished.stderr


@pytest.mark.parametrize("form", ["{}\n\n{}\n", "<p>{}</p><p>{}</p>"])
def test_a_foreign_paragraph_stays_with_a_warning(models, tmp_path, form):
    french = "Je ne sais pas où se trouve la gare, mais nous allons la chercher ensemble demain."
    file = tmp_path / ("a.html" if "<" in form else "a.md")
    file.write_text(form.format(french, " ".join(["I like tea."] * 12)), "utf-8")
    with Translator(models) as translator, pytest.warns(UserWarning, match="lines in French"):
        content = translator.translate_file(file, "auto", "zh")
    assert content.decode() == form.format(french, "我喜欢茶。" * 12)


def test_python_translates_a_file(models, tmp_path):
    (tmp_path / "notes").write_bytes("# 谢谢。\n\n我喜欢**茶**。\n".encode("gbk"))
    options = {"file_format": "markdown", "encoding": "gbk", "glossary": {"茶": "Oolong"}}
    with Translator(models, threads=1) as translator:
        content = translator.translate_file(
            tmp_path / "notes", "auto", "en", output=tmp_path / "out", **options
        )
    assert content == (tmp_path / "out").read_bytes() == b"# Thank you.\n\nI like **Oolong**.\n"
