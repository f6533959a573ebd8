import pytest

from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import format_of
from motet_shared.errors import InputError
from tests.documents import translated


def test_a_text_file_keeps_its_line_ends_and_a_line_is_translated_once():
    content, seen = "\ufeff" + "a\r\n\nb\rc\n" * 300, []
    assert translated(content, "text", seen=seen) == content.upper()
    assert seen == ["a", "b", "c"]


def test_a_text_file_keeps_its_fenced_code():
    assert (
        translated("\ufeff```\na\n```\nb\n~~~\nc\n~~~", "text")
        == "\ufeff```\na\n```\nB\n~~~\nc\n~~~"
    )


def test_utf_16_is_known_by_its_mark():
    assert translated("a\r\n".encode("utf-16"), "text") == b"A\r\n"


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        ("a\n你好".encode("gbk"), None, "film, line 2, is not UTF-8"),
        ("a".encode("utf-16-le"), None, "NUL"),
        (b"a", "none-such", "no encoding 'none-such'"),
        (b"a", "punycode", "no encoding 'punycode'"),
    ],
)
def test_bytes_that_are_not_text_are_refused(content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        SourceFile("film", content, "zh", "en", encoding).text()


def test_an_unknown_format_is_refused():
    assert [format_of(name, "zh-CN") for name in ("a.b.SRT", "notes", "news.zh")] == [
        "srt",
        "text",
        "text",
    ]
    with pytest.raises(InputError, match=r"does not know the format \.pdf"):
        format_of("report.pdf", "zh")


def test_a_page_is_read_in_its_own_encoding_and_declares_the_new_one():
    page = '<meta charset="{}"><p>{}喆</p>'
    written = translated(page.format("gb2312", "a").encode("gbk"), "html")
    assert written.decode() == page.format("utf-8", "A")


def test_a_long_page_is_cut_only_between_blocks():
    page, seen = "".join(f"<p>tea <b>{at}</b></p><script>'</p>'</script>" for at in range(200)), []
    assert translated(page, "html", str, seen) == page
    assert len(seen) > 1
    assert all(each.endswith("</b></p>") for each in seen[:-1])
