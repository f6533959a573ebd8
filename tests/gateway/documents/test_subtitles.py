import re

import pytest

from motet_shared.errors import InputError
from tests.documents import translated

SRT = """\
1
00:00:01,000 --> 00:00:02,500 X1:10 X2:90
{\\an8}<i>where is
the station?</i>

2
00:00:03,000 --> 00:00:04,000
- over <font color="red">there</font>, 1 < 2 & so on.
- thanks.

3
00:00:05,000 --> 00:00:06,000
1984
"""
VTT = """\
WEBVTT - a title
Kind: captions

NOTE a remark
on two lines

STYLE
::cue { color: red }

first-cue
00:01.000 --> 00:02.000 align:start line:0
<v Anna Lee>tea &amp; <c.loud>milk</c> <00:01.500>please

00:03.000 --> 00:04.000
<v.first Tom>a &lt;tag&gt;</v>
"""


ASS = """\
[Script Info]
Title: a film
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: Default,Arial,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,a remark
Dialogue: 0,0:00:01.00,0:00:03.00,Default,Al,0,0,0,,{\\pos(1,2)}well, {\\i1}red{\\i0} cars.{a note}
Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,{\\p1}m 0 0 l 10 0{\\p0}
Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,\\hyes.\\Nno.
"""


def shouted(content, seen=None):
    return translated(content, "srt", seen=seen)


def cues(*texts, pause=0):
    """An SRT file whose cues last a second each."""
    starts = [at * (1 + pause) for at in range(len(texts))]
    return "".join(
        f"{at}\n00:00:{start:02},000 --> 00:00:{start + 1:02},000\n{text}\n\n"
        for at, (start, text) in enumerate(zip(starts, texts, strict=True), 1)
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_only_what_is_said_changes(mark, end):
    expected = (
        SRT.replace("where is\nthe station", "WHERE IS THE STATION")
        .replace("over", "OVER")
        .replace("there", "THERE")
        .replace("so on", "SO ON")
        .replace("thanks", "THANKS")
    )
    assert shouted(mark + SRT.replace("\n", end)) == mark + expected.replace("\n", end)


def test_webvtt_keeps_its_header_notes_identifiers_and_settings():
    seen = []
    expected = re.sub(r"tea|milk|please|\ba(?= &)", lambda word: word[0].upper(), VTT)
    expected = expected.replace("<00:01.500>", "")
    assert shouted(VTT, seen) == expected
    assert seen == ["a <tag>", "tea &amp; <span id=1>milk</span> please"]
    assert shouted(VTT.replace("\n\n", "\n \n")) == expected.replace("\n\n", "\n \n")


@pytest.mark.parametrize(
    ("lines", "texts"),
    [
        ("车站在\n哪里？", ["车站在哪里？"]),
        ("Yes.\nNo", ["Yes.", "No"]),
        ("- well\n- what", ["well", "what"]),
        ("<i>- well</i>", ["well"]),
        ("-5 degrees", ["-5 degrees"]),
        ("before a gap\n\nafter it", ["before a gap", "after it"]),
        ("no gap\n2\n0:00:03,0 --> 0:00:04,0\nnext", ["no gap", "next"]),
        ("<b>never closed", ["never closed"]),
    ],
)
def test_what_is_translated_together(lines, texts):
    seen = []
    shouted(f"1\n00:00:01,000 --> 00:00:02,000\n{lines}", seen)
    assert seen == texts


@pytest.mark.parametrize(
    ("translation", "lines"),
    [
        (
            "we would like a quiet room with a view of the sea",
            "we would like a quiet\nroom with a view of the sea\n",
        ),
        (
            "我们想要一个安静的房间，最好能够看到大海和远山。",
            "我们想要一个安静的房间，\n最好能够看到大海和远山。\n",
        ),
        ("", ""),
    ],
)
def test_a_long_translation_is_wrapped_again(translation, lines):
    timing = "00:00:01,000 --> 00:00:02,000\n"
    written = translated(f"{timing}a\nb\n", "srt", lambda _: translation)
    assert written == timing + lines


def test_tags_follow_their_stand_ins():
    timing = "00:00:01,000 --> 00:00:02,000\n"
    moved = "<span id=4>B</span> <span id=0>A</span>"
    written = translated(f"{timing}<i>a</i> <b>b</b>", "srt", lambda _: moved)
    assert written == f"{timing}<b>B</b> <i>A</i>"


def test_a_file_without_cues_is_refused():
    assert shouted("") == ""
    with pytest.raises(InputError, match="sample has no cue timing"):
        shouted("just some text\n")


def test_only_the_text_field_of_a_dialogue_line_changes():
    seen = []
    expected = re.sub(r"well|red|cars|yes|no(?=\.)", lambda word: word[0].upper(), ASS)
    assert translated(ASS, "ass", seen=seen) == expected
    assert seen == ["yes.", "no.", "well, <span id=1>red</span> cars."]


def test_a_dialogue_line_without_its_fields_is_refused():
    with pytest.raises(InputError, match="line 2, lacks a time or a field"):
        translated("[Events]\nDialogue: 0,hello\n", "ass")


@pytest.mark.parametrize(
    ("texts", "sentences"),
    [
        (["I want to go", "to the station."], ["I want to go to the station."]),
        (["My name is", "Tom.", "Hello."], ["My name is Tom.", "Hello."]),
        (
            ["<i>Ask Mr.</i>", "<i>Lee, and he", "will know.</i>"],
            ["Ask Mr.", "Lee, and he will know."],
        ),
        (["I wanted...", "...to tell you."], ["I wanted to tell you."]),
        (["我明天想去", "北京看朋友。"], ["我明天想去北京看朋友。"]),
        (["I want to buy\\Na car."], ["I want to buy a car."]),
        (["{\\k20}I {\\k30}like {\\k10}tea"], ["I like tea"]),
        (["Good morning", "How are you?"], None),
        (["[door opens]", "come in."], None),
        (["你好", "我是汤姆", "我来自美国", "你呢？"], None),
        (["I went to", "I went to school."], None),
        (["I was about to", "JOHN: stop."], None),
    ],
)
def test_a_sentence_that_spans_cues_is_translated_as_one(texts, sentences):
    seen = []
    shouted(cues(*texts), seen)
    assert seen == (sentences or texts)


@pytest.mark.parametrize(
    "content", [cues("I want to go", "to the station.", pause=3), cues("我要走了\\NI have to go")]
)
def test_a_pause_or_a_change_of_script_ends_a_sentence(content):
    seen = []
    shouted(content, seen)
    assert len(seen) == 2


@pytest.mark.parametrize(
    ("texts", "translation", "shown"),
    [
        (
            ["If it rains,", "we will stay at home."],
            "如果明天下雨，我们在家。",
            ["如果明天下雨，", "我们在家。"],
        ),
        (
            ["<i>我明天想去</i>", "北京看朋友。"],
            "I will see friends in Beijing.",
            ["<i>I will see</i>", "friends in Beijing."],
        ),
        (["I want to buy\\Na new car."], "我想买一辆新车。", ["我想买一辆\\N新车。"]),
        (["All", "right then."], "好。", ["好。", "好。"]),
        (["A <b>bb</b>", "c d."], "<span id=1>w x y z</span>", ["<b>w x</b>", "<b>y z</b>"]),
    ],
)
def test_the_translation_is_shared_out_among_the_cues(texts, translation, shown):
    assert translated(cues(*texts), "srt", lambda _: translation) == cues(*shown)
