import pytest

from motet_gateway.memories.exact import match_text
from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.pairs import analyser, encode_pairs


def answer(direction, pairs, text):
    sides = analyser(direction)
    index = MemoryIndex(sides.source)
    index.update(dict(encode_pairs(direction, pairs, 0)))
    found = match_text(index, sides, text)
    return found and found[1]


ROOMS = ("请订3个房间，住12个人。", "For 12 guests, kindly hold 3 rooms.")
LINK = ("See https://a.example/Menu for more.", "详见 https://a.example/Menu 。")
PERSON = ("请转告王先生。", "Kindly pass it on to Mr. Wang.")


@pytest.mark.parametrize(
    ("direction", "pair", "text", "expected"),
    [
        ("zh-en", ("这个软件很好。", "Neat app."), "這個 軟件很好.", "Neat app."),
        ("en-zh", ("It's on the house.", "算我们的。"), "IT’S  ON THE HOUSE .", "算我们的。"),
        ("en-zh", ("It's on the house.", "算我们的。"), "it's on the house", "算我们的"),
        ("zh-en", ("算我们的", "On the house"), "算我们的。", "On the house."),
        ("zh-en", ROOMS, "请订12个房间，住3个人。", "For 3 guests, kindly hold 12 rooms."),
        ("zh-en", ROOMS, "请订5个房间，住12个人。", "For 12 guests, kindly hold 5 rooms."),
        ("zh-en", ("我要3份。", "Make it three helpings."), "我要14份。", "Make it 14 helpings."),
        ("en-zh", LINK, "See https://b.example/x for more.", "详见 https://b.example/x 。"),
        ("en-zh", LINK, "See https://a.example/menu for more.", "详见 https://a.example/menu 。"),
        ("zh-en", PERSON, "请转告李女士。", "Kindly pass it on to Ms. Li."),
    ],
)
def test_what_matches(direction, pair, text, expected):
    assert answer(direction, [pair], text) == expected


@pytest.mark.parametrize(
    ("pair", "text"),
    [
        (("你来。", "You come."), "你来？"),
        (("要12个鸡蛋。", "A boxful of eggs."), "要20个鸡蛋。"),
        (("要3个房间。", "3 rooms, yes, 3."), "要4个房间。"),
        (("要3个房间。", "I need 3 rooms."), "要1个房间。"),
        (("3个人要3个房间。", "3 rooms for 3 people."), "4个人要5个房间。"),
        (("请转告王先生。", "Tell the boss."), "请转告李先生。"),
    ],
)
def test_what_could_leave_a_stale_or_wrong_word_does_not_match(pair, text):
    assert answer("zh-en", [pair], text) is None


def test_a_pair_with_the_same_number_beats_a_newer_one():
    pairs = [("要12个鸡蛋。", "A boxful of eggs."), ("要20个鸡蛋。", "20 eggs.")]
    assert answer("zh-en", pairs, "要 12 个鸡蛋") == "A boxful of eggs"
    assert answer("zh-en", pairs, "要30个鸡蛋。") == "30 eggs."
