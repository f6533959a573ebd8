"""A Word paragraph as one text, however it is cut into runs, with its formatting as codes."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from copy import deepcopy
from itertools import groupby, islice
from typing import NamedTuple

from motet_gateway.documents.inline import Code, InlineText, Piece, Role
from motet_gateway.documents.xml_trees import Element, append_text, local_name, named_like
from motet_shared.text.punctuation import SENTENCE_ENDS

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PROPERTIES = ("pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr")
_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "sdtContent", "dir")
_BREAKS = ("br", "cr", "tab", "ptab", "fldChar", "instrText")
_NOTE_MARKS = ("footnoteReference", "endnoteReference", "footnoteRef", "endnoteRef")
_FIGURES = ("drawing", "pict", "AlternateContent", "annotationRef")
# Marks that take no room go to the ends of the paragraph, so that they split no word.
_STARTS = re.compile(r".*Start")
_ENDS = re.compile(r".*End|commentReference|del|moveFrom")
_OUTDATED = ("proofErr", "lastRenderedPageBreak", "softHyphen")
_NODE_BYTES = 20
_NEIGHBOURS = 16
_UNSEEN = ("lang", "noProof", "hint")
"""Properties that split runs without changing their look."""


class _Item(NamedTuple):
    """A child of a run, or else a whole child of the paragraph."""

    element: Element
    run: Element | None = None

    @property
    def name(self) -> str:
        return local_name(self.element)


class _Style(NamedTuple):
    """The formatting of a run."""

    run: Element | None


class _Container(NamedTuple):
    element: Element


class Paragraph:
    def __init__(self, element: Element) -> None:
        self._element = element
        self._starts: list[_Item] = []
        self._ends: list[_Item] = []
        texts = [(_text_look(each), each) for each in _items(element) if each.name == "t"]
        lengths: Counter[Hashable] = Counter()
        for look, each in texts:
            lengths[look] += len(each.element.text or "")
        # The look of most of the text needs no code.
        self._look = max(lengths, key=lengths.__getitem__, default=())
        self._usual = next((each.run for look, each in texts if look == self._look), None)
        self.text = InlineText(self._pieces(element))

    def rewrite(self, translations: Iterator[str]) -> None:
        if not self.text.segments:
            return
        parents, styles = [self._element], [self._usual]
        _empty(self._element)
        _append(self._element, self._starts)
        for piece in self.text.translated(translations):
            match piece:
                case str():
                    _append_text(parents[-1], styles[-1], piece)
                case Code(Role.OPENING, _Style(run)):
                    styles.append(run)
                case Code(_, _Style()):
                    styles.pop()
                case Code(Role.OPENING, _Container(element)):
                    _empty(element)
                    parents[-1].append(element)
                    parents.append(element)
                case Code(_, _Container()):
                    parents.pop()
                case Code(_, items):
                    _append(parents[-1], items)
        _append(self._element, self._ends)

    def _pieces(self, parent: Element) -> list[Piece]:
        pieces: list[Piece] = []
        for part in _with_fields(self._without_marks(parent)):
            pieces += [part] if isinstance(part, Code) else self._run_pieces(part)
        for at, piece in enumerate(pieces):
            if isinstance(piece, _Anchored) and _is_between_sentences(pieces, at):
                pieces[at] = Code(Role.BREAK, piece.original)
        return pieces

    def _without_marks(self, parent: Element) -> list[_Item]:
        kept = []
        for item in _items(parent):
            if _STARTS.fullmatch(item.name):
                self._starts.append(item)
            elif _ENDS.fullmatch(item.name):
                self._ends.append(item)
            elif item.name not in _OUTDATED:
                kept.append(item)
        return kept

    def _run_pieces(self, items: Sequence[_Item]) -> Iterator[Piece]:
        for look, group in groupby(items, _text_look):
            alike = [*group]
            if look is None:
                yield from (piece for item in alike for piece in self._code(item))
                continue
            text = "".join(each.element.text or "" if each.name == "t" else "-" for each in alike)
            if look == self._look or not text.strip():
                yield text
            else:
                style = _Style(alike[0].run)
                yield from (Code(Role.OPENING, style), text, Code(Role.CLOSING, style))

    def _code(self, item: _Item) -> list[Piece]:
        if item.name in _CONTAINERS:
            container = _Container(item.element)
            inner = self._pieces(item.element)
            return [Code(Role.OPENING, container), *inner, Code(Role.CLOSING, container)]
        if item.name in (*_NOTE_MARKS, *_FIGURES):
            return [_Anchored(Role.ATOM, [item])]
        return [Code(Role.BREAK if item.name in _BREAKS else Role.ATOM, [item])]


class _Anchored(Code):
    """A note's mark or a figure, which is part of a sentence only if it is amid one."""


