from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from motet.training.names import save_name_recogniser
from motet_models.bundle import Bundle, Draft
from motet_models.names.labels import Name
from motet_models.names.lexicon import ORGANISATION, PERSON
from motet_models.names.recogniser import Recognised
from motet_models.names.training import NameModel
from motet_services.normalizer.names import NameFinder
from motet_services.normalizer.service import Normalizer
from motet_services.normalizer.unknown import UnknownWordHandler, Word
from motet_shared.documents import Markup
from motet_shared.languages import language
from motet_shared.meaning.contracts import CheckOptions
from motet_shared.nbest import NBest
from motet_shared.stages import Candidates
from tests.normalizing import echo, prepare


@pytest.fixture(scope="module")
def normalizer(models):
    with Draft.revise(models, "zh-en") as draft:
        save_name_recogniser(draft, use_dictionary=False)
        yield Normalizer(draft)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("你好，我是何志芳。", ["He Zhifang"]),
        ("我想去金凯科技公司。", ["Jinkai Technology Company"]),
        ("我想去北京。", []),
        ("我们在门口等你。", []),
    ],
)
def test_new_names_are_found_over_several_tokens(normalizer, text, names):
    assert [span.text for span in prepare(normalizer, text).sentences[0].spans] == names


def test_markup_stays_around_a_name(normalizer):
    document = prepare(normalizer, "你好，我是<b>何志芳</b>。", markup=Markup("html"))
    assert "<b>He Zhifang</b>" in echo(normalizer, document)


@pytest.fixture(scope="module")
def resolve(models):
    """With a recogniser that takes the whole text for a name."""
    unknown = UnknownWordHandler.load(Bundle.open(models / "zh-en"), *map(language, ("zh", "en")))

    def resolve(text, kind, chance):
        length = len(text.replace(" ", ""))
        found = Recognised([Name(0, length, kind)], np.full(length, chance))
        finder = NameFinder(NameModel(SimpleNamespace(recognise=lambda _: found), {}, []), unknown)
        _, groups = finder.resolve([Word("", word) for word in text.split()])
        return [(w.span.text, w.guess.is_doubtful) for group in groups for w in group if w.span]

    return resolve


@pytest.mark.parametrize(
    ("text", "kind", "chance", "expected"),
    [
        pytest.param("阳光 酒店", ORGANISATION, 1.0, [], id="a word of the dictionary"),
        pytest.param("王 喜欢", PERSON, 1.0, [], id="a common word"),
        pytest.param("王 和 李", PERSON, 1.0, [], id="a function word"),
        pytest.param("何 不 来", PERSON, 1.0, [], id="a negation"),
        pytest.param("高 天 鹰", PERSON, 0.8, [], id="known words, and unsure"),
        pytest.param("高 天 鹰", PERSON, 1.0, [("Gao Tianying", True)], id="known words"),
        pytest.param("高 天鹰", PERSON, 0.8, [("Gao Tianying", True)], id="unsure"),
        pytest.param("高 天鹰", PERSON, 1.0, [("Gao Tianying", False)], id="sure"),
    ],
)
def test_no_ordinary_word_becomes_a_name_in_silence(resolve, text, kind, chance, expected):
    assert resolve(text, kind, chance) == expected


def test_a_doubtful_name_gives_a_warning(normalizer):
    [sentence] = prepare(normalizer, "你好，我是何志芳。").sentences
    sentence = replace(sentence, unknown=(replace(sentence.unknown[0], is_doubtful=True),))
    item = Candidates(sentence, {"": NBest.of([["i", "am", f"<{sentence.spans[0].position}>"]])})
    [checked] = normalizer.check(CheckOptions(1), [item])
    assert [(one.kind, one.source, one.target) for one in checked.warnings] == [
        ("name", "何志芳", "He Zhifang")
    ]
