import json

import pytest

from motet_shared.errors import InputError
from tests.documents import in_capitals, translated


@pytest.mark.parametrize(
    "expected",
    [
        '{\r\n\t"save": "SAVE \\"{name}\\"", "n": 1.50, "n": [true, "TEA", {"url": ""}]\r\n}',
        '\ufeff{ // a "note"\n"a": "TEA // MILK", /* "b": "c", */ "d": ["TEA",],}',
        '{"@@locale": "en", "hi": "HELLO", "@hi": {"description": "a greeting"}}',
        '{"hi": {"message": "HELLO $user$", "description": "a greeting"}}',
        '{"error": {"message": "FAILED", "title": "SORRY"}, "type": "TYPE OF TEA"}',
        '{"type": "menu", "text": "SEE <0>THE $t(app.name) TERMS</0>\\nNOW | <b>TEAS</b>"}',
    ],
)
def test_only_the_values_that_users_see_change(expected):
    assert translated(expected.lower(), "json") == expected


def test_unnamed_placeholders_keep_their_order():
    def swapping(text):
        if "<img" in text:
            return "<img id=2> from <img id=0>"
        return text.replace("发来", "sent")

    assert translated('"%s发来%d"', "json", swapping) == '"%s sent %d"'
    assert translated('"%s has %d"', "json", in_capitals) == '"%s HAS %d"'


@pytest.mark.parametrize(
    ("key", "times"),
    [
        ("segments", lambda at: {"id": at, "start": at, "end": at + 1.0, "tokens": [5]}),
        ("transcription", lambda at: {"offsets": {"from": 1000 * at, "to": 1000 * at + 1000}}),
        ("chunks", lambda at: {"timestamp": [str(at), at + 1 if at < 2 else None]}),
    ],
)
def test_a_transcript_is_translated_sentence_by_sentence(key, times):
    def transcript(*texts):
        segments = [times(at) | {"text": f" {text}"} for at, text in enumerate(texts)]
        return json.dumps({"text": " ".join(texts), key: segments, "task": "transcribe"}, indent=1)

    texts, seen = ["I would like", "a cup of tea.", "Thanks."], []
    assert translated(transcript(*texts), "json", seen=seen) == transcript(*map(str.upper, texts))
    assert seen == ["I would like a cup of tea.", "Thanks."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"a": }', "line 1 column 7"), ("[" * 100_000, "not valid JSON"), ('"\\ud800"', "half a")],
    ids=["broken", "deep", "surrogate"],
)
def test_what_is_not_json_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        translated(content, "json")
