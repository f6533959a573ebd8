"""Writes pairs as TSV or TMX."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Literal
from xml.sax.saxutils import escape

from motet_shared.languages import parse_pair

FileFormat = Literal["tmx", "tsv"]
MEDIA_TYPES = {"tmx": "application/x-tmx+xml", "tsv": "text/tab-separated-values"}

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def file_text(kind: FileFormat, direction: str, pairs: Iterable[tuple[str, str]]) -> str:
    """Either format names its languages."""
    codes = parse_pair(direction)
    return _tmx_text(codes, pairs) if kind == "tmx" else tsv_text([codes, *pairs])


def tsv_text(pairs: Iterable[tuple[str, str]]) -> str:
    """Quoted as a spreadsheet would, with one line for each pair."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell, p) for p in pairs)
    return text.getvalue()


def _cell(text: str) -> str:
    text = " ".join(text.split())
    # A space stops a spreadsheet from taking it for a formula, and reading ignores it.
    return f" {text}" if text.startswith(("=", "+", "-", "@")) else text


def _tmx_text(codes: tuple[str, str], pairs: Iterable[tuple[str, str]]) -> str:
    def unit(pair: tuple[str, str]) -> str:
        variants = (
            f'<tuv xml:lang="{code}"><seg>{escape(_NOT_IN_XML.sub(" ", text))}</seg></tuv>'
            for code, text in zip(codes, pair, strict=True)
        )
        return f"<tu>{''.join(variants)}</tu>\n"

    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        '<header creationtool="Motet" creationtoolversion="1" segtype="sentence" o-tmf="Motet" '
        f'adminlang="en" srclang="{codes[0]}" datatype="plaintext"/>\n'
        f"<body>\n{''.join(map(unit, pairs))}</body>\n</tmx>\n"
    )
