import re

import pytest

from motet.documents.files import translate_content
from motet_shared.errors import InputError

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


def shouted(content, seen=None):
    """The file with every text in capitals, as a translation that leaves markup alone."""

    def translate(texts, _is_html):
        if seen is not None:
            seen.extend(texts)
        return [
            re.sub(r"(<\S[^<>]*>|&\w+;)|\w", lambda it: it[1] or it[0].upper(), t) for t in texts
        ]

    return translate_content(content, "film", "srt", translate)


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
    assert shouted(VTT, seen) == expected
    assert seen == ["a <tag>", "tea &amp; <span id=3>milk</span> <img id=7>please"]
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
    written = translate_content(f"{timing}a\nb\n", "film", "srt", lambda *_: [translation])
    assert written == timing + lines


def test_tags_follow_their_stand_ins():
    timing = "00:00:01,000 --> 00:00:02,000\n"
    moved = ["<span id=5>B</span> <span id=1>A</span>"]
    written = translate_content(f"{timing}<i>a</i> <b>b</b>", "film", "srt", lambda *_: moved)
    assert written == f"{timing}<b>B</b> <i>A</i>"


def test_a_file_without_cues_is_refused():
    assert shouted("") == ""
    with pytest.raises(InputError, match="film has no cue timing"):
        shouted("just some text\n")
