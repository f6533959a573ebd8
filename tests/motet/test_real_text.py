"""Training and translating from end to end, on the phrasebook's natural sentences."""

import pytest

from motet import Translator
from motet.corpus import Example
from motet.evaluation import Evaluation
from tests.corpus import phrasebook_split


@pytest.fixture(scope="module")
def translator(phrasebook_models):
    with Translator(phrasebook_models) as opened:
        yield opened


@pytest.mark.parametrize(("pair", "floor"), [("zh-en", 19), ("en-zh", 24)])
def test_unseen_sentences_are_translated_well(translator, pair, floor):
    *_, test = phrasebook_split()
    sides = test if pair == "zh-en" else [(english, chinese) for chinese, english in test]
    evaluation = Evaluation(pair, [Example(source, (target,)) for source, target in sides])
    for result in evaluation.run(translator, ["fast", "best"]):
        assert result.scores["BLEU"] > floor
