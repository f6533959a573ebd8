import signal
import subprocess
import sys
import threading

import pytest

from motet import Translator
from motet.corpus import Example
from motet.training import AuxiliaryData, train
from motet.training.checkpoints import Checkpoints, TrainingStage
from motet.training.dev_overlap import refuse_trained_dev
from motet.training.inputs import parse_licences
from motet.training.progress import Progress
from motet_models.arrays import parallel
from motet_models.bundle import Bundle
from motet_models.search.storage import system_settings
from motet_shared.errors import InputError
from tests.commands import MOTET, run_motet
from tests.corpus import dialogue_pairs, unseen_pairs
from tests.rules import table_of

PHRASE = {"decoders": "phrase", "dictionary": False}
BOTH = PHRASE | {"decoders": "phrase,btg-bound"}


def examples(count):
    return [Example(chinese, (english,)) for chinese, english in dialogue_pairs(count, seed=0)]


def train_phrase(out, corpus, **options):
    return train(corpus, "zh-en", out, **{"preset": "quick", "options": PHRASE, **options})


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
    assert tuple(model.card.systems) == ("phrase",)
    sources, references = zip(*unseen_pairs(50, pairs), strict=True)
    with Translator(model) as translator:
        translations = translator.translate(list(sources), "zh", "en")
    assert sum(map(str.__eq__, translations, references)) >= 40


def test_the_seed_fixes_the_model_on_any_number_of_cores(tmp_path, monkeypatch):
    def version(seed, cores):
        monkeypatch.setattr(parallel, "core_count", lambda: cores)
        return train_phrase(tmp_path, examples(200), seed=seed, options=BOTH).card.version

    assert version(seed=1, cores=1) == version(seed=1, cores=3) != version(seed=2, cores=3)


@pytest.mark.parametrize(
    ("count", "dev", "exact"), [(50, None, 28), (15, None, 11), (15, examples(2), 12)]
)
def test_a_tiny_corpus_gives_a_working_model(tmp_path, count, dev, exact):
    model = train_phrase(tmp_path, examples(count), dev=dev, options=BOTH)
    with Translator(model) as translator:
        translations = translator.translate([each.source for each in examples(count)], "zh", "en")
    assert all(translations)
    references = [each.references[0] for each in examples(count)]
    assert sum(map(str.__eq__, translations, references)) >= exact


def test_fifty_pairs_train_the_default_recipe_and_the_manifest_lists_resources(tmp_path):
    extras = AuxiliaryData(["I like tea."] * 3, licences=parse_licences(["a/x.txt"], ["x.txt=CC0"]))
    options = {"decoders": "phrase", "table-limit": 40, "strategies": "select"}
    model = train(examples(50), "zh-en", tmp_path, options=options, extras=extras)
    assert model.origin.resources.keys() == {"CC-CEDICT", "x.txt"}
    assert (model.origin.resources["x.txt"], model.origin.recipe["stems"]) == ("CC0", 4)
    assert {"further-lm", "class-lm", "agreement"} < system_settings(model, "phrase").weights.keys()
    assert system_settings(model, "phrase").table_limit == 40
    assert model.card.strategies["best"] == model.card.strategies["select"]
    with Translator(model) as translator:
        assert "panda" in translator.translate("我喜欢熊猫。", "zh", "en")


def test_a_lone_decoder_is_trained_without_the_rescoring_models(tmp_path):
    recipe = train(examples(50), "zh-en", tmp_path, options={"decoders": "phrase"}).origin.recipe
    assert (recipe["effort"], recipe["rescorer-models"], recipe["class-lm"]) == (
        "quick",
        False,
        True,
    )


@pytest.mark.parametrize(
    ("corpus", "options", "cause"),
    [
        ([], {}, "the corpus has 0 pairs"),
        (examples(20), {"dev": examples(1)}, "the dev set .* needs at least 2"),
        (examples(20), {"preset": "huge"}, "no preset 'huge'"),
        (examples(20), {"options": {"decoders": "guess"}}, "no decoder 'guess'"),
        (examples(20), {"options": {"strategies": "guess"}}, "no strategy 'guess'"),
        ([Example("好", ("yes " * 200,))], {"dev": examples(5)}, "1 longer than"),
        (examples(1), {"dev": examples(5)}, "too small"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, corpus, options, cause):
    with pytest.raises(InputError, match=cause):
        train_phrase(tmp_path / "models", corpus, **options)
    assert not list(tmp_path.rglob("*/*"))


class Stopping(Progress):
    """Lists the stages that run, and is interrupted in the middle of one."""

    def __init__(self, at=None):
        self.at, self.stages = at, []

    def stage(self, name):
        self.stages.append(name)
        return super().stage(name)

    def detail(self, text):
        if self.at and self.at in text:
            raise KeyboardInterrupt


def test_an_interrupted_run_leaves_the_published_model_alone_and_resumes(tmp_path):
    def files():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "zh-en").rglob("*")}

    whole = train_phrase(tmp_path / "whole", examples(80))
    train_phrase(tmp_path, examples(50))
    before = files()
    with pytest.raises(KeyboardInterrupt):  # by now, tuning has changed the weights
        train_phrase(tmp_path, examples(80), progress=Stopping("round 3:"))
    assert files() == before

    resumed = train_phrase(tmp_path, examples(80), progress=(progress := Stopping()))
    assert progress.stages[0] == "Tuning"
    assert resumed.card.version == whole.card.version
    assert {path.name for path in tmp_path.iterdir()} == {"whole", "zh-en"}


