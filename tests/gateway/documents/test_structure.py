"""Any file keeps its structure through the real pipeline, with a model that reorders words."""

import re
from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from motet import Translator
from motet.documents.files import translate_document
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import read_document

PROPERTY = settings(max_examples=40, deadline=None, derandomize=True, phases=[Phase.generate])
WORDS = {
    "en": ["I", "like", "tea", "Tom goes to", "Beijing", "tomorrow", "3", ".", ",", "?"],
    "zh": ["我", "喜欢", "茶", "汤姆", "明天去", "北京", "3", "。", "，", "？"],
}
BLOCKS = [
    "{}",
    "## {}",
    "{}\n---",
    "- {}\n  {}\n- {}",
    "1. {}\n   > {}\n   > {}",
    "| {} | {} |\n|--|--|\n| {} | |",
    "```\n{}\n```",
    "    {}",
    "<p>{}</p>",
]
MARKDOWN = [
    "*{}*",
    "**{}**",
    "_{}_",
    "~~{}~~",
    "[{}](u)",
    "[{}][r]",
    "![{}](u)",
    "`{}`",
    "<b>{}</b>",
]
TAGS = {
    "srt": ["<i>{}</i>", "<font color=red>{}</font>", "{{\\b1}}{}{{\\b0}}", "{}\\N茶"],
    "vtt": ["<i>{}</i>", "<c.loud>{}</c>", "<00:00.500>{} &lt;"],
    "ass": ["{{\\i1}}{}{{\\i0}}", "{{\\fs9}}{}", "{{a note}}{}", "{}\\N茶"],
}
FILES = {
    "srt": ("", "{0}\n00:00:0{0},000 --> 00:00:0{1},000\n{2}\n\n"),
    "vtt": ("WEBVTT\n\n", "cue-{0}\n00:0{0}.000 --> 00:0{1}.000 line:0\n{2}\n\n"),
    "ass": ("[Events]\n", "Dialogue: 0,0:00:0{0}.00,0:00:0{1}.00,Main,,0,0,0,,{2}\n"),
}


@pytest.fixture(scope="module")
def translated(models):
    def whole(content, format, source):
        def translate(texts, is_html):
            kind = "html" if is_html else "text"
            return translator.translate(texts, source, target, "fast", format=kind)

        target = "en" if source == "zh" else "zh"
        document = read_document(SourceFile("sample", content.encode(), source, target), format)
        return translate_document(document, translate).decode()

    with Translator(models, threads=1) as translator:
        yield whole


def texts(source, markup, extra=()):
    def joined(parts):
        return st.lists(parts, min_size=1, max_size=4).map((" " * (source == "en")).join)

    def marked(inner):
        return st.builds(str.format, st.sampled_from(markup), joined(inner))

    return joined(st.recursive(st.sampled_from([*WORDS[source], *extra]), marked, max_leaves=4))


def outline(markdown):
    """The blocks in order, each with the tags and the code that it is shown with."""
    parser, blocks = MarkdownIt().enable(["table", "strikethrough"]), []
    for token in parser.parse(markdown):
        shown = parser.renderer.render([token], parser.options, {})
        markup = re.findall(r"<code>.*?</code>|<\w+(?: \w+=\S+\")?|</\w+>", shown, re.DOTALL)
        blocks.append((token.type, Counter(markup)))
    return blocks


@PROPERTY
@given(data=st.data(), source=st.sampled_from(["en", "zh"]))
def test_markdown_keeps_its_structure(translated, data, source):
    text = texts(source, MARKDOWN, ["\\*", "#", "-", "!", "<http://a.example>", "&lt;"])
    blocks = st.builds(str.format, st.sampled_from(BLOCKS), text, text, text)
    page = "\n\n".join([*data.draw(st.lists(blocks, min_size=1, max_size=3)), "[r]: /r\n"])
    assert outline(translated(page, "markdown", source)) == outline(page)


@PROPERTY
@given(data=st.data(), source=st.sampled_from(["en", "zh"]), format=st.sampled_from(list(FILES)))
def test_subtitles_keep_their_cues_and_tags(translated, data, source, format):
    lines = st.lists(texts(source, TAGS[format]), min_size=1, max_size=1 + (format != "ass"))
    said = data.draw(st.lists(lines.map("\n".join), min_size=1, max_size=5))
    header, cue = FILES[format]
    content = header + "".join(cue.format(at, at + 1, text) for at, text in enumerate(said))
    cues = (re.escape(cue.format(at, at + 1, "@")) for at in range(len(said)))
    layout = re.escape(header) + "".join(cues).replace("@", r"(.+(?:\n.+)?)")
    found = re.fullmatch(layout, translated(content, format, source))
    assert found
    for before, after in zip(said, found.groups(), strict=True):
        assert after.count("\\N") == before.count("\\N")
        assert re.sub(r"<[^<>]*>|\{[^{}]*\}|\\N", "", after).strip()
        assert is_well_nested(after)
    assert tags(content) == tags(found[0])


def tags(text):
    return set(re.findall(r"</?[a-z][^<>]*>|\{[^{}]*\}|&lt;", text))


def is_well_nested(text):
    still_open = []
    for slash, name in re.findall(r"<(/?)([a-z]+)", text):
        if not slash:
            still_open.append(name)
        elif still_open.pop() != name:
            return False
    return not still_open
