import pytest

from motet_models.dictionary.cedict import Gloss, clean_senses, read_cedict


@pytest.mark.parametrize(
    ("senses", "is_name", "expected"),
    [
        ("to run (of a horse); to flee/CL:個|个[ge4]", False, ["run", "flee"]),
        ("variant of 甲[jia3]/see 乙[yi3]/to see sb off", False, ["see off"]),
        ("a pear/Pyrus communis/a long account of what a pear is", False, ["pear"]),
        (
            "Lutai, a town in the north/Lutai district of Some city",
            True,
            ["Lutai", "Lutai district"],
        ),
        ("surname Wang", True, ["Wang"]),
        ("to move out of a rented flat/to die of a broken heart", False, ["move out"]),
    ],
)
def test_notes_are_cleaned_away(senses, is_name, expected):
    assert [gloss.text for gloss in clean_senses(senses, is_name)] == expected


def test_verbs_and_marked_senses_are_told_apart():
    assert clean_senses("to walk/(literary) road", False) == [
        Gloss("walk", is_verb=True),
        Gloss("road", is_marked=True),
    ]
    assert all(gloss.is_marked for gloss in clean_senses("(Tw) taxi/cab", False))


def test_entries_hold_no_notes():
    found = {word: glosses[0].text for word, glosses, _ in read_cedict() if glosses}
    assert found["茶"] == "tea"
    assert found["哥本哈根"] == "Copenhagen"
    assert len(found) > 80_000
    assert all(gloss.isascii() and not set(gloss) & set("([|:") for gloss in found.values())
