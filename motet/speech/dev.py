"""A dev set of recogniser output."""

import re
from itertools import zip_longest
from typing import NamedTuple

import msgspec

from motet.corpus.columns import check_script
from motet.corpus.lines import UTF_8
from motet.corpus.reader import first_full_row, paths_of, read_rows
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.speech import MAX_HYPOTHESES, Recognized, Utterance

MIN_EXAMPLES = 20
_REMEDY = "check --pair, and give the recogniser's output, the true text, then any translations"
_HEADING = re.compile(
    r"(asr|hyp(othesis)?|heard|recogni[sz](ed|er)|output|识别(结果)?)([ _](text|output))?",
    re.IGNORECASE,
)


class SpokenExample(NamedTuple):
    heard: Utterance
    said: str
    references: tuple[str, ...]
    """Translations of what was said, if there are any."""


def read_speech_dev(spec: str, pair: str, encoding: str = UTF_8) -> list[SpokenExample]:
    """Reads a TSV, or aligned files joined by commas. Rows without a true text are left out.

    The columns are the recogniser's output, the true text, and any translations.
    """
    examples = [example for example in read_spoken(spec, encoding) if example.said]
    if len(examples) < MIN_EXAMPLES:
        raise InputError(
            f"{spec} has {len(examples)} rows of recogniser output, a tab and the true text: "
            f"give at least {MIN_EXAMPLES}"
        )
    source, target = parse_pair(pair)
    heard = [best.text for each in examples for best in each.heard.hypotheses[:1] if best.text]
    for texts in (heard, [each.said for each in examples]):
        check_script(spec, texts, source, _REMEDY)
    for column in zip_longest(*(each.references for each in examples)):
        check_script(spec, [*filter(None, column)], target, _REMEDY)
    return examples


def read_spoken(spec: str, encoding: str = UTF_8) -> list[SpokenExample]:
    paths, examples = paths_of(spec), []
    rows = read_rows(paths, encoding)
    top = first_full_row(rows)
    start = top + 1 if rows and _HEADING.fullmatch(rows[top][0]) else 0
    for number, row in enumerate(rows[start:], start + 1):
        heard, said, *references = *row, ""
        try:
            examples.append(SpokenExample(_utterance(heard), said, (*filter(None, references),)))
        except (InputError, ValueError) as error:
            raise InputError(f"cannot read line {number} of {paths[0]}: {error}") from None
    return examples


def _utterance(heard: str) -> Utterance:
    """Plain text, or what a request has as its `lattice` or as `recognized`."""
    if heard.startswith("((") or heard == "()":
        return Utterance.of_lattice(heard)
    if heard.removeprefix("[").lstrip().startswith("{"):
        entries = msgspec.json.decode(heard, type=list[dict[str, object]])
        if all(isinstance(each, int | float) for each in entries[0].values()):
            return Utterance.of_lattice(heard)
        return Utterance(msgspec.convert(entries[:MAX_HYPOTHESES], tuple[Recognized, ...]))
    return Utterance.of(heard)