def paragraphs_of(root: Element) -> list[Paragraph]:
    """Those of tables and text boxes too, but not those of other vocabularies, such as charts."""
    return [*map(Paragraph, root.iter(named_like(root, "p")))]


def _items(parent: Element) -> Iterator[_Item]:
    for child in parent:
        if local_name(child) == "r":
            yield from (_Item(each, child) for each in child if local_name(each) != "rPr")
        elif local_name(child) not in _PROPERTIES:
            yield _Item(child)


def _with_fields(items: list[_Item]) -> Iterator[Code | list[_Item]]:
    """A link's field encloses text. Any other field is one code, since Word writes its result."""
    depth = done = 0
    begin = separator = -1
    for at, item in enumerate(items):
        kind = item.name == "fldChar" and item.element.get(named_like(item.element, "fldCharType"))
        if kind == "begin":
            begin, separator = (begin, separator) if depth else (at, -1)
            depth += 1
        elif kind == "separate" and depth == 1:
            separator = at
        elif kind == "end" and depth and not (depth := depth - 1):
            yield items[done:begin]
            instruction = "".join(each.element.text or "" for each in items[begin:separator])
            if separator > 0 and instruction.lstrip().startswith("HYPERLINK"):
                yield Code(Role.OPENING, items[begin : separator + 1])
                yield from _with_fields(items[separator + 1 : at])
                yield Code(Role.CLOSING, [item])
            else:
                yield Code(Role.ATOM, items[begin : at + 1])
            done = at + 1
    yield items[done:]


def _is_between_sentences(pieces: Sequence[Piece], at: int) -> bool:
    def text(places: range) -> str:
        texts = (pieces[place] for place in places[:_NEIGHBOURS])
        return next((each.strip() for each in texts if isinstance(each, str) and each.strip()), "")

    before, after = text(range(at, -1, -1)), text(range(at, len(pieces)))
    return not (before and after) or before[-1] in SENTENCE_ENDS


def _text_look(item: _Item) -> Hashable | None:
    return _look(item.run) if item.run is not None and item.name in ("t", "noBreakHyphen") else None


def _properties(run: Element | None) -> list[Element]:
    """A run's rPr, if it has one."""
    return [each for each in islice(() if run is None else run, 1) if local_name(each) == "rPr"]


def copied_bytes(root: Element) -> int:
    """At most how much formatting is copied when the runs are made anew."""
    total = 0
    for paragraph in root.iter(named_like(root, "p")):
        runs = [*paragraph.iter("{*}r")]
        sizes = (
            sum(
                _NODE_BYTES + len("".join([*map(str, each.values()), each.text or ""]))
                for each in properties.iter()
            )
            for run in runs
            for properties in _properties(run)
        )
        total += max(sizes, default=0) * sum(map(len, runs))
    return total


def _look(run: Element) -> Hashable:
    """The same for runs that look the same."""
    look = []
    for each in (child for properties in _properties(run) for child in properties):
        settings = sorted(pair for pair in each.items() if not pair[0].endswith(_UNSEEN))
        if local_name(each) not in _UNSEEN and (settings or not each.attrib):
            look.append((local_name(each), *settings))
    return tuple(look)


def _empty(element: Element) -> None:
    element[:] = [child for child in element if local_name(child) in _PROPERTIES]


def _new_run(parent: Element, like: Element | None) -> Element:
    run = parent.makeelement(named_like(parent, "r"))
    run.extend(map(deepcopy, _properties(like)))
    parent.append(run)
    return run


def _append_text(parent: Element, like: Element | None, text: str) -> None:
    run = _new_run(parent, like)
    run.append(run.makeelement(named_like(run, "t"), {_SPACE: "preserve"}))
    append_text(run[-1], text)


def _append(parent: Element, items: Sequence[_Item]) -> None:
    """Moves the items themselves, so that the paragraphs of a text box stay in the document."""
    for element, run in items:
        (parent if run is None else _new_run(parent, run)).append(element)
