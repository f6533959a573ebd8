"""The system `neural`, trained from each start, combined and served."""

import os
import re
import signal
import subprocess
import sys

import pytest

from motet import Translator
from motet.corpus import Example
from motet.nmt import loop, new_translator, vocabulary
from motet.nmt.transformer import Shape
from motet.training import AuxiliaryData, train
from motet.training.progress import Progress
from motet_models.bundle import Bundle
from motet_models.combine.methods import METHODS
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import SCORE, Candidates
from motet_shared.strategy import Step
from tests.commands import running_motet
from tests.conftest import written
from tests.corpus import dialogue_pairs, unseen_pairs
from tests.fleets import eventually, translate
from tests.motet.nmt import toy

EXAMPLES = [Example(chinese, (english,)) for chinese, english in toy.PAIRS]
DEV = [Example(chinese, (english,)) for chinese, english in dialogue_pairs(40, seed=5)]
SMALL = {"decoders": "phrase,neural", "neural-encoder": "none", "dictionary": False}


class Notes(Progress):
    def __init__(self, stop_at=None):
        self.notes, self._stop_at = [], stop_at

    def note(self, text):
        self.notes.append(text)
        if self._stop_at and self._stop_at in text:
            raise KeyboardInterrupt


@pytest.fixture(scope="module", autouse=True)
def _small_network():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(new_translator, "_SCRATCH_ENCODER", Shape(1, 64, 4, 128))
        patch.setattr(new_translator, "_DECODER", Shape(1, 64, 4, 128))
        patch.setattr(new_translator, "_MOST_PASSES", 20)
        patch.setattr(vocabulary, "_CHARACTERS_FOR_A_MERGE", 40)
        yield


@pytest.fixture(scope="module")
def from_scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neural")
    options = SMALL | {"strategies": "pool-scored,all", "class-lm": False}
    train(EXAMPLES, "zh-en", folder, dev=DEV, preset="neural", options=options)
    return folder


def share_right(models, strategy="neural"):
    chinese, english = zip(*unseen_pairs(60, toy.PAIRS), strict=True)
    with Translator(models) as translator:
        found = translator.translate(list(chinese), "zh", "en", strategy)
    return sum(one == other for one, other in zip(found, english, strict=True)) / len(english)


def test_from_scratch_it_translates_new_sentences(from_scratch):
    assert share_right(from_scratch) > 0.9


def test_on_an_encoder_it_learns_too_and_records_the_licence(tmp_path):
    options = SMALL | {"neural-encoder": str(toy.encoder(tmp_path / "small-encoder"))}
    extras = AuxiliaryData(target_text=["Tom waits at the zoo."])
    model = train(
        EXAMPLES, "zh-en", tmp_path / "m", dev=DEV, preset="quick", options=options, extras=extras
    )
    assert model.origin.resources == {"small-encoder": "cc-by-4.0"}
    assert share_right(tmp_path / "m") > 0.25  # its frozen layers are random, and blur words


def test_every_combination_takes_its_lists(from_scratch):
    strategies = Bundle.open(from_scratch / "zh-en").card.strategies
    combinations = [name for name, one in strategies.items() if len(one.decodings) == 2]
    methods = {step.method for name in combinations for step in strategies[name].steps}
    assert methods >= {*METHODS, "neural"}
    with Translator(from_scratch) as translator:
        for name in combinations:
            [found] = translator.translations("我们想去伦敦。", "zh", "en", name, explain=True)
            assert found.text == found.explanation.candidates["neural"], name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们需要15个房间。", "We need 15 rooms."),
        ("我的号码是ZQ7734。", "My number is ZQ7734."),
        ("<p>我们想去<b>伦敦</b>。</p>", "<p>We want to go to <b>London</b>.</p>"),
        ("我们想去故宫。", "We want to go to the Palace."),
    ],
)
def test_values_tags_and_glossaries_hold(from_scratch, text, expected):
    with Translator(from_scratch) as translator:
        options = {"format": "html", "glossary": {"故宫": "the Palace"}}
        assert translator.translate(text, "zh", "en", "neural", **options) == expected


