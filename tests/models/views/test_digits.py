from types import SimpleNamespace

import pytest

from motet_models.views.digits import Digits


@pytest.mark.parametrize(
    ("pair", "text", "expected"),
    [
        ("zh-en", "我 要 三个 <name>", "我@0 要@1 3@2 个@2 <name>@3"),
        ("zh-en", "二十 五岁 的 第三天", "25@0 岁@1 的@2 第@3 3@3 天@3"),
        ("zh-en", "统一 三明治 十分 好 一点", "统一@0 三明治@1 十分@2 好@3 一点@4"),
        (
            "en-zh",
            "two hundred and five rooms , the one <link>",
            "205@0 rooms@4 ,@5 the@6 one@7 <link>@8",
        ),
    ],
)
def test_numbers_become_digits_and_other_words_stay(pair, text, expected):
    [viewed] = Digits(SimpleNamespace(card=SimpleNamespace(pair=pair))).rewrite([text.split()])
    assert " ".join(f"{token}@{at}" for token, at in viewed) == expected
