"""Reads Moses's text phrase table and reordering table."""

import gzip
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Floats
from motet_models.rules.ruleset import ORIENTATIONS, RuleSet
from motet_shared.errors import InputError
from motet_shared.nbest import UNLINKED

_LOWEST_SCORE = -100.0  # Moses's floor for the logarithm of zero
_REORDERING_SCORES = 2 * len(ORIENTATIONS)

Numbering = Mapping[str, int]


def read_rules(
    phrase_table: Path,
    names: tuple[str, ...],
    reordering_table: Path | None,
    ids: Sequence[Numbering],
) -> RuleSet:
    """`ids` numbers the source's words, and the target's."""
    words, lengths = (array("i"), array("i")), (array("i"), array("i"))
    links, scores, rows = array("i"), array("f"), defaultdict[tuple[str, str], list[int]](list)
    with _reading(phrase_table) as lines:
        for row, (source, target, probabilities, *rest) in enumerate(lines):
            rows[source, target].append(row)
            for side, phrase in enumerate((source, target)):
                tokens = [ids[side][token] for token in phrase.split(" ") if token]
                words[side].extend(tokens)
                lengths[side].append(len(tokens))
            links.extend(_links(rest[0] if rest else "", lengths[0][-1], lengths[1][-1]))
            scores.extend(_numbers(probabilities, len(names)))
    if not rows:
        raise InputError(f"the phrase table {phrase_table} is empty")

    # A phrase pair that the reordering table lacks scores nothing there.
    orientations = np.ones((len(lengths[0]), _REORDERING_SCORES), np.float32)
    if reordering_table:
        is_used = False
        with _reading(reordering_table) as lines:
            for source, target, probabilities, *_ in lines:
                if (source, target) in rows:
                    is_used = True
                    orientations[rows[source, target]] = _numbers(probabilities, _REORDERING_SCORES)
        if not is_used:
            raise InputError(
                f"{reordering_table} has no phrase pair of {phrase_table}: give its own table"
            )

    sources, targets = (
        Ragged(np.array(values, np.int32), offsets_of(counts))
        for values, counts in zip(words, lengths, strict=True)
    )
    features = _logarithms(np.array(scores, np.float32).reshape(-1, len(names)))
    linked = np.array(links, np.int32)
    return RuleSet(sources, targets, linked, names, features, _logarithms(orientations))


@contextmanager
def _reading(path: Path) -> Iterator[Iterator[list[str]]]:
    """The fields of each line. A fault in the block is reported with its line."""
    number = 0

    def fields() -> Iterator[list[str]]:
        nonlocal number
        opener = gzip.open if path.suffix == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):  # noqa: B007 (the handler below reads it)
                if line.strip():
                    yield [part.strip(" \t\n") for part in line.split("|||")]

    try:
        yield fields()
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(
            f"cannot read {path} at line {max(number, 1)}: {error}. "
            "Give the table as Moses's training wrote it: text, not binarised"
        ) from None


def _numbers(text: str, count: int) -> list[float]:
    numbers = [float(number) for number in text.split()]
    if len(numbers) != count:
        raise ValueError(f"it has {len(numbers)} scores where {count} are expected")
    if not all(0 <= number < np.inf for number in numbers):
        raise ValueError("its scores are not probabilities")
    return numbers


def _links(alignment: str, source_length: int, target_length: int) -> list[int]:
    if not source_length:
        raise ValueError("its source phrase is empty")
    links = [UNLINKED] * target_length
    for point in reversed(alignment.split()):
        source, target = map(int, point.split("-"))
        if source >= source_length or target >= target_length:
            raise ValueError(f"its alignment point {point} lies outside the phrases")
        links[target] = source
    return links


def _logarithms(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.maximum(np.log(probabilities), np.float32(_LOWEST_SCORE))
