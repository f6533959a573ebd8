"""Translating a whole file."""

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from motet.corpus.lines import decode_text
from motet.documents.subtitles import Subtitles
from motet_shared.errors import InputError

MAX_FILE_BYTES = 64 << 20
_BATCH = 256

Format = Literal["text", "html", "srt", "vtt"]
Translate = Callable[[Sequence[str], bool], list[str]]
"""Translates texts, which are HTML if the flag says so."""

_SUFFIXES: dict[str, Format] = {".htm": "html", ".html": "html", ".srt": "srt", ".vtt": "vtt"}


def format_of(path: Path | None) -> Format:
    return _SUFFIXES.get(path.suffix.lower(), "text") if path else "text"


def read_text(file: BinaryIO, name: str, encoding: str) -> str:
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over 64 MiB: split it, or send text to standard input")
    return decode_text(content, name, encoding)


def translate_content(content: str, name: str, kind: Format, translate: Translate) -> str:
    """The file in the target language, with its line ends and any byte order mark."""
    mark = "\ufeff" if content.startswith("\ufeff") else ""
    content = content.removeprefix(mark)
    if kind == "html":
        return mark + _with_progress([(content, True)], name, translate)[0]
    if kind == "text":
        parts = re.split(r"(\r\n?|\n)", content)
        parts[::2] = _with_progress([(line, False) for line in parts[::2]], name, translate)
        return mark + "".join(parts)
    subtitles = Subtitles(content, name)
    texts = [(cue_text.text, cue_text.is_html) for cue_text in subtitles.texts]
    return mark + subtitles.rewritten(_with_progress(texts, name, translate))


def _with_progress(texts: Sequence[tuple[str, bool]], name: str, translate: Translate) -> list[str]:
    done: list[str] = []
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
    ) as progress:
        task = progress.add_task(Path(name).name, total=len(texts))
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            by_kind = {
                kind: iter(translate([text for text, is_html in batch if is_html == kind], kind))
                for kind in (False, True)
            }
            done += [next(by_kind[is_html]) for _, is_html in batch]
            progress.advance(task, len(batch))
    return done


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
