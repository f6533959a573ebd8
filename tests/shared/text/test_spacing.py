import pytest

from motet_shared.languages import language
from motet_shared.text.spacing import detokenise, space_tokens


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "I don't know; it's Tom's (or Ann's) well-known 3-star hotel."),
        ("en", 'He said, "Come at 9:30 a.m., and/or call." Why? "No!"'),
        ("en", "My parents' house is 'nice', isn't it?"),
        ("en", "Wait... it's 50% of $1,000.50—or so."),
        ("zh", "他说：“我用iPhone 15和Apple Watch，要3.5元（含税）。”"),
        ("zh", "9点-11点，好吗？"),
        ("it", "Dov'è l'acqua?"),
        ("es", "¿Qué tal? ¡Bien!"),
        ("ja", "「はい」とコーヒーを飲んだ。"),
    ],
)
def test_round_trip(code, text):
    target = language(code)
    assert detokenise(target, [token for _, token in target.target_tokens(text)]) == text


@pytest.mark.parametrize(
    ("code", "tokens", "text"),
    [
        ("en", "yes ， “ 榴莲 ” 。", 'yes, "榴莲".'),
        ("en", "at 5 p.m. .", "at 5 p.m."),
        ("en", 'go . "', 'go."'),
        ("zh", '好 , " 走 " ?', "好，“走”？"),
        ("zh", "2 3 个", "2 3个"),
        ("en", "", ""),
    ],
)
def test_output_takes_the_marks_of_its_language(code, tokens, text):
    assert detokenise(language(code), tokens.split()) == text


def test_verbatim_tokens_are_not_marks():
    assert space_tokens(language("zh"), ["?", "?"], verbatim={0}) == [("", "?"), ("", "？")]
