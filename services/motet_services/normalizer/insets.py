"""Collects a document's insets as it is prepared, and puts their translations in at the end."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import Document, Inset, SentenceLayout
from motet_shared.sentence import Sentence
from motet_shared.text.inset_keys import INSET_KEY, inset_keys, with_insets
from motet_shared.text.markup.entities import escape_inset

Piece = str | tuple[Sentence, SentenceLayout]
"""Text that needs no decoder, or a sentence that does."""


class DocumentBuilder:
    def __init__(self, text: str) -> None:
        self._keys = inset_keys(text)
        self._queue: list[tuple[str, Iterable[Piece], str, str]] = []
        self._sentences: list[Sentence] = []
        self._layouts: list[SentenceLayout] = []

    def add_inset(self, pieces: Iterable[Piece], source: str, delimiter: str = "") -> str:
        """Gives the key to write in its place. The pieces are read later, and may add more."""
        stop_if_cancelled()
        key = next(self._keys)
        self._queue.append((key, pieces, delimiter, source))
        return key

    def build(self, pieces: Iterable[Piece]) -> Document:
        after = self._read(pieces)
        insets = tuple(
            Inset(key, len(self._sentences), self._read(inner), delimiter, source)
            for key, inner, delimiter, source in self._queue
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


def join_document(document: Document, translations: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The whole text and each inset, from each sentence's translation with what is before it."""
    edges = [*(inset.start for inset in document.insets), len(translations)]
    places = {inset.key: at for at, inset in enumerate(document.insets)}
    finished: dict[str, str] = {}

    def joined(start: int, end: int, after: str) -> str:
        text = "".join(translations[start:end]) + after
        # An inset can hold an earlier one too, as a quoted phrase does an `alt`.
        for key in filter(places.__contains__, INSET_KEY.findall(text) if places else ()):
            inset = document.insets[at := places[key]]
            inner = joined(inset.start, edges[at + 1], inset.after)
            finished[key] = escape_inset(inner, inset.delimiter)
        return with_insets(text, finished)

    return joined(0, edges[0], document.after), finished
