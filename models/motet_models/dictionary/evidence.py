"""What a corpus says of phrase pairs: how many sentences have each side, and which have both."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Flags, Longs

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SENTENCES_CHECKED = 200
"""Of a common source phrase. A translation that none of them has is too rare to matter."""


class Evidence(NamedTuple):
    source_counts: Longs
    target_counts: Longs
    is_attested: Flags
    """Whether some sentence has the source phrase, and its translation the target phrase."""


def find_evidence(corpus: tuple[Ragged, Ragged], sources: Ragged, targets: Ragged) -> Evidence:
    source_rows, source_sentences = _sentences_with(corpus[0], sources)
    target_rows, target_sentences = _sentences_with(corpus[1], targets)
    source_counts = source_sentences.lengths[source_rows]
    target_counts = target_sentences.lengths[target_rows]

    checked = np.minimum(source_counts, _SENTENCES_CHECKED) * (target_counts > 0)
    pairs = np.arange(len(checked)).repeat(checked)
    nth = np.arange(len(pairs)) - offsets_of(checked)[pairs]
    places = nth * source_counts[pairs] // checked[pairs]  # an even sample
    sentences = source_sentences.values[source_sentences.offsets[source_rows[pairs]] + places]
    found = target_sentences.owners << 32 | target_sentences.values
    has_both = np.isin(target_rows[pairs] << 32 | sentences, found)
    is_attested = np.bincount(pairs[has_both], minlength=len(checked)) > 0
    return Evidence(source_counts, target_counts, is_attested)


def phrase_keys(phrases: Ragged) -> NDArray[np.uint64]:
    """A hash of each row."""
    keys, lengths = np.zeros(phrases.row_count, np.uint64), phrases.lengths
    for position in range(lengths.max(initial=0)):
        rows = np.flatnonzero(lengths > position)
        keys[rows] = _extended(keys[rows], phrases.values[phrases.offsets[rows] + position])
    return keys


def _extended(keys: NDArray[np.uint64], words: NDArray[np.int32]) -> NDArray[np.uint64]:
    return (keys + words.astype(np.uint64) + np.uint64(1)) * _MULTIPLIER


def _sentences_with(text: Ragged, phrases: Ragged) -> tuple[Longs, Ragged]:
    """The sentences that have each distinct phrase, and each phrase's row among those."""
    distinct, rows = np.unique(phrase_keys(phrases), return_inverse=True)
    owners, starts = text.owners, np.arange(len(text.values))
    keys, found = np.zeros(len(starts), np.uint64), [np.zeros(0, np.int64)]
    for position in range(phrases.lengths.max(initial=0)):
        fits = starts + position < text.offsets[owners[starts] + 1]
        starts = starts[fits]
        keys = _extended(keys[fits], text.values[starts + position])
        places = distinct.searchsorted(keys) % len(distinct)
        matches = distinct[places] == keys
        found.append(places[matches] << 32 | owners[starts[matches]])
    matched = np.unique(np.concatenate(found))
    offsets = offsets_of(np.bincount(matched >> 32, minlength=len(distinct)))
    return rows, Ragged(matched.astype(np.int32), offsets)
