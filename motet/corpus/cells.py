"""The text of one cell of a corpus."""

import re

from motet_shared.languages.base import UNSPACED
from motet_shared.text.patterns import LazyPattern

_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\0\ufeff\ud800-\udfff]")
_WIDE_MARK = "[\u3001-\u303f\uff01-\uff0f\uff1a-\uff20]"
_TIGHT = LazyPattern(
    rf"(?<={UNSPACED})\n(?={UNSPACED})|(?<={_WIDE_MARK})\n|\n(?={_WIDE_MARK}|[.,!?;:)](?!\w))"
)
"""A break where running text has no space."""


def single_line(text: str) -> str:
    """The text, trimmed, as it would run without its line breaks."""
    if text.isprintable():
        return text.strip()
    lines = map(str.strip, _BREAK.split(_INVISIBLE.sub("", text)))
    return _TIGHT.compiled.sub("", "\n".join(filter(None, lines))).replace("\n", " ")
