"""The decoders see the quotation marks beside a segment, and the reader sees each once."""

from types import SimpleNamespace

import pytest

from motet_models.bundle import Draft
from motet_services.normalizer import service
from tests.normalizing import finish, prepare


@pytest.fixture
def normalizer(tmp_path, monkeypatch, pair):
    """That of a model whose corpus is full of quotes."""
    ranks = dict.fromkeys('"“”', 0)
    handler = SimpleNamespace(ranks=ranks, known=None, resolve=lambda word, _: [word])
    handler.is_translatable = lambda _: True
    monkeypatch.setattr(service.UnknownWordHandler, "load", lambda *_: handler)
    with Draft.begin(tmp_path, pair) as draft:
        return service.Normalizer(draft)


@pytest.mark.parametrize(
    ("pair", "text", "read", "hypotheses", "expected"),
    [
        ("en-zh", 'He said, "Go!"', 'he said : " | go !', "他 说 : “ | 走 !", "他说：“走！”"),
        (
            "en-zh",
            '"Go!" he said.',
            'go ! | , " he said .',
            "走 ! | “ 。 ” 他 说 。",
            "“走！”他说。",
        ),
        (
            "en-zh",
            '"Sit," he said, "and eat."',
            'sit , | , " he said : " | and eat .',
            "坐 , | ” 他 说 : “ | 吃 。",
            "“坐，”他说，“吃。”",
        ),
        ("en-zh", 'Click "Save"', 'click <name> | " save "', "按 <1> | 这 “ 存 ” 。", "按“存”"),
        ("zh-en", "他说“走！”", None, 'he said : " | go !', 'He said, "Go!"'),
    ],
)
def test_the_marks_are_decoded_and_written_once(normalizer, text, read, hypotheses, expected):
    sentences = prepare(normalizer, text).sentences
    assert read in (None, " | ".join(" ".join(each.tokens) for each in sentences))
    assert not any(mark in each.text for each in sentences for mark in '"“”')
    assert finish(normalizer, text, *zip(hypotheses.split(" | "))).text == expected


@pytest.mark.parametrize("pair", ["en-zh"])
def test_the_language_model_sees_a_quoted_phrase_in_its_marks(normalizer):
    assert prepare(normalizer, 'Say "tea".').sentences[0].spans[0].target == ("“", "<name>", "”")
    assert finish(normalizer, 'Say "tea".', ["说 <1>"], ["茶"]).text == "说“茶”。"


@pytest.mark.parametrize("pair", ["en-zh"])
def test_markup_stays_round_its_own_words(normalizer):
    lists = ["走 !"], ["”@1 他@2 说@3 。@4"]
    assert finish(normalizer, '"Go!" **he** said.', *lists).text == "“走！” **他**说。"
