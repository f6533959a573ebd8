"""Word documents. The parts that hold text are rewritten, and every other is copied.

python-docx reaches neither footnotes nor text boxes, and puts no limit on what it unpacks.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator

from motet_gateway.documents.document import Document, SourceFile
from motet_gateway.documents.docx.paragraphs import copied_bytes, paragraphs_of
from motet_gateway.documents.xml_trees import Element, parse_xml, serialised
from motet_shared.errors import InputError

MAX_ENTRIES = 10_000
MAX_UNPACKED_BYTES = 256 << 20
MAX_XML_BYTES = 32 << 20

_TYPES = "[Content_Types].xml"
_MAIN = "document.main+xml"
_WITH_TEXT = tuple(
    f"wordprocessingml.{each}"
    for each in (_MAIN, "header+xml", "footer+xml", "footnotes+xml", "endnotes+xml", "comments+xml")
)
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)


def read(file: SourceFile) -> Document:
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.content))
        entries = _unpacked(archive, file.name)
        roots = _text_parts(entries, file.name)
        if sum(map(copied_bytes, roots.values())) > MAX_UNPACKED_BYTES:
            raise InputError(f"{file.name} has too much formatting in its paragraphs: split it")
        paragraphs = [each for root in roots.values() for each in paragraphs_of(root)]
    except _DAMAGED:
        raise InputError(
            f"{file.name} is not a DOCX file, or is damaged or has a password: "
            "save it from Word as .docx, without one"
        ) from None

    def write(translations: Iterator[str]) -> bytes:
        for paragraph in paragraphs:
            paragraph.rewrite(translations)
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as written:
            for name, content in entries.items():
                content = serialised(roots[name]) if name in roots else content
                entry = zipfile.ZipInfo(name, archive.getinfo(name).date_time)
                written.writestr(entry, content, archive.getinfo(name).compress_type)
        return output.getvalue()

    return Document([segment for each in paragraphs for segment in each.text.segments], write)


def _unpacked(archive: zipfile.ZipFile, name: str) -> dict[str, bytes]:
    entries = archive.infolist()
    if len(entries) > MAX_ENTRIES or sum(each.file_size for each in entries) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB or {MAX_ENTRIES:,} files: "
            "split the document"
        )
    # Only with these methods, and a size to read, does zipfile stop at the size that is declared.
    if {each.compress_type for each in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise zipfile.BadZipFile
    return {each.filename: archive.open(each).read(each.file_size) for each in entries}


def _text_parts(entries: dict[str, bytes], name: str) -> dict[str, Element]:
    room = MAX_XML_BYTES

    def parse(part: str) -> Element:
        nonlocal room
        if (room := room - len(entries[part])) < 0:
            raise InputError(f"{name} has over {MAX_XML_BYTES >> 20} MiB of XML: split it")
        return parse_xml(entries[part], f"{name}'s {part}")

    # The Open XML SDK gives the main part its type as the default for .xml.
    types = {
        each.get("PartName", "word/document.xml").lstrip("/"): each.get("ContentType", "")
        for each in parse(_TYPES).iter("{*}Default", "{*}Override")
        if each.get("ContentType", "").endswith(_WITH_TEXT)
    }
    if not any(kind.endswith(_MAIN) and part in entries for part, kind in types.items()):
        raise zipfile.BadZipFile
    return {part: parse(part) for part in entries if part in types}