def test_spans_hold_in_a_sentence_unlike_any_that_it_has_seen(from_scratch):
    codes = [f"AB{number}C" for number in range(11, 20)]
    with Translator(from_scratch) as translator:
        translated = translator.translate("和".join(codes) + "都在这里。", "zh", "en", "neural")
    assert [translated.count(code) for code in codes] == [1] * len(codes)


def test_it_scores_the_right_translation_highest(from_scratch):
    hypotheses = ["we like coffee .", "we don't like tea .", "we like tea .", "tea like we ."]
    sentence = Sentence(("我们", "喜欢", "茶", "。"), text="我们喜欢茶。")
    items = [Candidates(sentence, {"x": NBest.of([each.split() for each in hypotheses])})]
    step = Step("decoder", "neural", ("x",), "y", weights={"neural-logprob": 1})
    with Translator(from_scratch) as translator:
        [ranked] = translator.call(SCORE, "zh-en", step, items)
    assert " ".join(ranked.hypothesis(0)) == "we like tea ."
    assert ranked.scores[0] > ranked.scores[1] + 2


def test_in_a_fleet_the_statistical_systems_answer_while_it_is_away(from_scratch):
    request = {"q": "我们想去伦敦。", "strategy": "pool-scored"}
    with running_motet("fleet", "--models", from_scratch, "--cache-seconds", 0) as fleet:
        assert translate(fleet.client, **request).json()["degraded"] == []
        os.kill(int(re.search(r"neural .*process (\d+)", fleet.printed)[1]), signal.SIGKILL)
        reply = translate(fleet.client, **request).json()
        assert reply["degraded"] == ["decoder:neural"]
        assert reply["translatedText"] == "We want to go to London."
        eventually(lambda: not translate(fleet.client, **request).json()["degraded"])


def test_an_interrupted_run_resumes_part_way_and_keeps_to_its_time(tmp_path, monkeypatch):
    clock = iter(range(10_000))
    monkeypatch.setattr(loop, "monotonic", lambda: next(clock))
    options = SMALL | {"neural-minutes": 1}
    arguments = {"dev": DEV, "preset": "quick", "options": options}
    with pytest.raises(KeyboardInterrupt):
        train(EXAMPLES, "zh-en", tmp_path, **arguments, progress=Notes(stop_at="% done"))
    train(EXAMPLES, "zh-en", tmp_path, **arguments, progress=(progress := Notes()))
    assert "resuming after 15 steps" in progress.notes
    assert any("in 1.0 minutes" in note for note in progress.notes)
    assert [each.name for each in tmp_path.glob("*/")] == ["zh-en"]


def test_two_processes_train_one_model_under_torchrun(tmp_path):
    corpus = written(tmp_path / "corpus.tsv", toy.PAIRS[:300])
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    torchrun += ["--standalone", "--local-addr", "127.0.0.1"]
    options = ["--pair", "zh-en", "--corpus", corpus, "--out", tmp_path, "--preset", "quick"]
    options += ["--pretrained", toy.m2m100(tmp_path / "m2m100"), "--decoders", "phrase"]
    run = subprocess.run(
        [*torchrun, "-m", "motet", "train", *options, "--no-dictionary", "--neural-minutes", "1"],
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0, run.stderr
    assert "2 processes" in run.stderr
    assert run.stdout.count("Wrote") == 1
    assert list(Bundle.open(tmp_path / "zh-en").card.systems) == ["phrase", "neural"]


def test_minutes_for_no_neural_system_are_refused(tmp_path):
    with pytest.raises(InputError, match="add --preset neural"):
        train(EXAMPLES, "zh-en", tmp_path, options={"neural-minutes": 5})
