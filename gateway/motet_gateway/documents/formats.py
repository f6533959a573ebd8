"""The file formats that Motet translates."""

import pkgutil
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

from motet_shared.errors import InputError

if TYPE_CHECKING:  # `motet --help` imports this module, and must not load NumPy
    from motet_gateway.documents.document import Document, SourceFile

Format = Literal["text", "markdown", "html", "srt", "vtt", "ass", "json", "po", "xliff", "docx"]

SUFFIXES: dict[str, Format] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".srt": "srt",
    ".vtt": "vtt",
    ".ass": "ass",
    ".ssa": "ass",
    ".json": "json",
    ".arb": "json",
    ".po": "po",
    ".pot": "po",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".docx": "docx",
}

# Imported on first use, so that a server that gets no file never loads their libraries.
_READERS: dict[Format, str] = {
    "text": "text",
    "markdown": "markdown",
    "html": "html_pages",
    "srt": "subtitles",
    "vtt": "subtitles",
    "ass": "subtitles",
    "json": "json_files",
    "po": "po",
    "xliff": "xliff",
    "docx": "docx",
}


def format_of(name: str, source: str) -> Format:
    """A name without a suffix is of a text file, and so is one such as `news.zh`."""
    from motet_gateway.documents.document import is_language

    suffix = PurePath(name).suffix.lower()
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    if not suffix or is_language(suffix[1:], source):
        return "text"
    raise InputError(
        f"Motet does not know the format {suffix[:20]}: give one of {', '.join(SUFFIXES)}, "
        "or name the file's format"
    )


def read_document(file: "SourceFile", format: Format) -> "Document":
    if format not in _READERS:
        raise InputError(f"there is no format {format!r}: choose from {', '.join(_READERS)}")
    document: Document = pkgutil.resolve_name(f"{__package__}.{_READERS[format]}:read")(file)
    return document
