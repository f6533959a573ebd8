import numpy as np
import pytest

from motet_models import parts
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.rescore import question_types as types
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.linked import LinkedText
from motet_models.rescore.mismatches import meaning_mismatches
from motet_models.rescore.questions import QuestionModel, question_logprobs
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, Span


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path / "draft", "en-zh", tmp_path / "en-zh")


def test_a_whole_hypothesis_pays_for_each_fact_that_it_changes(draft):
    sentence = Sentence(("not", "<number>", "dollars"), (Span(1, "50"),))
    texts = "不 是 <1> 美 元", "是 <1> 美 元", "不 错 <1> 美 元", "不 是 <1> 元"
    batch = BilingualBatch(draft, [sentence], [NBest.of([*map(str.split, texts)])])
    assert meaning_mismatches(batch).tolist() == [0, -1, -1, -2]


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("en", "", types.NO_QUESTION),
        ("en", "i know where it is .", types.NO_QUESTION),
        ("en", "excuse me , where is it ?", types.WH),
        ("en", "do you know where it is ?", types.YES_NO),
        ("en", "is it hot or not ?", types.YES_NO),
        ("en", "would you like tea or coffee ?", types.ALTERNATIVE),
        ("zh", "它 在 哪里 ？", types.WH),
        ("zh", "你 知道 它 在 哪里 吗 ？", types.YES_NO),
        ("zh", "你 去 不 去 ？", types.YES_NO),
        ("zh", "茶 还是 咖啡 ？", types.ALTERNATIVE),
        ("fr", "où ?", types.YES_NO),
    ],
)
def test_question_types(language, text, kind):
    assert types.question_type(language, text.split()) == kind


def test_the_particle_is_rewarded_only_in_a_question_for_yes_or_no(draft):
    sources = [("where", "?"), ("is", "it", "?"), ("it", "is", ".")]
    targets = ["在哪？", "在吗？", "在这。"]
    words = Vocabulary("在哪吗这？。")
    model = types.learn_question_types("en", sources * 9, words.encode(targets * 9), len(words))
    draft.save(parts.SOURCE_WORDS, Vocabulary([]))
    draft.save(parts.TARGET_WORDS, words)
    draft.save(types.QUESTION_TYPE, model)
    batch = BilingualBatch(draft, [*map(Sentence, sources)], [NBest.of(targets)] * 3)
    assert types.question_type_scores(batch).reshape(3, 3).argmax(axis=1).tolist() == [0, 1, 2]


def test_an_older_model_keeps_its_question_feature():
    words = Vocabulary("在吗？。")
    is_mark, odds = np.equal(words.words, "？"), np.equal(words.words, "吗") * np.log(3)
    text = words.encode(["在吗？", "在吗。", "在。"])
    scores = question_logprobs(
        QuestionModel(is_mark, 0 * odds, odds), LinkedText(None, None, text, None)
    )
    assert np.exp(scores) == pytest.approx([0.75, 0.25, 0.5])
