import random

import pytest

from motet_shared.languages import language
from motet_shared.text.surface import join_surface_tokens, normalized_form, split_surface_tokens


def test_pieces_keep_words_numbers_and_addresses_whole():
    text = "Don’t pay $3.50, see https://a.example/x?y=1 or a.b@c.example... 好吗？"
    assert "|".join(split_surface_tokens(text)) == (
        "Don’t| pay| $|3.50|,| see| https://a.example/x?y=1| or| a.b@c.example|...| 好|吗|？"
    )


def test_any_text_comes_back_from_its_pieces():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(
            rng.choices("aB1 \t\r\x1c\x85\u00a0'’\"-.,@<>好é\u0301\u200d😀", k=12)
        ).strip()
        pieces = split_surface_tokens(text)
        assert join_surface_tokens(language("en"), pieces, [pieces]) == text
        assert all(map(normalized_form, pieces))


def test_a_form_ignores_space_case_and_typography():
    assert normalized_form(" Don’t") == normalized_form("don't")
    assert normalized_form("“") == normalized_form(' "')


@pytest.mark.parametrize(
    ("code", "pieces", "expected"),
    [
        ("en", [" he", " said", "Hello", " ,", "you"], "he said Hello, you"),
        ("en", ["say", ' "', " hi", '"', " (", " now", ")"], 'say "hi" (now)'),
        ("zh", ["我", " 用", "iPhone", "15"], "我用iPhone 15"),
    ],
)
def test_new_neighbours_are_spaced_by_the_language(code, pieces, expected):
    assert join_surface_tokens(language(code), pieces, []) == expected
