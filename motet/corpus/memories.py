"""The units of translation tools' XML: TMX, and XLIFF 1.2 and 2."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

from motet.corpus.example import FUZZY, UNTRANSLATED, Unit
from motet.corpus.xml_events import Events, xml_events
from motet_shared.errors import InputError

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

_STANDALONE_CODES = frozenset(("ph", "x", "cp"))
_CODES = _STANDALONE_CODES | {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}
"""These hold the original document's markup, and no text."""
_BREAKING = re.compile(
    r"<[^\w<]*(br|p|div|li|t[dhr]|h\d)\b|\\(n|r|t|par|line|tab)\b|\n", re.IGNORECASE
)
_FORMATTING = re.compile(r"</?(a|b|i|u|em|strong|span|font|su[bp]|wbr|[fg]\d+)\b", re.IGNORECASE)

_TRANSLATE_SCOPES = ("file", "group", "unit", "trans-unit")
_NOT_STARTED = ("new", "needs-translation", "initial")
_FINISHED = ("translated", "reviewed", "signed-off", "final", "Translated", "Approved")
_UNFINISHED = ("needs-", "Draft", "Rejected")
"""How states begin. Those with a capital are Trados's."""
_UNCHECKED_ORIGINS = ("fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt", "rejected-")


def read_tmx_or_xliff(path: Path, _encoding: str) -> Iterator[Unit]:
    """XML declares its own encoding."""
    events = xml_events(path)
    _, root = next(events)
    if root.tag not in ("tmx", "xliff"):
        raise InputError(f"{path} is neither TMX nor XLIFF: export it as one of those")
    return _tmx_units(events) if root.tag == "tmx" else _xliff_units(root, events)


def _tmx_units(events: Events) -> Iterator[Unit]:
    for event, element in events:
        if event == "end" and element.tag == "tu":
            variants = element.findall("tuv")
            labels = tuple(each.get(_LANGUAGE) or each.get("lang", "") for each in variants)
            yield Unit(labels, [_text(each.find("seg")) for each in variants])
            element.clear()


def _xliff_units(root: Element, events: Events) -> Iterator[Unit]:
    languages = root.get("srcLang", "source"), root.get("trgLang", "target")
    translate = ["yes"]  # of each open scope, which inherits it from the one around it
    for event, element in events:
        if event == "start":
            if element.tag in _TRANSLATE_SCOPES:
                translate.append(element.get("translate", translate[-1]))
            if source := element.get("source-language"):
                languages = source, element.get("target-language") or "target"
            continue
        if element.tag in ("trans-unit", "segment"):
            for unit in _segments(element, languages):
                yield unit._replace(flaw='with translate="no"') if translate[-1] == "no" else unit
            element.clear()
        if element.tag in _TRANSLATE_SCOPES:
            translate.pop()


def _segments(unit: Element, languages: tuple[str, str]) -> Iterator[Unit]:
    """An XLIFF unit's sentences if it marks them on both sides, as Trados does, and else itself."""
    source, target = unit.find("source"), unit.find("target")
    own = {} if target is None else target.attrib
    labels, attributes = (languages[0], own.get(_LANGUAGE, languages[1])), unit.attrib | own
    sources, targets = _marked_segments(unit.find("seg-source")), _marked_segments(target)
    if not (sources and targets):
        yield _judged(labels, _text(source), _text(target), attributes)
        return
    states = {each.get("id"): each.get("conf") for each in unit.iterfind("seg-defs/seg")}
    for name, segment in sources.items():
        state = {"state": confirmation} if (confirmation := states.get(name)) else {}
        yield _judged(labels, _text(segment), _text(targets.get(name)), attributes | state)


def _marked_segments(text: Element | None) -> dict[str | None, Element]:
    marks = () if text is None else text.iterfind(".//mrk[@mtype='seg']")
    return {mark.get("mid"): mark for mark in marks}


def _judged(
    labels: tuple[str, str], source: str, target: str, attributes: Mapping[str, str]
) -> Unit:
    state, approved = attributes.get("state", ""), attributes.get("approved")
    is_unchecked = attributes.get("state-qualifier", "").startswith(_UNCHECKED_ORIGINS)
    if state.startswith(_FINISHED) or approved == "yes":
        flaw = ""
    elif state in _NOT_STARTED or target in ("", source):  # tools fill a new target with the source
        flaw = UNTRANSLATED
    else:
        flaw = FUZZY if state.startswith(_UNFINISHED) or is_unchecked or approved == "no" else ""
    return Unit(labels, (source, target), flaw)


def _text(element: Element | None) -> str:
    """The text without its codes. One that parts words leaves a line break."""
    pieces: list[str] = []
    pending: list[Element | str] = [] if element is None else [element]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item.tag in _CODES:
            pieces.append("\n" if _parts_words(item) else "")
        elif item.get("mtype") != "x-sdl-deleted":  # a tracked deletion
            pieces.append(item.text or "")
            for child in reversed(item):
                pending += child.tail or "", child
    return re.sub("[ \t]{2,}|\t", " ", "".join(pieces))


def _parts_words(code: Element) -> bool:
    """Formatting may start within a word. Anything else that stands alone is between two."""
    markup = code.text or code.get("equiv-text", "")
    if _BREAKING.search(markup):
        return True
    return code.tag in _STANDALONE_CODES and not _FORMATTING.match(markup)
