"""Collects a document's insets as it is prepared, and puts their translations in at the end."""

import re
from collections.abc import Iterable, Sequence
from zlib import crc32

from msgspec.structs import replace

from motet_shared.documents import Document, Inset, SentenceLayout
from motet_shared.sentence import Sentence
from motet_shared.text.markup.entities import escape_inset

Piece = str | tuple[Sentence, SentenceLayout]
"""Text that needs no decoder, or a sentence that does."""

_KEY = re.compile(r"\{[0-9a-f]{8}_\d+\}")


class DocumentBuilder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._prefix = ""
        self._queue: list[tuple[str, Iterable[Piece], str]] = []
        self._sentences: list[Sentence] = []
        self._layouts: list[SentenceLayout] = []

    def add_inset(self, pieces: Iterable[Piece], delimiter: str = "") -> str:
        """Gives the key to write in its place. The pieces are read later, and may add more."""
        # With the text's checksum in it, a key is unlike anything in the text.
        self._prefix = self._prefix or f"{crc32(self._text.encode(errors='replace')):08x}"
        key = f"{{{self._prefix}_{len(self._queue)}}}"
        self._queue.append((key, pieces, delimiter))
        return key

    def build(self, pieces: Iterable[Piece]) -> Document:
        after = self._read(pieces)
        insets = tuple(
            Inset(key, len(self._sentences), self._read(inner), delimiter)
            for key, inner, delimiter in self._queue
        )
        return Document(tuple(self._sentences), tuple(self._layouts), after, insets)

    def _read(self, pieces: Iterable[Piece]) -> str:
        """Adds the sentences, and gives the text after the last."""
        pending: list[str] = []
        for piece in pieces:
            if isinstance(piece, str):
                pending.append(piece)
            else:
                self._sentences.append(piece[0])
                self._layouts.append(replace(piece[1], before="".join(pending)))
                pending = []
        return "".join(pending)


def join_document(document: Document, translations: Sequence[str]) -> str:
    """The whole text, from each sentence's translation with what is before it."""
    finished: dict[str, str] = {}

    def joined(start: int, end: int, after: str) -> str:
        text = "".join(translations[start:end]) + after
        return _KEY.sub(lambda key: finished.pop(key[0], key[0]), text) if finished else text

    end = len(translations)
    for key, start, after, delimiter in reversed(document.insets):
        finished[key], end = escape_inset(joined(start, end, after), delimiter), start
    return joined(0, end, document.after)
