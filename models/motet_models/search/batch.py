"""Sentences as kernels read them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker

WINDOW = 62
"""How far past its first gap a hypothesis can reach, since coverage has to fit in an int64."""
FAR = 1000
"""The distance between nodes that no path joins within the window."""
_NO_ROWS: Ints = frozen(np.empty((0, 1), np.int32))


class SourceBatch(NamedTuple):
    """Encoded source sentences. Positions count from the start of the batch.

    A batch may instead be one lattice. Spans then run between its nodes, and words are by arc.
    """

    sentences: Ragged
    copies: Ints
    """The word that stands for each position when it is copied to the output.

    Those outside the target vocabulary are numbered after it.
    """
    copies_in_context: Ragged
    """The words that a language model sees for each copy."""
    arcs: Ints = _NO_ROWS
    """For each of a lattice's options, the arcs that it translates."""
    distances: Ints = _NO_ROWS
    """At (node, steps), the fewest words on a path to the node that many later."""


@inline
def is_lattice(batch: SourceBatch) -> bool:
    return len(batch.arcs) > 0


@inline
def distance(batch: SourceBatch, first: int, second: int) -> int:
    """The fewest words between two positions, in either order."""
    steps = abs(first - second)
    if is_lattice(batch):
        steps = batch.distances[min(first, second), min(steps, WINDOW + 1)] + 0
    return steps


def encode_batch(
    sentences: Sequence[Sentence], source_words: Vocabulary, target_words: Vocabulary
) -> tuple[SourceBatch, list[str]]:
    """The batch, and the words that it numbers after the target vocabulary."""
    sources, copied, forced = [], list[str](), {}
    for sentence in sentences:
        source, origin = source_words.ids(sentence.tokens), len(copied)
        copied += sentence.tokens
        for span in sentence.spans:
            copied[origin + span.position] = marker(span.position)
            if span.target:
                forced[origin + span.position] = target_words.ids(span.target)
                source[span.position] = UNKNOWN
        sources.append(source)

    known, added = target_words.ids(copied), dict[str, int]()
    copies = [
        word if word != UNKNOWN else added.setdefault(token, len(target_words) + len(added))
        for token, word in zip(copied, known, strict=True)
    ]
    in_context = Ragged.of([forced.get(position, (word,)) for position, word in enumerate(known)])
    batch = SourceBatch(Ragged.of(sources), np.array(copies, np.int32), in_context)
    return frozen(batch), list(added)
