"""Files translated by a stand-in for the pipeline, so that a format is tested alone."""

import re

from motet.documents.files import translate_document
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import read_document

_KEPT = r"<\S[^<>]*>|&\w+;|%\w|\{\w*\}"


def in_capitals(text):
    """A translation that leaves markup and placeholders alone."""
    return re.sub(rf"({_KEPT})|\w", lambda found: found[1] or found[0].upper(), text)


def translated(content, format, translate=in_capitals, seen=None, source="en", target="zh"):
    """The file, as text if it was given as text. What is translated is added to `seen`."""

    def each_text(texts, _is_html):
        if seen is not None:
            seen.extend(texts)
        return map(translate, texts)

    given = content.encode() if isinstance(content, str) else content
    document = read_document(SourceFile("sample", given, source, target), format)
    written = translate_document(document, each_text)
    return written.decode() if isinstance(content, str) else written
