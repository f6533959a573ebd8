import pytest

from motet_shared.languages import language
from motet_shared.text.protected import span_finders
from motet_shared.text.spans import MASK, TextSpan, find_spans, mask_spans

PROTECTED = span_finders(language("en"), language("zh"))
SPANS = {
    "link": [
        "https://example.com/a?x=1&copy=2#top",
        "https://example.org/wiki/A_(b)",
        "ftp://ann@example.org:21/a",
        "www.example.cn",
        "example.com/a?b=1",
        "report-2.pdf",
    ],
    "mail": ["ann.lee+trip@mail.example.co.uk", "ann@www.example.org"],
    "field": ["%1$s", "%d", "%.2f", "%(name)s", "{n}", "{}", "{{ a.b }}", "${x}", "$HOME", "</s>"],
    "emoji": ["😀", "👨‍👩‍👧", "🇨🇳", "👍🏽", "1️⃣", "❤️", ":-)", ":thumbs_up:"],
    "price": ["₹45", "¥1000.50", "$5", "45€"],
    "code": [
        "CN0077700012",
        "cb21uf",
        "COVID-19",
        "v1.2.3",
        "user_id",
        "os.path.join",
        "/usr/bin/env",
        "C:\\Users\\ann\\a.txt",
        "010-85007938",
        "+8613800138000",
        "192.168.0.1",
        "AT&T",
        "C++",
        "@ann",
    ],
    "symbol": ["|||", "<=", "!=", "->", "&", "(((", "→", "\x00", MASK],
}


@pytest.mark.parametrize(
    "frame", ["See {}, then go.", "({})", "请看{}，好吗？", "是{}的", "It is {}."]
)
def test_spans_are_found_whole(frame):
    for kind, texts in SPANS.items():
        for text in texts:
            if (frame, text) not in {("({})", "((("), ("({})", ":-)")}:  # these run into the frame
                found = find_spans(frame.format(text), PROTECTED)
                assert [(span.kind, span.text) for span in found] == [(kind, text)]


@pytest.mark.parametrize(
    "text",
    [
        "It is 50% off, 100%sure.",
        "The 1st 3-star hotel of the mid-1990s opens at 9am.",
        "1000-2000 yuan, 3.14159, 1,000,000 or 12:30",
        "e.g. the U.S.A. and/or hello.How are you",
        "他说：“（真的）好……”",
    ],
)
def test_ordinary_text_has_none_but_its_quantities(text):
    assert all(span.value for span in find_spans(text, PROTECTED))


def test_latin_names_are_protected_in_another_script():
    text = "Tom在IBM用Apple Watch和iPhone，穿T恤唱卡拉OK，有wifi， x 很大"
    spans = find_spans(text, span_finders(language("zh"), language("en")))
    assert [span.text for span in spans] == ["Tom", "IBM", "Apple Watch", "iPhone", "x"]
    assert find_spans(text, PROTECTED) == []


@pytest.mark.parametrize(
    ("link", "after"),
    [
        ("https://a.cn/", "了解更多"),
        ("https://a.cn/文档/a", "吧"),
        ("https://a.cn/wiki/北京", "。"),
    ],
)
def test_chinese_after_a_final_slash_is_no_part_of_a_link(link, after):
    assert [span.text for span in find_spans(link + after, PROTECTED)] == [link]


def test_an_earlier_finder_wins():
    def glossary(text):
        yield TextSpan(3, 6, "term", "Model A1", ("model", "a1"))

    spans = find_spans("a1 A1型 b2", [glossary, *PROTECTED])
    assert [span.text for span in spans] == ["a1", "Model A1", "b2"]


def test_only_spans_become_masks():
    assert mask_spans(f"a{MASK}b c", [TextSpan(4, 5, "code", "c")]) == f"a b {MASK}"
