import pytest

from motet_models.dictionary.cedict import clean_senses, entries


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
    ],
)
def test_notes_are_cleaned_away(senses, is_name, expected):
    assert clean_senses(senses, is_name) == expected


def test_entries_hold_no_notes():
    found = dict(entries("zh-en"))
    assert found["茶"] == "tea"
    assert found["哥本哈根"] == "Copenhagen"
    assert len(found) > 80_000
    assert all(gloss.isascii() and not set(gloss) & set("([|:") for gloss in found.values())
    assert not [*entries("es-en")]
