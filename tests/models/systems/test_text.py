"""The adapter, around an engine whose output each test dictates."""

import pytest

from motet_models.bundle import Bundle, Draft
from motet_models.systems.registry import system_class
from motet_models.systems.text import TextSystem
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import FinishOptions, PrepareOptions, TranslatedDocument
from motet_shared.errors import InputError
from motet_shared.nbest import NBest, ScoredText, merge
from motet_shared.stages import ServiceError
from motet_shared.strategy import Decoding


class Scripted(TextSystem):
    def translate(self, texts):
        return [
            [ScoredText(each, -rank) for rank, each in enumerate(self.script[text])]
            for text in texts
        ]


@pytest.fixture
def bundle(models):
    return Bundle.open(models / "zh-en")


def decode(bundle, text, script):
    """The engine's n-best list, and the finished texts that it gives."""
    normalizer, system = Normalizer(bundle), Scripted(bundle, "scripted")
    system.script = script
    [document] = normalizer.prepare(PrepareOptions(), [text])
    lists = tuple(system.decode(Decoding("scripted", 5), document.sentences))
    [finished] = normalizer.finish(FinishOptions(4), [TranslatedDocument(document, lists)])
    return lists[0], [finished.text, *finished.alternatives]


def test_it_retokenises_and_aligns_and_keeps_case_and_spacing(bundle):
    script = {"你喜欢茶吗？": ["Don't YOU like tea ?", "don't you like TEA?"]}
    nbest, texts = decode(bundle, "你喜欢茶吗？", script)
    assert nbest.hypothesis(0) == ["don", "'t", "you", "like", "tea", "?"]
    assert nbest.alignment(0)[3:5] == [1, 2]
    assert texts == ["Don't YOU like tea ?"]


@pytest.mark.parametrize(
    "wrong",
    ["We need rooms.", "We need 150 rooms.", "We need 1.15 rooms.", "We need 15 15 rooms.", ""],
)
def test_a_translation_that_loses_changes_or_repeats_a_span_is_dropped(bundle, wrong):
    script = {"我们需要15个房间。": [wrong, "We need 15 rooms."]}
    assert decode(bundle, "我们需要15个房间。", script)[1] == ["We need 15 rooms."]


def test_structure_holds_whatever_marks_and_case_the_engine_adds(bundle):
    text = "| 你喜欢[茶](/a)（咖啡）吗？ | {n, plural, other {#个房间}} |"
    script = {
        "你喜欢茶吗？": ["Do you like tea)?"],
        "咖啡": ["Coffee."],
        "#个房间": ["# rooms"],
    }
    expected = "| Do you like [tea](/a) (coffee)? | {n, plural, other {# rooms}} |"
    assert decode(bundle, text, script)[1] == [expected]


def test_equal_spans_and_spans_within_spans_are_told_apart(bundle):
    text = "2个房间，2个人，https://example.com/2 ！"
    script = {text: ["https://example.com/2 has 2 rooms for 2!"]}
    nbest, texts = decode(bundle, text, script)
    assert len({word for word in nbest.hypothesis(0) if word.startswith("<")}) == 3
    assert texts == ["https://example.com/2 has 2 rooms for 2!"]


def test_if_every_translation_loses_a_span_the_text_around_it_is_translated(bundle):
    script = {
        "我们需要15个房间。": ["We need five."],
        "我们需要": ["We need"],
        "个房间。": ["rooms."],
    }
    assert decode(bundle, "我们需要15个房间。", script)[1] == ["We need 15 rooms."]


@pytest.mark.parametrize("output", [[], [" "]])
def test_no_translation_is_a_failure_and_not_an_empty_answer(bundle, output):
    with pytest.raises(ServiceError, match="gave no translation"):
        decode(bundle, "谢谢。", {"谢谢。": output})


def test_a_surface_survives_merging_with_a_list_that_has_none(bundle):
    nbest, _ = decode(bundle, "谢谢。", {"谢谢。": ["THANKS", "Cheers"]})
    merged, _ = merge([NBest.of([["ta"], ["cheers"]]), nbest])
    assert merged.surfaces == ((), ("Cheers",), ("THANKS",))
    assert merged.take([2, 0]).head(1).surfaces == (("THANKS",),)


def test_it_needs_no_other_part_of_a_model(tmp_path):
    with Draft.begin(tmp_path, "zh-en") as draft:
        assert decode(draft, "谢谢。", {"谢谢。": ["Thanks!"]})[1] == ["Thanks!"]


@pytest.mark.parametrize("name", ["absent", "os.path", "../x"])
def test_an_unknown_system_is_refused(name):
    with pytest.raises(InputError, match="there is no decoder"):
        system_class(name)


def test_the_engine_sees_a_code_in_place_of_a_quoted_phrase(bundle):
    script = {"我喜欢X1。": ["I like X1."], "茶": ["tea"]}
    assert decode(bundle, "我喜欢“茶”。", script)[1] == ['I like "tea".']
