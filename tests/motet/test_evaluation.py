import pytest
from sacrebleu import corpus_bleu, corpus_chrf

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
    assert Evaluation("zh-en", examples).score(translations) == {
        "BLEU": corpus_bleu(translations, references, lowercase=True).score,
        "cased BLEU": corpus_bleu(translations, references).score,
        "chrF": corpus_chrf(translations, references).score,
    }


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

    refused = run_motet("evaluate", *options, "--strategy", "nothing")
    assert refused.returncode == 2
    assert "no strategy 'nothing'" in refused.stderr
