"""The `normalize` stage, on small models."""

import math

import pytest

from motet_shared.errors import InputError
from motet_shared.speech import Change, Recognized, SpeechOptions, Utterance


def clean(normalizer, *hypotheses, **options):
    heard = [
        Recognized(each) if isinstance(each, str) else Recognized(*each) for each in hypotheses
    ]
    return normalizer.normalize(SpeechOptions(**options), [Utterance(tuple(heard))])[0].texts[0]


@pytest.mark.parametrize(
    ("name", "heard", "typed"),
    [
        ("en rules", "uh could you you help me", "Could you help me?"),
        ("en rules", "the the train had had a delay", "The train had had a delay."),
        ("en rules", "oh kay call five five to one two", "OK call 55212."),
        ("en rules", "open from two to five", "Open from two to five."),
        ("en rules", "rooms one oh one to one oh five", "Rooms 101 to 105."),
        ("en rules", "a table for two for four nights", "A table for two for four nights."),
        ("en rules", "Um, the train is, uh, late!!", "The train is late!"),
        ("en rules", "It must leave after 1945.", "It must leave after 19:45."),
        ("en rules", "Arrive in Ely by 9.15 on Monday.", "Arrive in Ely by 9:15 on Monday."),
        ("en rules", "[BLANK_AUDIO] uh um", ""),
        ("zh rules", "嗯我我想说谢谢", "我想说谢谢。"),
        ("zh rules", "嗯", "嗯。"),
        ("en", "WHERE IS THE HOSPITLE", "Where is the hospital?"),
        ("en", "i like toffee", "I like toffee."),
        ("en", "tom works at the air port\n\nthank you", "Tom works at the airport.\n\nThank you."),
        ("en", "where isthe hos pitle", "Where is the hospital?"),
        ("en", "i like quinces", "I like quinces."),
        ("en", "my number is two two five", "My number is 225."),
        ("en", "we need three rooms", "We need 3 rooms."),
        ("en", "i cant eat nuts", "I can't eat nuts."),
        ("en rules", "it costs two fifty", "It costs 2.50."),
        ("en rules", "half a million dollars", "Half a million dollars."),
        ("en rules", "two twenty dollar bills", "Two twenty dollar bills."),
        ("zh", "呃你喜欢咖非吗", "你喜欢咖啡吗？"),
        ("zh", "啤酒是三十五元", "啤酒是35元。"),
    ],
)
def test_cleaning(normalizers, name, heard, typed):
    assert clean(normalizers[name], heard).text == typed


@pytest.mark.parametrize(
    "text",
    [
        "No, I have twenty books. Mr. Hospitle has two.",
        "The ER is 5 mm from Bora Bora, i.e., near.",
        "They did not leave before 1945. We arrive at 1230 Main Street.",
        "See https://example.com/um?a=1, or call 555-0100.",
        "",
    ],
)
def test_what_is_punctuated_stays(normalizers, text):
    assert clean(normalizers["en"], text).text == text


@pytest.mark.parametrize("method", ["two-stage", "one-stage", "hidden-event"])
def test_each_method_finds_sentences(normalizers, method):
    cleaned = clean(normalizers["en"], "where is the bank we like tea", punctuation=method)
    assert cleaned.text == "Where is the bank? We like tea."


def test_each_change_is_listed_and_can_be_skipped(normalizers):
    assert clean(normalizers["en"], "um we like like cofee").changes == (
        Change("hesitations", "um", ""),
        Change("repair", "like", ""),
        Change("repair", "cofee", "coffee"),
        Change("punctuation", "coffee", "coffee."),
    )
    assert (
        clean(normalizers["en"], "um cofee", skip=("repair",), punctuation="implicit").text
        == "cofee"
    )


def test_a_long_run_of_words_loses_none(normalizers):
    text = clean(normalizers["en"], "where is the bank we like tea " * 715).text
    assert text.count("bank?") == text.count("tea") == 715


@pytest.mark.parametrize("score", [-1.1, None, math.nan, math.inf, -math.inf])
def test_reranking_prefers_the_likely_text_whatever_the_scores(normalizers, score):
    heard = ("where his thus station", {"am": -1.0}), ("where is the station", {"am": score})
    cleaned = clean(normalizers["en"], *heard, skip=("repair",))
    assert cleaned.text == "Where is the station?"
    assert cleaned.changes[0].step == "rerank"


def test_reranking_trusts_a_sure_recogniser(normalizers):
    heard = ("we like rice", {"am": 1e308, "lm": 1e308}), ("we like tea", {"am": -1e308}), ("", {})
    assert clean(normalizers["en"], *heard).text == "We like rice."
    with pytest.raises(InputError, match="hypotheses"):
        clean(normalizers["en"])
