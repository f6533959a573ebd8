"""Reads and writes XML without fetching anything or expanding any entity."""

import re

from lxml import etree
from lxml.etree import _Element as Element

from motet_shared.errors import InputError

__all__ = ["Element", "append_text", "local_name", "named_like", "parse_xml", "serialised"]

_FORBIDDEN = re.compile("[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]")


def parse_xml(content: bytes, name: str, encoding: str | None = None) -> Element:
    try:
        parser = etree.XMLParser(
            encoding=encoding, resolve_entities=False, no_network=True, strip_cdata=False
        )
        root = etree.fromstring(content, parser)
    except (etree.XMLSyntaxError, LookupError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise InputError(f"{name} is not well-formed XML ({cause}): mend it") from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations and declarations.entities():
        raise InputError(f"{name} declares entities, which Motet never expands: write them out")
    return root


def serialised(root: Element) -> bytes:
    tree = root.getroottree()
    standalone = ' standalone="yes"' if tree.docinfo.standalone else ""
    declaration = f'<?xml version="1.0" encoding="UTF-8"{standalone}?>\n'
    return (declaration + etree.tostring(tree, encoding="unicode") + "\n").encode()


def local_name(element: Element) -> str:
    """Empty for a comment, an instruction or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def named_like(element: Element, name: str) -> str:
    """The tag of that name in the element's namespace."""
    return str(element.tag).removesuffix(local_name(element)) + name


def append_text(parent: Element, text: str) -> None:
    text = _FORBIDDEN.sub(" ", text)
    if (last := next(reversed(parent), None)) is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text
