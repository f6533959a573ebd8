"""Sentence pairs from Tatoeba's weekly exports."""

import bz2
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import langcodes

from motet.corpus.licences import licence_file
from motet.corpus.lines import decode_lines
from motet_models.versions.documents import replace_file
from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import parse_pair

EXPORTS = "https://downloads.tatoeba.org/exports"
CREDIT = "The sentences are by the contributors to https://tatoeba.org, under CC BY 2.0 FR."
LICENCE = "CC BY 2.0 FR, by the contributors to https://tatoeba.org"

_INDIVIDUAL_CODES = {"fa": "pes", "ku": "kmr", "lv": "lvs", "ms": "zsm", "ne": "npi"}
_INDIVIDUAL_CODES |= {"sw": "swh", "tl": "tgl", "zh": "cmn"}
"""Where Tatoeba does not use the usual code of three letters."""


def download_pairs(pair: str, out: Path, exports: str = EXPORTS) -> int:
    """Writes a new TSV in the pair's order, with its licence beside it, and counts its lines."""
    if out.exists():
        raise InputError(f"{out} exists: remove it, or name another file with --out")
    source, target = map(_tatoeba_code, parse_pair(pair))
    folder = f"{exports.rstrip('/')}/per_language"
    links = [*_rows(f"{folder}/{source}/{source}-{target}_links.tsv.bz2")]
    linked = {number for link in links for number in link}
    sources, targets = (
        {
            row[0]: " ".join(row[2:])
            for row in _rows(f"{folder}/{code}/{code}_sentences.tsv.bz2")
            if row[0] in linked
        }
        for code in (source, target)
    )
    pairs = ((sources.get(link[0]), targets.get(link[-1])) for link in links)
    lines = [f"{one}\t{other}\n" for one, other in pairs if one and other]
    if not lines:
        raise UnavailableError(f"{exports} has no pairs for {pair}: try another pair or mirror")
    out.parent.mkdir(parents=True, exist_ok=True)
    licence_file(out).write_text(f"{LICENCE}\n", "utf-8")
    replace_file(out, "".join(lines).encode())
    return len(lines)


def _tatoeba_code(code: str) -> str:
    try:
        return _INDIVIDUAL_CODES.get(code) or langcodes.Language.get(code).to_alpha3()
    except LookupError:
        raise InputError(f"there is no language {code!r}: give a code such as es or epo") from None


def _rows(url: str) -> Iterator[list[str]]:
    try:
        with urlopen(url, timeout=60) as reply:
            content = bz2.decompress(reply.read())
    except (OSError, ValueError, HTTPException) as error:
        raise UnavailableError(
            f"cannot download {url} ({error}): check the network, and that Tatoeba has this pair"
        ) from None
    return (line.split("\t") for line in decode_lines(content, url))
