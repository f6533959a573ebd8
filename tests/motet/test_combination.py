"""`motet combine` and POST /combine, on model-written outputs."""

import json
import random

import pytest
from sacrebleu import corpus_bleu

from motet import InputError
from motet.combination import combine, read_language_model, read_outputs, read_weights
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.lm.arpa import write_arpa
from motet_models.lm.estimate import estimate_ngrams
from motet_shared.combining import TextOptions, text_options
from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs

WRONG = ["I has a red car.", "I have the red car.", "I have a red cars."]
RIGHT = "I have a red car."


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def flags(name, paths):
    return [part for path in paths for part in (name, path)]


def untuned(outputs, target="en", aligner=None):
    return combine(text_options(target, len(outputs), aligner, None, False), [outputs], None)[0]


def systems(folder, seed):
    """A good system, two that share their many mistakes, and the reference."""
    rng, truth = random.Random(seed), [en for _, en in dialogue_pairs(150, seed=seed)]

    def spoil(text, rate):
        return " ".join("thing" if rng.random() < rate else word for word in text.split())

    good, poor = ([spoil(text, rate) for text in truth] for rate in (0.05, 0.3))
    outputs = {"poor": poor, "good": good, "worse": [spoil(text, 0.1) for text in poor]}
    folder.mkdir()
    return [write(folder / name, lines) for name, lines in outputs.items()], truth


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("combine")
    (dev, references), (test, truth) = systems(folder / "dev", 1), systems(folder / "test", 2)
    tuning = [*flags("--tune-hyp", dev), "--tune-ref", write(folder / "reference", references)]
    saving = ["--save-weights", folder / "weights.json"]
    run = run_motet("combine", "--target", "en", *flags("--hyp", test), *tuning, *saving)
    assert (run.returncode, run.stderr) == (0, "")
    return folder / "weights.json", test, truth, run.stdout.splitlines()


@pytest.mark.parametrize("aligner", ["ter", "cla", "ihmm", "inchmm", "wra"])
def test_words_are_combined_with_their_case_and_spacing(aligner):
    assert untuned(WRONG, aligner=aligner) == RIGHT
    assert (
        untuned(["我想定一个房间。", "我想订一间房间。", "我要订一个房间。"], "zh", aligner)
        == "我想订一个房间。"
    )


def test_systems_may_tokenise_and_case_differently():
    outputs = ["yes , we have an iPhone .", "Yes, we has an iPhone.", "Yes, we have a iPhone."]
    assert untuned(outputs) == "Yes, we have an iPhone."


@pytest.mark.parametrize("text", ['“Odd”  spacing ,"kept" <3> ＡＳ\tis', ""])
def test_identical_inputs_come_back_unchanged(text):
    assert untuned([text] * 3) == text
    assert untuned(["", text, ""]) == text


def test_a_paragraph_is_combined():
    assert untuned([" ".join([text] * 60) for text in WRONG], aligner="ihmm") == " ".join(
        [RIGHT] * 60
    )


def test_tuning_learns_whom_to_trust_and_its_weights_can_be_saved(tuned):
    weights, test, truth, combined = tuned
    plain = run_motet("combine", "--target", "en", *flags("--hyp", test))
    assert "untuned" in plain.stderr
    before = corpus_bleu(plain.stdout.splitlines(), [truth]).score
    good = corpus_bleu(test[1].read_text().splitlines(), [truth]).score
    assert corpus_bleu(combined, [truth]).score >= good > before

    reordered = flags("--hyp", [*test[1:], test[0]])
    again = run_motet("combine", "--target", "en", *reordered, "--weights", weights)
    assert (again.stdout.splitlines(), again.stderr) == (combined, "")


def test_a_language_model_breaks_a_tie(models, tmp_path):
    files = [write(tmp_path / word, [f"Thank {word}."]) for word in ("room", "you")]
    run = run_motet("combine", "--target", "en", *flags("--hyp", files), "--lm", models / "zh-en")
    assert run.stdout == "Thank you.\n"


def test_an_arpa_model_breaks_a_tie(tmp_path):
    words = Vocabulary(["thank", "you", "room", "."])
    text = words.encode([["thank", "you", "."]] * 5 + [["room", "."]])
    write_arpa(tmp_path / "lm.arpa", words, estimate_ngrams(text, len(words), 3))
    lm, options = read_language_model(tmp_path / "lm.arpa", "en"), TextOptions("en", use_lm=True)
    assert combine(options, [["Thank room.", "Thank you."]], lm) == ["Thank you."]


def test_files_may_have_a_bom_crlf_and_blank_lines_at_the_end(tmp_path):
    (tmp_path / "windows").write_bytes(b"\xef\xbb\xbfa\r\n\r\n\r\n")
    files = [tmp_path / "windows", write(tmp_path / "clean", ["a", "b"])]
    assert read_outputs(files) == [("a", "a"), ("", "b")]


def test_bad_files_are_refused_by_name(tuned, tmp_path):
    files = [write(tmp_path / name, ["a"] * n) for name, n in (("x", 2), ("short", 1), ("y", 2))]
    with pytest.raises(InputError, match=r"x has 2 lines, but \S+short has 1"):
        read_outputs(files)
    with pytest.raises(InputError, match=r"line 2 of \S+long is too long"):
        read_outputs([files[0], write(tmp_path / "long", ["a", "a " * 1001])])
    with pytest.raises(InputError, match="holds no combination weights"):
        read_weights(files[0])
    with pytest.raises(InputError, match="format 2"):
        read_weights(write(tmp_path / "newer", ['{"format": 2}']))
    with pytest.raises(InputError, match="for 3 systems"):
        text_options("en", 2, None, read_weights(tuned[0]), False)
    with pytest.raises(InputError, match="the target en, not de"):
        text_options("de", 3, None, read_weights(tuned[0]), False)


def test_over_http(models, tuned):
    weights, test, _, combined = tuned
    with running_motet("serve", "--models", models) as server:

        def post(hypotheses, target="en", **fields):
            body = {"hypotheses": hypotheses, "target": target, **fields}
            return server.client.post("/combine", json=body)

        german = post(["Ich hat ein Auto.", "Ich habe eine Auto.", "Ich habe ein Autos."], "de")
        assert german.json()["combinedText"] == "Ich habe ein Auto."
        assert german.json()["tuned"] is False
        assert "untuned" in german.json()["warning"]

        lines = [path.read_text().splitlines() for path in test]
        reply = post(lines, weights=json.loads(weights.read_text()))
        assert reply.json() == {"combinedText": combined, "tuned": True}
        assert (
            post(["Thank room.", "Thank you."], lm="zh-en").json()["combinedText"] == "Thank you."
        )
        assert post([[], []]).json()["combinedText"] == []

        for refused, cause in [
            (post([["a", "b"], ["a", "b"], ["a"]]), "hypotheses[2] has 1"),
            (post([]), "from 1 to 32"),
            (post(WRONG, aligner="giza"), "aligner"),
            (post(WRONG, lm="en-zh"), "ends in en"),
        ]:
            assert refused.status_code == 400
            assert cause in refused.json()["error"]
