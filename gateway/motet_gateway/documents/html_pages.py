"""HTML, which the pipeline translates as it is, some blocks at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from motet_gateway.documents.document import BOM, Document, Segment, SourceFile
from motet_shared.text.decoding import UTF_8
from motet_shared.text.markup.html import tokenise_html
from motet_shared.text.markup.tokens import TokenKind

_SEGMENT_CHARACTERS = 2_000
_CHARSET = r"""(<meta\b[^<>]{0,200}?charset\s*=\s*["']?)([\w\-]+)"""
_BLOCK_END = re.compile(r"</(?:p|div|li|tr|h\d|dd|section)\s*>|<br\s*/?>", re.IGNORECASE)
# What browsers read these labels as.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "utf-16": UTF_8}


def read(file: SourceFile) -> Document:
    declared = re.search(_CHARSET, file.content[:4096].decode("latin-1"), re.IGNORECASE)
    label = declared[2].lower() if declared and not file.content.startswith(BOM_UTF8) else UTF_8
    text = file.text(_SUPERSETS.get(label, label))
    mark = BOM if text.startswith(BOM) else ""
    text = re.sub(_CHARSET, _as_utf_8, text.removeprefix(BOM), count=1, flags=re.IGNORECASE)
    segments = [Segment(each, is_html=True) for each in _parts(text)]
    return Document(segments, lambda translations: "".join([mark, *translations]).encode())


def _as_utf_8(declaration: re.Match[str]) -> str:
    return declaration[0] if declaration[2].lower() == UTF_8 else declaration[1] + UTF_8


def _parts(text: str) -> Iterator[str]:
    start = end = 0
    for token in tokenise_html(text):
        end += len(token.raw)
        is_due = end - start >= _SEGMENT_CHARACTERS and token.kind is TokenKind.BREAK
        if is_due and _BLOCK_END.fullmatch(token.raw):
            yield text[start:end]
            start = end
    yield text[start:]