def test_a_checkpoint_names_stages_by_id_and_covers_those_side_by_side(tmp_path):
    def run(label, last):
        speech = TrainingStage("speech", f"{label} speech", lambda: both_running.wait(10))
        phrases = TrainingStage("phrases", label, lambda: both_running.wait(10), (speech,))
        with Checkpoints.open(tmp_path / "legal", "zh-en", "same", progress := Stopping()) as work:
            work.run([phrases, TrainingStage("last", "Last", last)])
        return progress.stages

    both_running = threading.Barrier(2)
    assert run("Old", lambda: None) == ["Old", "Old speech", "Last"]
    with pytest.raises(ZeroDivisionError):
        run("Old", lambda: 1 / 0)
    assert (tmp_path / ".legal.training").exists()
    assert run("New", lambda: None) == ["Last"]


def test_other_input_starts_afresh(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train_phrase(tmp_path, examples(80), progress=Stopping("round 3:"))
    train_phrase(tmp_path, examples(81), progress=(progress := Stopping()))
    assert progress.stages[0] == "Tokenising"


def test_a_killed_run_resumes_and_a_second_one_is_refused_meanwhile(tmp_path):
    corpus, out = tmp_path / "corpus.tsv", tmp_path / "models"
    corpus.write_text("".join(f"{zh}\t{en}\n" for zh, en in dialogue_pairs(200)), "utf-8")
    arguments = ["train", "--pair", "zh-en", "--corpus", corpus, "--out", out, "--preset", "quick"]
    with subprocess.Popen([*MOTET, *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("Aligning words:") for line in process.stderr)
            process.send_signal(signal.SIGSTOP)
            with pytest.raises(InputError, match="another run is training"):
                train_phrase(out, examples(50))
        finally:
            process.kill()
    again = run_motet(*arguments)
    assert again.returncode == 0, again.stderr
    assert "resuming" in again.stderr
    assert "Aligning words:" not in again.stderr


def test_folding_learns_dev_keeps_the_weights_and_forbids_tuning_on_it(tmp_path):
    dev = [*examples(60)[50:], *[Example("我喜欢西瓜。", ("I like watermelon.",))] * 3]
    plain = train_phrase(tmp_path / "plain", examples(50), dev=dev)
    options = PHRASE | {"fold-dev": "true"}
    folded = train_phrase(tmp_path / "folded", examples(50), dev=dev, options=options)

    assert folded.origin.recipe["fold-dev"] is True
    # The vocabulary has dev's words from the start, which moves the language model a little.
    tuned = pytest.approx(system_settings(plain, "phrase").weights, abs=0.02)
    assert system_settings(folded, "phrase").weights == tuned
    with Translator(folded) as translator:
        assert translator.translate(["我喜欢西瓜。"], "zh", "en") == ["I like watermelon."]
    refuse_trained_dev(plain, dev)
    refuse_trained_dev(folded, [Example("再见，朋友。", ("Goodbye, friend.",))])
    with pytest.raises(InputError, match=r"13 of the 13 sentences .* were folded"):
        refuse_trained_dev(folded, dev)


def test_held_out_pairs_of_every_corpus_are_folded_in_unless_told_otherwise(tmp_path):
    first = [*examples(80)[:30] * 2, Example("我喜欢西瓜。", ("I like watermelon.",))]
    second = [*examples(80)[30:] * 2, Example("我喜欢熊猫。", ("I like pandas.",))]
    folded = train_phrase(tmp_path / "folded", first, further_corpora=[second])
    options = PHRASE | {"fold-dev": "false"}
    plain = train_phrase(tmp_path / "plain", first, further_corpora=[second], options=options)

    assert (folded.origin.recipe["fold-dev"], plain.origin.recipe["fold-dev"]) == (True, False)
    assert folded.card.confidence
    assert ("西瓜", "watermelon") not in table_of(plain)
    assert {("西瓜", "watermelon"), ("熊猫", "pandas")} <= table_of(folded).keys()
    with Translator(folded) as translator:
        assert translator.translate(["我喜欢熊猫。"], "zh", "en") == ["I like pandas."]
