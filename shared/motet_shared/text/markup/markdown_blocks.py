"""Finds the lines of a plain text that Markdown does not read as words, such as fenced code."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from motet_shared.cancellation import stop_if_cancelled

_LINE = re.compile(r"[^\r\n]*+(?:\r\n|[\r\n]|\Z)")
_FRONT_MATTER = re.compile(r"---\r?\n[\w\-]++:.*?\n(?:---|\.\.\.)(?=[\r\n]|\Z)", re.DOTALL)
_FENCE = re.compile(
    r"(?P<indent>(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+)(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)"
)
_DISPLAY_MATH = re.compile(r"[ \t>]*+(?:(\$\$)(?!.*\$\$)|(\\\[)\s*$|(\\begin)\{)")
_MATH_ENDS = {"$$": "$$", r"\[": r"\]", r"\begin": r"\end"}
DEFINITION = re.compile(
    r"""^[ \t>]*+\[(?!\^)([^\[\]\n]{1,200}+)\]:[ \t]*+(?=\S*?(?:[/#<]|[a-z]\.[a-z]))\S++"""
    r"""(?:[ \t]++["'(].*)?[ \t\r]*+$""",
    re.MULTILINE,
)
"""Of a link's label. Its address tells it from a line of chat, such as `[Ann]: hello`."""
_INDENTED = ("    ", "\t")
_LIST_ITEM = re.compile(r"[ \t]*+(?:[-*+•]|\d{1,9}[.)])\s")
_PROSE = re.compile(r"""\s*+(?![^\n]*?(?:[=;{}]|\w\())(?:[A-Z"\x80-\U0010ffff]|.*[.?!]\s*$)""")
_MAX_FENCE_INDENT = 3


def verbatim_ranges(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of front matter, code, displayed formulas and link definitions."""
    done = 0
    if front_matter := _FRONT_MATTER.match(text):
        yield front_matter.span()
        done = front_matter.end()
    lines = _LINE.findall(text, done)
    starts = [*accumulate(map(len, lines), initial=done)]
    unclosed: set[str] = set()
    at, in_list = 0, False
    while at < len(lines):
        stop_if_cancelled()
        end = _fence_end(lines, at, unclosed) or _math_end(lines, at, unclosed)
        end = end or (at + 1 if DEFINITION.match(lines[at]) else 0)
        end = end or (0 if in_list else _indented_code_end(lines, at))
        if end:
            yield starts[at], starts[end]
        elif lines[at].strip():
            in_list = bool(_LIST_ITEM.match(lines[at])) or (in_list and lines[at][0] in " \t")
        at = end or at + 1


def _fence_end(lines: Sequence[str], start: int, unclosed: set[str]) -> int:
    """Backticks that are never closed run to the end. Such tildes are an ornament."""
    opening = _FENCE.match(lines[start])
    if not opening or opening["fence"][0] in unclosed:
        return 0
    deepest = len(opening["indent"]) + _MAX_FENCE_INDENT
    for at in range(start + 1, len(lines)):
        closing = _FENCE.match(lines[at])
        if closing and closing["fence"].startswith(opening["fence"]):
            indent = closing["indent"]
            if len(indent) <= deepest and not (closing["info"].strip() or indent.strip(" \t>")):
                return at + 1
    unclosed.add("~")
    return len(lines) if opening["fence"][0] == "`" else 0


def _math_end(lines: Sequence[str], start: int, unclosed: set[str]) -> int:
    opening = _DISPLAY_MATH.match(lines[start])
    if not opening or (mark := opening[opening.lastindex or 0]) in unclosed:
        return 0
    depth = 0
    for at in range(start + (mark != r"\begin"), len(lines)):
        depth += lines[at].count(mark) * (mark == r"\begin") - lines[at].count(_MATH_ENDS[mark])
        if depth <= 0 and _MATH_ENDS[mark] in lines[at]:
            return at + 1
    unclosed.add(mark)
    return 0


def _indented_code_end(lines: Sequence[str], start: int) -> int:
    """Plain text indents its paragraphs too, so a line that reads as prose is not code."""
    line = lines[start]
    if start < 2 or lines[start - 1].strip() or not (line.startswith(_INDENTED) and line.strip()):
        return 0
    if _PROSE.match(line) or _LIST_ITEM.match(line):
        return 0
    end = start
    while end < len(lines) and (lines[end].startswith(_INDENTED) or not lines[end].strip()):
        end += 1
    return end
