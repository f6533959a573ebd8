"""Reads a file or a stream that has a recogniser's lattice on each line."""

import sys
from collections.abc import Iterator
from pathlib import Path

from motet.corpus.lines import UTF_8, read_lines
from motet.documents.streaming import line_batches
from motet_shared.errors import InputError
from motet_shared.speech import Utterance

_BATCH = 256


def lattice_batches(file: Path | None, encoding: str | None) -> Iterator[list[Utterance]]:
    """From a file, or else standard input. The lines before a bad one are given first."""
    number = 0
    for lines in _file_batches(file, encoding) if file else _streamed(encoding):
        utterances: list[Utterance] = []
        for line in lines:
            number += 1
            try:
                utterances.append(Utterance.of_lattice(line))
            except InputError as error:
                yield utterances
                raise InputError(f"line {number} of {file or 'standard input'}: {error}") from None
        yield utterances


def _file_batches(file: Path, encoding: str | None) -> Iterator[list[str]]:
    lines = read_lines(file, encoding or UTF_8)
    return (lines[start : start + _BATCH] for start in range(0, len(lines), _BATCH))


def _streamed(encoding: str | None) -> Iterator[list[str]]:
    if encoding:
        raise InputError("lattices on standard input must be in UTF-8: name their file instead")
    return line_batches(sys.stdin.fileno())
