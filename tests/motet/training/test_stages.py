"""What each option of the recipe does to the untuned parts."""

import pytest
import rjieba

from motet.corpus import Example
from motet.training import AuxiliaryData
from motet.training.context import TrainingContext
from motet.training.gold_links import GoldPair
from motet.training.inputs import TrainingInputs
from motet.training.pipeline import TrainingPipeline
from motet.training.recipe import recipe_for
from motet_models.bundle import Draft
from motet_models.search.storage import scope_of
from motet_shared.errors import InputError
from tests.corpus import dialogue_pairs
from tests.rules import table_of

CORPUS = [Example(chinese, (english,)) for chinese, english in dialogue_pairs(300)]
REVERSED = [Example(english, (chinese,)) for chinese, (english,) in CORPUS]


@pytest.fixture
def learn(tmp_path_factory):
    """Gives the phrase pairs of a recipe's first system, each with its features."""

    def phrases(options, corpora=(CORPUS,), pair="zh-en", **extras):
        recipe = recipe_for("quick", {"decoders": "phrase", "dictionary": False} | options)
        inputs = TrainingInputs(corpora, [], {}, AuxiliaryData(**extras))
        with Draft.begin(tmp_path_factory.mktemp("models"), pair) as draft:
            context = TrainingContext(draft, inputs, recipe, recipe.decoders)
            for stage in TrainingPipeline(context).corpus_stages():
                stage.run()
            return table_of(scope_of(draft, recipe.decoders[0]))

    return phrases


@pytest.mark.parametrize(
    ("options", "corpus", "pair"),
    [
        ({"aligners": "agreement,ibm1"}, CORPUS, "zh-en"),
        ({"heuristics": "grow-diag-final-and,intersection"}, CORPUS, "zh-en"),
        ({"segmentations": "segmenter,characters"}, CORPUS, "zh-en"),
        ({"segmentations": "segmenter,characters"}, REVERSED, "en-zh"),
        ({"stems": 2, "split-hyphens": True}, CORPUS, "zh-en"),
    ],
)
def test_further_alignments_add_phrases_and_count_their_votes(learn, options, corpus, pair):
    plain, combined = learn({}, [corpus], pair), learn(options, [corpus], pair)
    assert {pair for pair in plain if not plain[pair]["linked"]} < combined.keys()
    votes = [features["agreement"] for features in combined.values()]
    assert min(votes) < max(votes)


def test_two_steps_realign_without_counting_the_added_pairs(learn):
    plain, realigned = learn({}), learn({"two-step": True})
    assert ("机场", "airport") in realigned
    assert realigned != plain
    assert len(realigned) == pytest.approx(len(plain), rel=0.3)


def test_phrase_length_is_a_limit_or_none(learn):
    def longest(length):
        return max(len(target.split()) for _, target in learn({"phrase-length": length}))

    assert longest(2) == 2
    assert longest(0) > 7


def test_phrases_come_from_every_corpus_and_from_a_dictionary(learn):
    other = [Example("我喜欢西瓜。", ("I like watermelon.",))] * 5
    phrases = learn({}, [CORPUS, other], dictionary=[Example("熊猫", ("panda",))] * 3)
    assert {("机场", "airport"), ("西瓜", "watermelon"), ("熊猫", "panda")} <= phrases.keys()


def test_names_link_what_one_sighting_cannot(learn):
    corpus = [*CORPUS, Example("昨晚杭州下雪", ("Snow fell overnight across Hangzhou",))]
    assert learn({}, [corpus])["杭州", "hangzhou"]["pinyin"]  # only the fallback has it
    assert not learn({"names": True}, [corpus])["杭州", "hangzhou"]["pinyin"]


def test_a_view_has_the_fallback_rules_and_every_alignment(learn):
    corpus = [*CORPUS, Example("昨晚杭州下雪", ("Snow fell overnight across Hangzhou",))]
    options = {"segmentations": "characters"}
    plain = learn(options, [corpus])
    tonal = learn(options | {"decoders": "phrase@pinyin-tones"}, [corpus])
    assert tonal["hang2zhou1", "hangzhou"]["pinyin"]
    assert tonal["ji1chang3", "airport"]["agreement"] == plain["机场", "airport"]["agreement"] > 0
    assert ("杭 州", "hangzhou") in learn({"decoders": "phrase@characters"}, [corpus])


def test_a_system_may_have_an_alignment_of_its_own(learn):
    options = {"segmentations": "characters", "decoders": "phrase@ibm1"}
    assert learn(options) == learn({"aligners": "ibm1"}) != learn({})
    by_characters = learn({"decoders": "phrase@agreement-characters"})
    assert learn({}).keys() != by_characters.keys()
    assert ("机场", "airport") in by_characters


def test_the_given_view_keeps_the_words_of_the_corpus(learn):
    def spaced(text):
        return " ".join(rjieba.cut(text)).replace("我 的", "我的")

    options = {"decoders": "phrase@given", "segmentations": "given"}
    phrases = learn(options, [[Example(spaced(source), rest) for source, rest in CORPUS]])
    assert ("我的", "my") in phrases
    with pytest.raises(InputError, match="needs spaces between words"):
        learn(options)


def test_the_hyphens_view_translates_the_parts_of_a_word(learn):
    corpus = [Example(text.replace(" the ", " the-"), rest) for text, rest in REVERSED]
    assert ("airport", "机 场") in learn({"decoders": "phrase@hyphens"}, [corpus], "en-zh")


def test_gold_pairs_are_training_pairs_too(learn):
    gold = [GoldPair(("我", "喜欢", "西瓜"), ("I", "like", "melon"), ((0, 0), (1, 1), (2, 2)))] * 20
    assert ("西瓜", "melon") in learn({"aligners": "discriminative"}, gold_links=gold)
