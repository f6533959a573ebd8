"""Character references, as HTML and XML read and write them."""

import html
import re

from motet_shared.documents import Format

CDATA_END = "]]>"
UNQUOTED = " "
"""What ends an attribute's value that has no quotes."""

_LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})0*+([0-9]{0,8})[0-9]*")
_NO_BREAK_SPACE = {"html": "&nbsp;", "xml": "&#160;"}


def unescape(text: str) -> str:
    # int() refuses thousands of digits, and eight are already past the last character.
    return html.unescape(_LONG_NUMBER.sub(r"&#0\1", text)) if "&" in text else text


def escape(text: str, format: Format) -> str:
    if format == "text":
        return text
    return html.escape(text, quote=False).replace("\xa0", _NO_BREAK_SPACE[format])


def escape_inset(text: str, delimiter: str) -> str:
    """Writes a text so that it cannot end the attribute or CDATA section that holds it."""
    if delimiter == CDATA_END:
        return text.replace(CDATA_END, "]]]]><![CDATA[>")
    if delimiter == UNQUOTED:
        return f'"{html.escape(text)}"'
    return escape(text, "html").replace(delimiter, html.escape(delimiter)) if delimiter else text
