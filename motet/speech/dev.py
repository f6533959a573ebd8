"""A dev set of recogniser output."""

from typing import NamedTuple

import msgspec

from motet.corpus.reader import paths_of, read_rows
from motet.speech.lattices import best_paths
from motet_shared.errors import InputError
from motet_shared.speech import MAX_HYPOTHESES, Recognized, Utterance

LATTICE_PATHS = 30
MIN_EXAMPLES = 20


class SpokenExample(NamedTuple):
    heard: Utterance
    said: str
    references: tuple[str, ...]
    """Translations of what was said, if there are any."""


def read_speech_dev(spec: str) -> list[SpokenExample]:
    """Reads a TSV, or aligned files joined by commas. Rows without a true text are left out.

    The columns are the recogniser's output, the true text, and any translations.
    """
    examples = [example for example in read_spoken(spec) if example.said]
    if len(examples) < MIN_EXAMPLES:
        raise InputError(
            f"{spec} has {len(examples)} rows of recogniser output, a tab and the true text: "
            f"give at least {MIN_EXAMPLES}"
        )
    return examples


def read_spoken(spec: str) -> list[SpokenExample]:
    paths, examples = paths_of(spec), []
    for number, row in enumerate(read_rows(paths), 1):
        heard, said, *references = *row, ""
        try:
            examples.append(SpokenExample(_utterance(heard), said, (*filter(None, references),)))
        except ValueError as error:
            raise InputError(f"cannot read line {number} of {paths[0]}: {error}") from None
    return examples


def _utterance(heard: str) -> Utterance:
    """Plain text, a PLF lattice, or an n-best list as `recognized` takes it."""
    if heard.startswith("((") or heard == "()":
        return Utterance(best_paths(heard, LATTICE_PATHS))
    if heard.removeprefix("[").lstrip().startswith("{"):
        return Utterance(msgspec.json.decode(heard, type=tuple[Recognized, ...])[:MAX_HYPOTHESES])
    return Utterance.of(heard)
