import numpy as np
import pytest
from msgspec.structs import replace

from motet_models.bundle import Draft
from motet_models.memory.hints import HintMaker
from motet_models.parts import NUMBERS, PHRASES
from motet_models.rules.options import NUMBER_RULES, add_option_feature
from motet_models.search.memory import MemorySearcher
from motet_models.search.storage import set_weights, system_settings
from motet_services.normalizer.service import Normalizer
from motet_shared.meaning.contracts import CheckOptions
from motet_shared.memory import Segment
from motet_shared.nbest import NBest, weight_vector
from motet_shared.sentence import PhraseOption, Sentence
from motet_shared.stages import Candidates
from motet_shared.text.parallel import tokenise_pairs
from tests.normalizing import prepare

TEA = Sentence(("我", "喜欢", "茶", "。"))


@pytest.fixture(scope="module")
def draft(models):
    with Draft.revise(models, "zh-en") as draft:
        draft.save(NUMBERS, "options")
        add_option_feature(draft, PHRASES)
        yield draft


@pytest.fixture(scope="module")
def normalizer(draft):
    return Normalizer(draft)


def test_training_keeps_the_values_that_it_does_not_mask():
    pairs = [("茶是35元，见a@b.cn", "Tea is 35 yuan, see a@b.cn")]
    [(source, target)] = tokenise_pairs("zh-en", pairs, masks_values=False)
    assert (source[2:4], source[-1], target[2]) == (["35", "元"], "<mail>", "35")


def test_a_value_is_an_option_unless_no_phrase_could_cover_it(normalizer):
    [sentence] = prepare(normalizer, "五月三号打二零二七八二一二一六。").sentences
    [option], [span] = sentence.options, sentence.spans
    assert "".join(sentence.tokens[option.start : option.end]) == "五月三号"
    assert (option.target, span.text) == (("May", "3"), "2027821216")


def test_a_value_is_cut_out_of_the_segmenters_words(normalizer):
    [sentence] = prepare(normalizer, "请在七点半左右打电话。").sentences
    [option] = sentence.options
    assert ("".join(sentence.tokens[option.start : option.end]), option.target) == (
        "七点半",
        ("7:30",),
    )
    assert sentence.tokens[option.end] == "左右"


@pytest.mark.parametrize("system", ["phrase", "btg-bound"])
def test_an_option_competes_with_the_table_by_its_weight(draft, system):
    def search(weight, sentence):
        set_weights(draft, system, {NUMBER_RULES: weight})
        [nbest] = MemorySearcher(draft, system).search([sentence], 5)
        weights = weight_vector(system_settings(draft, system).weights, nbest.names)
        if not sentence.memory:
            np.testing.assert_allclose(nbest.features @ weights, nbest.scores, atol=1e-3)
        return nbest.hypothesis(0)[2], nbest.features[0, nbest.names.index(NUMBER_RULES)]

    offered = replace(TEA, options=(PhraseOption(2, 3, ("Zorbtea",)),))
    assert search(-10, offered) == ("tea", 0)
    assert search(10, offered) == ("Zorbtea", 1)
    assert search(10, replace(TEA, options=(PhraseOption(2, 3, ("tea",)),))) == ("tea", 1)
    hints = HintMaker(draft).hints(TEA.tokens, [Segment("我 喜欢 你 。", "I like you .")])
    assert search(10, replace(offered, memory=hints)) == ("Zorbtea", 1)


def test_a_phrase_may_reword_a_value_but_not_change_it(normalizer):
    [sentence] = prepare(normalizer, "下午三点半到。").sentences

    def warnings(text):
        item = Candidates(sentence, {"": NBest.of([text.split()])})
        return [each.kind for each in normalizer.check(CheckOptions(1), [item])[0].warnings]

    assert warnings("arrive at 3:30 p.m.") == warnings("arrive at 3:30 in the afternoon .") == []
    assert warnings("arrive at 3:30 a.m.") == warnings("arrive in the afternoon .") == ["number"]
