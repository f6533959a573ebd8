import pytest

from motet_models.views import pinyin
from motet_models.views.unpunctuated import Unpunctuated


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (pinyin.Pinyin, [("yinhang", 0), ("<link>", 1), ("。", 2)]),
        (pinyin.TonalPinyin, [("yin2hang2", 0), ("<link>", 1), ("。", 2)]),
        (pinyin.CharacterPinyin, [("yin", 0), ("hang", 0), ("<link>", 1), ("。", 2)]),
        (pinyin.TonalCharacterPinyin, [("yin2", 0), ("hang2", 0), ("<link>", 1), ("。", 2)]),
        (Unpunctuated, [("银行", 0), ("<link>", 1)]),
    ],
)
def test_a_view_keeps_placeholders_and_origins(view, expected):
    assert view(None).rewrite([["银行", "<link>", "。"]]) == [expected]


def test_homophones_are_one_word():
    first, second = pinyin.Pinyin(None).rewrite([["铃木", "直子"], ["玲木", "智子"]])
    assert first == second
