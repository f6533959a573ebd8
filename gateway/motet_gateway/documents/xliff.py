"""XLIFF 1.2 and 2. Each source that still needs a translation gets a target."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy

from motet_gateway.documents.accelerators import Label
from motet_gateway.documents.document import Document, SourceFile
from motet_gateway.documents.inline import (
    Code,
    Piece,
    Role,
    nested_pairs,
    paired,
    visible,
)
from motet_gateway.documents.messages import IcuMessage, Message, is_icu
from motet_gateway.documents.xml_trees import (
    Element,
    append_text,
    local_name,
    named_like,
    parse_xml,
    serialised,
)
from motet_shared.errors import InputError

_CONTAINERS = ("g", "pc", "mrk")
_STARTS, _ENDS = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")
_ANGULAR_TAG = re.compile(r"(START|CLOSE)_(\w{1,50}?)(?:_\d+)?")
_UNTRANSLATED = ("new", "needs-translation", "needs-l10n", "initial")


class _Unit:
    """A trans-unit, or a segment of XLIFF 2."""

    def __init__(self, element: Element, source: Element) -> None:
        self._element, self._source = element, source
        self.text = _text_of(source)

    def fill(self, translations: Iterator[str]) -> None:
        translated = self.text.translated(translations)
        target = self._element.find("{*}target")
        if target is None:
            target = self._new_target()
        target.text, target[:] = None, []
        _write(target, [translated] if isinstance(translated, str) else translated)
        if local_name(self._element) == "segment":
            self._element.set("state", "translated")
        else:
            target.set("state", "needs-review-translation")

    def _new_target(self) -> Element:
        source = self._source
        target = source.makeelement(named_like(source, "target"))
        previous = source.getprevious()
        indent = self._element.text if previous is None else previous.tail
        target.tail, source.tail = source.tail, indent
        source.addnext(target)
        return target


def read(file: SourceFile) -> Document:
    root = parse_xml(file.content, file.name, file.encoding)
    if local_name(root) != "xliff":
        raise InputError(f"{file.name} has no <xliff> at its root: give an XLIFF 1.2 or 2 file")
    is_second = "srcLang" in root.attrib or root.get("version", "").startswith("2")
    holders, name = (
        ([root], "trgLang") if is_second else (root.findall("{*}file"), "target-language")
    )
    for holder in holders:
        file.check_target(holder.get(name))
        holder.set(name, holder.get(name) or file.target.replace("_", "-"))
    units = [
        _Unit(element, source)
        for element in root.iter("{*}segment" if is_second else "{*}trans-unit")
        for source in (element.findall("{*}seg-source") or element.findall("{*}source"))[:1]
        if _needs_translation(element, source)
    ]

    def write(translations: Iterator[str]) -> bytes:
        for unit in units:
            unit.fill(translations)
        content = serialised(root)
        return content.replace(b"\n", b"\r\n") if b"\r\n" in file.content else content

    return Document([segment for unit in units for segment in unit.text.segments], write)


def _text_of(source: Element) -> Message | IcuMessage | Label:
    if not len(source):
        return Message(source.text or "")
    pieces = _pieces(source)
    return IcuMessage(pieces) if is_icu(visible(pieces)) else Label(pieces)


def _needs_translation(unit: Element, source: Element) -> bool:
    """A target is kept, unless it is empty, is marked as due, or is an unreviewed copy."""
    settings = (each.get("translate") for each in (unit, *unit.iterancestors()))
    if next(filter(None, settings), "yes") == "no":
        return False
    target = unit.find("{*}target")
    if target is None or not _text(target):
        return True
    if target.get("state") in _UNTRANSLATED:
        return True
    is_reviewed = unit.get("approved") == "yes" or "state" in target.attrib
    return (
        not is_reviewed
        and unit.get("state", "initial") == "initial"
        and _text(target) == _text(source)
    )


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def _pieces(source: Element) -> list[Piece]:
    """The start and end tags of the native format are siblings, and are paired by their ids."""
    pieces: list[Piece] = [source.text or ""]
    tags = []
    for child in source:
        name = local_name(child)
        is_protected = child.get("translate") == "no" or child.get("mtype") == "protected"
        if name in _CONTAINERS and not is_protected:
            # A segment's mark must not move, and neither may its neighbours.
            stop = [Code(Role.BREAK, None)] * (child.get("mtype") == "seg")
            pieces += *stop, Code(Role.OPENING, child), *_pieces(child)
            pieces += Code(Role.CLOSING, child), *stop
        else:
            if tag := _native_tag(child):
                tags.append((len(pieces), *tag))
            is_break = tag or child.get("ctype") == "lb"
            pieces.append(Code(Role.BREAK if is_break else Role.ATOM, child))
        pieces.append(child.tail or "")
    return paired(pieces, nested_pairs(tags))


def _native_tag(code: Element) -> tuple[str, bool] | None:
    """The id that pairs a start or end tag, and whether it is the end. Angular has its own way."""
    if (name := local_name(code)) in (*_STARTS, *_ENDS):
        return code.get("startRef") or code.get("rid") or code.get("id", ""), name in _ENDS
    angular = _ANGULAR_TAG.fullmatch(code.get("id", "")) if name == "x" else None
    return (angular[2], angular[1] == "CLOSE") if angular else None


def _write(target: Element, pieces: Sequence[Piece]) -> None:
    parents = [target]
    for piece in pieces:
        if isinstance(piece, str):
            append_text(parents[-1], piece)
        elif (original := piece.original) is None:
            continue
        elif local_name(original) not in _CONTAINERS or piece.role is Role.ATOM:
            parents[-1].append(copy := deepcopy(original))
            copy.tail = None
        elif piece.role is Role.OPENING:
            parents[-1].append(copy := target.makeelement(original.tag, original.attrib))
            parents.append(copy)
        else:
            parents.pop()
