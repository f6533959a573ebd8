"""The reader for each file extension."""

from collections.abc import Callable, Iterable
from pathlib import Path

from motet.corpus.example import Rows, Unit
from motet.corpus.lines import DECOMPRESSORS
from motet.corpus.memories import read_tmx_or_xliff
from motet.corpus.records import read_json, read_po
from motet.corpus.tables import read_csv

TABLES: dict[str, Callable[[Path, str], Rows]] = {".csv": read_csv}
"""A file whose extension is not listed here or below is read as TSV."""

_XML = (".tmx", ".xliff", ".xlf", ".xlif", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf", ".xml")
LABELLED: dict[str, Callable[[Path, str], Iterable[Unit]]] = {
    **dict.fromkeys(_XML, read_tmx_or_xliff),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json),
    ".po": read_po,
}
"""The formats that name the language of each text."""


def extension(path: Path) -> str:
    """The file's extension, ignoring one for compression."""
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).suffix.lower()
