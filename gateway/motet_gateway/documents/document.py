"""What every format's reader takes and gives."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import Markup
from motet_shared.errors import InputError
from motet_shared.languages import resolve_language
from motet_shared.text.decoding import UTF_8, decode_text
from motet_shared.text.markup.blocks import visible_text

BOM = "\ufeff"

_ESCAPES = re.compile("escape|idna|punycode|undefined|utf-7")


class SourceFile(NamedTuple):
    name: str
    content: bytes
    source: str
    """A language code, or `auto`."""
    target: str
    encoding: str | None = None
    """If the user named one."""

    def text(self, declared: str = UTF_8) -> str:
        """With any UTF-8 byte order mark. `declared` is the encoding that the file names."""
        is_utf_16 = self.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        encoding = self.encoding or ("utf-16" if is_utf_16 else declared)
        if not _is_character_set(encoding):
            raise InputError(f"there is no encoding {encoding[:40]!r}: give one such as gb18030")
        return decode_text(self.content, self.name, encoding)

    def check_target(self, declared: str | None) -> None:
        """A bilingual file must not end up with translations into two languages."""
        if declared and not is_language(declared, self.target):
            raise InputError(
                f"{self.name} holds translations into {declared[:35]}: "
                "make that the target, or change the language that the file names"
            )


def _is_character_set(encoding: str) -> bool:
    """Python also has codecs that undo escapes, and some of them take quadratic time."""
    try:
        return not _ESCAPES.search(codecs.lookup(encoding).name)
    except (LookupError, ValueError):
        return False


def is_language(tag: str, code: str) -> bool:
    """Whether a file's language tag, such as `zh_CN.UTF-8`, is a spelling of the code."""
    try:
        return resolve_language(tag.partition(".")[0].partition("@")[0]) == resolve_language(code)
    except InputError:
        return False


class Segment(NamedTuple):
    """A text for the pipeline."""

    text: str
    is_html: bool = False

    @property
    def visible(self) -> str:
        stop_if_cancelled()
        return visible_text(self.text, Markup("html")) if self.is_html else self.text


class Document(NamedTuple):
    segments: Sequence[Segment]
    write: Callable[[Iterator[str]], bytes]
    """The translated file, given a translation of each segment in turn. Call it only once."""


class Edit(NamedTuple):
    """What takes the place of some characters of a file."""

    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> bytes:
    """The file in UTF-8, with everything outside the edits as it was."""
    parts: list[str] = []
    done = 0
    for edit in sorted(edits):
        parts += text[done : edit.start], edit.text
        done = edit.end
    return "".join([*parts, text[done:]]).encode()
