"""Character references, as HTML and XML read and write them."""

import html
import re

from motet_shared.documents import Format

_LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})0*+([0-9]{0,8})[0-9]*")
_NO_BREAK_SPACE = {"html": "&nbsp;", "xml": "&#160;"}


def unescape(text: str) -> str:
    # int() refuses thousands of digits, and eight are already past the last character.
    return html.unescape(_LONG_NUMBER.sub(r"&#0\1", text)) if "&" in text else text


def escape(text: str, format: Format) -> str:
    if format == "text":
        return text
    return html.escape(text, quote=False).replace("\xa0", _NO_BREAK_SPACE[format])
