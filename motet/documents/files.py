"""Translating a whole file on disk."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from motet_gateway.documents.batches import Batch, Translations
from motet_gateway.documents.document import Document
from motet_shared.errors import InputError

MAX_FILE_BYTES = 64 << 20


def read_bounded(file: BinaryIO, name: str) -> bytes:
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over 64 MiB: split it, or send text to standard input")
    return content


def check_output(file: Path | None, output: Path | None) -> None:
    if file and output and output.exists() and output.samefile(file):
        raise InputError(f"the output would overwrite {file}, the input: name another file")


def translate_document(
    document: Document,
    translate: Callable[[Sequence[str], bool], Iterable[str]],
    track: Callable[[Sequence[Batch]], Iterable[Batch]] = iter,
) -> bytes:
    """`translate` is told whether its texts are HTML. `track` can show the progress."""
    translations = Translations(document.segments)
    for batch in track(translations.batches()):
        translations.add(batch, translate(batch.texts, batch.is_html))
    return document.write(iter(translations))


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    unfinished = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with unfinished.open("xb") as file:
            if path.exists():
                unfinished.chmod(path.stat().st_mode)
            yield file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
