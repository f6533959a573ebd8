import pytest

from motet_models.nmt.guards import is_plausible
from motet_models.nmt.placeholders import numbered_placeholder

TIME, OTHER_TIME = numbered_placeholder("time", 0), numbered_placeholder("time", 1)
LONG = "I would like to book a quiet room with a view of the sea for my family and me"


def subwords(text):
    return ["▁" + word if word.isalpha() else word for word in text.split()]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("thanks", "vielen herzlichen Dank"),
        ("no no no", "nein nein nein"),
        ("very very good", "sehr sehr gut"),
        ("the hotel in Bad Homburg", "das hotel in Bad Homburg"),
        (f"at {TIME}", f"um {TIME}"),
    ],
)
def test_ordinary_translations_pass(source, target):
    assert is_plausible(subwords(source), subwords(target), 1.0)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (LONG, "ich möchte ein Zimmer , ein Zimmer , ein Zimmer buchen"),
        (LONG, "ich möchte"),
        ("thanks", "danke für das schöne Zimmer mit Blick auf das weite Meer"),
        (f"at {TIME}", f"um {TIME} oder {OTHER_TIME}"),
        ("my room is on the top floor", "my room is in the top floor"),
        ("hello", "▁"),
    ],
    ids=["loop", "early stop", "invented text", "invented span", "copy", "blank"],
)
def test_failures_do_not(source, target):
    assert not is_plausible(subwords(source), subwords(target), 1.0)
