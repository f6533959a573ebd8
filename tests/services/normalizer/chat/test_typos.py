import pytest

from motet_services.normalizer.chat.typos import TypoCorrector

WORDS = "the not four never room train night restaurant trial match color tire type safe unsafe"


def correct(text):
    ranks = {word: 10 * rank for rank, word in enumerate(WORDS.split(), 1)}
    return [edit.text for edit in TypoCorrector(ranks, ranks.__contains__)(text)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("teh", "the"),
        ("trian", "train"),
        ("nigth", "night"),
        ("resturant", "restaurant"),
        ("restaurrant", "restaurant"),
        ("restaurent", "restaurant"),
        ("colour", "color"),
        ("tyre", "tire"),
    ],
)
def test_one_slip_is_corrected(typed, meant):
    assert correct(typed) == [meant]


@pytest.mark.parametrize(
    "typed", ["Trian", "trait", "groom", "matcha", "nevr", "nto", "foor", "nsafe", "a.trian.b"]
)
def test_names_real_words_negations_and_numbers_are_left(typed):
    assert correct(typed) == []
