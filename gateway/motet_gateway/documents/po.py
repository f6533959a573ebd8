"""gettext catalogues. polib reads them, and only the msgstr lines that are filled in change."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import polib

from motet_gateway.documents.document import Document, Edit, SourceFile, edited, is_language
from motet_gateway.documents.messages import Message
from motet_gateway.documents.text import Line, split_lines
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.errors import InputError
from motet_shared.text.decoding import UTF_8

MAX_ENTRY_LINES = 100_000
"""polib takes quadratic time over an entry."""

_CHARSET = re.compile(rb"Content-Type: ?text/plain; ?charset=(?!CHARSET)([\w\-]+)")
_NPLURALS = re.compile(r"nplurals\s*=\s*([1-9])\b")
_TWO_FORMS = "nplurals=2; plural=(n != 1);"
# polib would end a line at each of these, and gettext does not.
_HIDDEN = {ord(each): 0xD800 + at for at, each in enumerate("\v\f\x1c\x1d\x1e\x85\u2028\u2029")}
_SHOWN = {hidden: point for point, hidden in _HIDDEN.items()}


class _Place(NamedTuple):
    """Where the msgstr lines of an entry are."""

    line_number: int
    start: int
    end: int


def read(file: SourceFile) -> Document:
    charset = None if file.content.startswith(BOM_UTF8) else _CHARSET.search(file.content)
    text = file.text(charset[1].decode() if charset else UTF_8)
    lines = split_lines(text)
    places, ending = _places(lines), lines[0].ending or "\n"
    edges = [0, *(each.line_number for each in places), len(lines)]
    if any(end - start > MAX_ENTRY_LINES for start, end in pairwise(edges)):
        raise InputError(f"{file.name} has an entry of over {MAX_ENTRY_LINES:,} lines: split it")
    catalogue = _parse(lines, file.name)
    language = catalogue.metadata.get("Language", "")
    # A catalogue in the source language has keys for msgids, and its text in the msgstrs.
    is_source = is_language(language, file.source) and not is_language(language, file.target)
    if not is_source:
        file.check_target(None if language in ("LL", "LANGUAGE") else language)
    plurals = _NPLURALS.search(catalogue.metadata.get("Plural-Forms", ""))

    entries = []
    for entry in catalogue:
        filled = [each for each in (entry.msgstr, *entry.msgstr_plural.values()) if each]
        at = bisect_left(places, (entry.linenum or 0,))
        if entry.obsolete or not entry.msgid or at == len(places) or (filled and not is_source):
            continue
        forms = filled or [entry.msgid, entry.msgid_plural or entry.msgid]
        one, many = (Message(each.translate(_SHOWN)) for each in (forms[0], forms[-1]))
        entries.append((places[at], [one, many] if entry.msgid_plural else [one]))

    def write(translations: Iterator[str]) -> bytes:
        count = int(plurals[1]) if plurals and not is_source else 2
        edits = []
        for place, messages in entries:
            msgstr = _msgstr([each.translated(translations) for each in messages], count)
            edits.append(Edit(place.start, place.end, msgstr.replace("\n", ending)))
        header = _header(catalogue.metadata, file.target, is_source)
        if (
            catalogue.metadata
            and header != catalogue.metadata
            and _starts_with_header(catalogue, places)
        ):
            fields = "".join(f"{name}: {value}\n" for name, value in header.items())
            msgstr = _msgstr([fields.translate(_SHOWN)], 1).replace("\n", ending)
            edits.append(Edit(places[0].start, places[0].end, msgstr))
        return edited(text, edits)

    return Document([s for _, forms in entries for each in forms for s in each.segments], write)


class _Catalogue(polib.POFile):
    def append(self, entry: polib.POEntry) -> None:
        stop_if_cancelled()
        super().append(entry)


def _parse(lines: Sequence[Line], name: str) -> polib.POFile:
    # polib opens any file that the text is the path of, and no path is this long.
    text = "".join(f"{line.text}\n" for line in lines).translate(_HIDDEN) + "\n" * 4096
    try:
        catalogue = polib.pofile(text, encoding=UTF_8, klass=_Catalogue)
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read ({error}): mend that line") from None
    return catalogue


def _places(lines: Sequence[Line]) -> list[_Place]:
    places: list[_Place] = []
    is_open = False
    for number, line in enumerate(lines, 1):
        stop_if_cancelled()
        said = line.text.lstrip()
        if is_open and said.startswith(('"', "msgstr")):
            places[-1] = places[-1]._replace(end=line.stop)
        elif said and (is_open := said.startswith("msgstr")):
            places.append(_Place(number, line.start, line.stop))
    return places


def _starts_with_header(catalogue: polib.POFile, places: Sequence[_Place]) -> bool:
    return bool(places) and all((each.linenum or 0) > places[0].line_number for each in catalogue)


def _header(fields: dict[str, str], target: str, is_source: bool) -> dict[str, str]:
    """Fills in what a template leaves open, without which gettext cannot use the catalogue."""
    header = dict(fields)
    if not fields.get("Content-Type", "utf-8").lower().endswith(("utf-8", "utf8")):
        header["Content-Type"] = "text/plain; charset=UTF-8"
    if "Language" in fields and not is_language(fields["Language"], target):
        language, *rest = re.split("[-_]", target)
        rest = [each.upper() if len(each) == 2 else each.title() for each in rest]
        header["Language"] = "_".join([language.lower(), *rest])
    if "Plural-Forms" in fields and (is_source or not _NPLURALS.search(fields["Plural-Forms"])):
        header["Plural-Forms"] = _TWO_FORMS
    return header


def _msgstr(forms: Sequence[str], count: int) -> str:
    """A language with one form takes the plural, which has the number's placeholder."""
    if len(forms) == 1:
        return f"msgstr {_quoted(forms[0])}"
    chosen = [forms[count == 1], *[forms[1]] * (count - 1)]
    return "\n".join(f"msgstr[{at}] {_quoted(each)}" for at, each in enumerate(chosen))


def _quoted(text: str) -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    return "\n".join(
        f'"{polib.escape(line)}"' for line in ([text] if len(lines) < 2 else ["", *lines])
    )
