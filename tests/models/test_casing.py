import random
from itertools import product

import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.casing import CASE_MODEL, FORMS, Truecaser, train_truecaser
from motet_models.lm.model import NgramModel, score_sentences


@pytest.fixture
def draft(tmp_path):
    with Draft.begin(tmp_path, "zh-en") as draft:
        yield draft


def test_context_decides(draft):
    text = [
        "We saw the Great Wall today .",
        "It is a great hotel with a white wall .",
        "They told us about the US .",
        "Frankly , I use an iPhone .",
    ]
    train_truecaser(draft, [line.split() for line in text * 3])
    restore = Truecaser.load(draft).restore
    for cased in [
        "they saw the Great Wall .",
        "I saw a great hotel , frankly .",
        "we told us about the US .",
        "an iPhone with a white wall unheard",
        "",
    ]:
        assert " ".join(restore(cased.lower().split())) == cased


def test_text_without_case_trains_none(draft):
    train_truecaser(draft, [["好", "。"], ["all", "lower"], ["ALL", "IN", "CAPITALS"]])
    assert Truecaser.load(draft) is None


def test_search_equals_brute_force(draft):
    generator = random.Random(0)
    spellings = {word: [word, word.title(), word.upper()] for word in ["ab", "cd", "ef"]}
    every_form = [form for forms in spellings.values() for form in forms]
    train_truecaser(draft, [generator.choices(every_form, k=6) for _ in range(200)])
    forms, model = draft.load(FORMS, Vocabulary), draft.load(CASE_MODEL, NgramModel)
    truecaser = Truecaser.load(draft)
    for length in [1, 2, 3, 4, 5, 6] * 3:
        words = generator.choices([*spellings, "unknown"], k=length)
        every_way = list(product(*(spellings.get(word, [word]) for word in words)))
        scores = score_sentences(model, forms.encode([truecaser.restore(words), *every_way]))
        assert scores[0] == pytest.approx(scores.max(), abs=1e-4)
