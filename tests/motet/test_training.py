import subprocess
import sys

import pytest

from motet import Translator
from motet.corpus import Example
from motet.training import stages, train
from motet_models.arrays import parallel
from motet_models.bundle import Bundle
from motet_shared.errors import InputError
from tests.corpus import dialogue_pairs, unseen_pairs

BOTH = {"decoders": "phrase,btg-bound"}


def examples(count):
    return [Example(chinese, (english,)) for chinese, english in dialogue_pairs(count, seed=0)]


def train_phrase(out, corpus, **options):
    return train(
        corpus, "zh-en", out, **{"preset": "quick", "options": {"decoders": "phrase"}, **options}
    )


def test_the_command_trains_a_model_that_translates_new_sentences(tmp_path):
    pairs = dialogue_pairs(1500, seed=0)
    rows = [f"{english}\t{chinese}\n" for chinese, english in pairs]
    (tmp_path / "a.tsv").write_text("".join(rows[:700]), "utf-8")
    (tmp_path / "b.tsv").write_text("".join([*rows[700:], "yes " * 200 + "\t是\n"]), "utf-8")
    arguments = "--pair zh-en --corpus a.tsv --corpus b.tsv --columns en,zh --out m --preset quick"
    command = [sys.executable, "-m", "motet", "train", *arguments.split(), "--decoders", "phrase"]
    command = [
        str(tmp_path / word) if word in ("a.tsv", "b.tsv", "m") else word for word in command
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "dropped 1 longer than 100 tokens" in result.stderr

    model = Bundle.open(tmp_path / "m" / "zh-en")
    assert model.card.version in result.stdout
    assert model.card.systems == ("phrase",)
    sources, references = zip(*unseen_pairs(50, pairs), strict=True)
    with Translator(model) as translator:
        translations = translator.translate(list(sources), "zh", "en")
    assert sum(map(str.__eq__, translations, references)) >= 40


def test_the_seed_fixes_the_model_on_any_number_of_cores(tmp_path, monkeypatch):
    def version(seed, cores):
        monkeypatch.setattr(parallel, "core_count", lambda: cores)
        return train_phrase(tmp_path, examples(200), seed=seed, options=BOTH).card.version

    assert version(seed=1, cores=1) == version(seed=1, cores=3) != version(seed=2, cores=3)


@pytest.mark.parametrize(("count", "dev"), [(50, None), (15, None), (15, examples(2))])
def test_a_tiny_corpus_gives_a_working_model(tmp_path, count, dev):
    model = train_phrase(tmp_path, examples(count), dev=dev, options=BOTH)
    with Translator(model) as translator:
        translations = translator.translate([each.source for each in examples(count)], "zh", "en")
    assert all(translations)
    assert any(text.isascii() for text in translations)


@pytest.mark.parametrize(
    ("corpus", "options", "cause"),
    [
        ([], {}, "the corpus has 0 pairs"),
        (examples(20), {"dev": examples(1)}, "the dev set .* needs at least 2"),
        (examples(20), {"preset": "huge"}, "no preset 'huge'"),
        (examples(20), {"decoders": ["neural"]}, "no decoder 'neural'"),
        ([Example("好", ("yes " * 200,))], {"dev": examples(5)}, "1 longer than"),
        (examples(1), {"dev": examples(5)}, "too small"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, corpus, options, cause):
    with pytest.raises(InputError, match=cause):
        train_phrase(tmp_path / "models", corpus, **options)
    assert not list(tmp_path.rglob("*/*"))


def test_an_interrupted_run_leaves_the_published_model_alone(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    train_phrase(tmp_path, examples(50))
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    monkeypatch.setattr(stages, "tune_model", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train_phrase(tmp_path, examples(80))
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before
