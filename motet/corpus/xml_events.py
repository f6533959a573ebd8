"""Parses XML as translation tools really write it: in any encoding, and with control characters."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from motet.corpus.lines import UTF_8, read_bytes
from motet_shared.errors import InputError

Events = Iterator[tuple[str, Element]]

_CHUNK_CHARACTERS = 1 << 16
# Where this matches, the file is not in UTF-16, whatever it says.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf-16)([\w.-]+)""", re.IGNORECASE)
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932"}
"""Windows writes the larger character set under the smaller one's name."""
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)
"""XML 1.0 forbids these. Word's line break is one, and tools copy it into their files."""


def xml_events(path: Path) -> Events:
    """The `start` and the `end` of each element, whose tag has lost its namespace."""
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    try:
        text = _CONTROL.sub("\u2028", _decoded(read_bytes(path))).lstrip("\ufeff \t\r\n")
        for start in range(0, len(text), _CHUNK_CHARACTERS):
            parser.feed(text[start : start + _CHUNK_CHARACTERS])
            for event, element in cast(Events, parser.read_events()):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                yield event, element
        parser.close()
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"cannot read {path} as XML: {error}. Save it as UTF-8, or declare its encoding in its "
            'first line, as in <?xml version="1.0" encoding="GBK"?>'
        ) from None
    except ParseError as error:
        raise InputError(f"cannot read {path} as XML: {error}. Export it again") from None


def _decoded(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    if content.startswith((b"<\0", b"\0<")):
        return content.decode("utf-16-le" if content[0] else "utf-16-be")
    declared = _DECLARED.match(content)
    name = codecs.lookup(declared[1].decode()).name if declared else UTF_8
    return content.decode(_SUPERSETS.get(name, name))
