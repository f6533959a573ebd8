"""The manual's pages, as the tests read them."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CHANGELOG.md", *(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
PAGES.sort()


class Block(NamedTuple):
    """A fenced block. The words after its language are its marks."""

    place: str
    language: str
    marks: dict[str, str]
    code: str


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def blocks(page):
    for token in tokens(page):
        if token.type == "fence":
            language, *words = token.info.split() or [""]
            marks = {name: value for name, _, value in (word.partition("=") for word in words)}
            yield Block(f"{page}:{token.map[0] + 1}", language, marks, token.content)


def _inline_tokens(page):
    return (child for token in tokens(page) for child in token.children or ())


def code_spans(page):
    return [token.content for token in _inline_tokens(page) if token.type == "code_inline"]


def links(page):
    targets = (token.attrGet("href") or token.attrGet("src") for token in _inline_tokens(page))
    return [target for target in targets if target]


def anchors(page):
    """Those that GitHub gives the headings."""
    found = tokens(page)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def tables(page, title):
    """The tables between a heading and the next, each as rows of cells without its header."""
    found, heading, opened = [], None, None
    for token in tokens(page):
        if token.type == "inline" and opened == "heading_open":
            heading = token.content
        elif heading == title:
            if token.type == "table_open":
                found.append([])
            elif token.type == "tr_open":
                found[-1].append([])
            elif token.type == "inline" and opened == "td_open":
                found[-1][-1].append(token.content)
        opened = token.type
    return [rows[1:] for rows in found]


def names(cell):
    return re.findall(r"`([^`]+)`", cell)
