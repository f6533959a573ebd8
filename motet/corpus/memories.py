"""The formats of translation tools. Each gives a header that names the languages, then rows."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from motet.corpus.example import Rows, table_of
from motet.corpus.lines import read_bytes, read_lines
from motet_shared.errors import InputError

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODE = frozenset(("bpt", "ept", "it", "ph", "ut"))
"""These hold the original document's markup, and no text."""
_UNFINISHED = frozenset(("new", "needs-translation"))


def read_tmx(path: Path, encoding: str) -> Rows:
    records = []
    for element in _elements(path):
        if element.tag == "tu":
            variants = [(one, one.find("seg")) for one in element.findall("tuv")]
            records.append(
                {one.get(_LANGUAGE) or one.get("lang", ""): _text(seg) for one, seg in variants}
            )
            element.clear()
    return table_of(records)


def read_xliff(path: Path, encoding: str) -> Rows:
    """Versions 1.2 and 2."""
    records, pairs = [], []
    for element in _elements(path):
        if element.tag in ("trans-unit", "segment"):
            target = element.find("target")
            if target is not None and target.get("state") not in _UNFINISHED:
                pairs.append((_text(element.find("source")), _text(target)))
            element.clear()
        elif source := element.get("source-language") or element.get("srcLang"):
            names = source, element.get("target-language") or element.get("trgLang") or "target"
            records += [dict(zip(names, pair, strict=True)) for pair in pairs]
            pairs = []
    return table_of(records + [{"source": one, "target": other} for one, other in pairs])


def read_po(path: Path, encoding: str) -> Rows:
    """Fuzzy and obsolete entries are left out, and a plural gives its first form."""
    import polib

    try:
        catalogue = polib.pofile("\n".join(read_lines(path, encoding)) + "\n")
    except OSError as error:
        raise InputError(f"cannot read {path} as a PO file: {error}") from None
    header = "source", catalogue.metadata.get("Language") or "target"
    entries = catalogue.translated_entries()
    return [header, *((one.msgid, one.msgstr or one.msgstr_plural.get(0, "")) for one in entries)]


def _elements(path: Path) -> Iterator[Element]:
    """Each element as it ends, without its namespace. XML declares its own encoding."""
    try:
        for _, element in ElementTree.iterparse(BytesIO(read_bytes(path))):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag in _NATIVE_CODE:
                element.text, element[:] = "", []
            yield element
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"cannot read {path} as XML: {error}. Export it again") from None


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
