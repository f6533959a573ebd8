import json
from math import log2

import pytest
from sacrebleu import corpus_bleu, corpus_chrf, corpus_ter

from motet import InputError, Translator
from motet.corpus import Example
from motet.evaluation import Evaluation
from tests.commands import run_motet
from tests.corpus import dialogue_pairs

PAIRS = dialogue_pairs(30, seed=73)


def test_scores_are_sacrebleus_with_several_references():
    references = [["The cat sat on the mat.", "It is late."], ["A cat sat on a mat.", "Too late."]]
    translations = ["the cat sat on a mat.", "It is too late."]
    examples = [Example("猫", texts) for texts in zip(*references, strict=True)]
    scores = Evaluation("zh-en", examples).score(translations)
    del scores["NIST"]
    assert scores == {
        "TER": corpus_ter(translations, references).score,
        "BLEU": corpus_bleu(translations, references, lowercase=True).score,
        "cased BLEU": corpus_bleu(translations, references).score,
        "chrF": corpus_chrf(translations, references).score,
    }


def test_ter_counts_chinese_by_character():
    scores = Evaluation("en-zh", [Example("x", ("我想订房间。",))]).score(["房间我要订。"])
    assert scores["TER"] == pytest.approx(100 * 2 / 6)


def test_nist_by_hand():
    evaluation = Evaluation("zh-en", [Example("x", ("a b a c a d",))])
    unigrams = (2 * log2(6 / 3) + log2(6 / 1)) / 4
    bigrams = (log2(3 / 1) + log2(1 / 1)) / 3
    # Two thirds of the length halves the score, and "a b a" is certain after "a b".
    assert evaluation.score(["A b a x"])["NIST"] == pytest.approx((unigrams + bigrams) / 2)
    assert evaluation.score([""])["NIST"] == 0


def test_the_interval_tells_a_sure_gain_from_none():
    evaluation = Evaluation("zh-en", [Example(zh, (en,)) for zh, en in PAIRS])
    right = [en for _, en in PAIRS]
    wrong = [text.replace(" ", " so ", 1) for text in right]
    gain = evaluation.compare(wrong, right)
    assert 0 < gain.low < gain.observed < gain.high
    assert gain.observed == pytest.approx(100 - evaluation.score(wrong)["BLEU"])
    assert evaluation.compare(wrong, wrong) == (0, 0, 0)


def test_an_empty_test_set_is_refused():
    with pytest.raises(InputError, match="empty"):
        Evaluation("zh-en", [])


def test_the_command_prints_strategies_side_by_side(models, tmp_path):
    test = tmp_path / "test.tsv"
    test.write_text("".join(f"{zh}\t{en}\n" for zh, en in PAIRS), encoding="utf-8")
    chinese, english = zip(*PAIRS, strict=True)
    with Translator(models) as translator:
        expected = corpus_bleu(
            translator.translate(english, "en", "zh", "pool"), [chinese], tokenize="zh"
        )

    options = ["--models", models, "--pair", "en-zh", "--test", test, "--columns", "zh,en"]
    printed = run_motet("evaluate", *options, "--strategy", "pool", "--strategy", "phrase").stdout
    header, pool, phrase = (line.split() for line in printed.splitlines()[:3])
    assert (header[0], pool[0], phrase[0]) == ("strategy", "pool", "phrase")
    assert pool[2] == f"{expected.score:.2f}"
    assert "case:lc|eff:no|tok:zh" in printed

    strategies = ["--strategy", "pool", "--strategy", "phrase"]
    first, second = json.loads(run_motet("evaluate", *options, *strategies, "--json").stdout)[
        "results"
    ]
    assert (first["strategy"], first["gain"]) == ("pool", None)
    assert first["scores"]["cased BLEU"] == pytest.approx(expected.score)
    assert f"{second['gain']['low']:+.2f}" == phrase[-3]

    refused = run_motet("evaluate", *options, "--strategy", "nothing")
    assert refused.returncode == 2
    assert "no strategy 'nothing'" in refused.stderr
