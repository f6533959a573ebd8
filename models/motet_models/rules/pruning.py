"""Leaves out the rules that new text is unlikely to match, or search to choose.

Rules are pruned after they are scored, so the others keep their probabilities. Every source side of
one or two words keeps a rule, since text from another domain relies on those.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Flags, Floats, Ints, Longs
from motet_models.rules.extraction import NO_HOLE, Extraction
from motet_models.rules.scoring import numbered

MOST_TRANSLATIONS = 30
"""Of one source side. It is above the usual table limit, so that tuning still has a choice."""
_ROUGH_WEIGHTS = np.array([0.5, 0.15, 0.5, 0.2], np.float32)
"""What tuning tends to give the translation features, if agreement has 1."""
_ORIENTATION_STEPS = 16  # in a nat


def useful_rules(extraction: Extraction, text: Ragged) -> Flags:
    """Which rules to keep. `text` is the corpus's source side."""
    stats, examples = extraction.stats, extraction.examples
    agreement = extraction.agreement
    scores = np.einsum("rf,f->r", extraction.features, _ROUGH_WEIGHTS) + agreement
    ranks = ranks_by_source(stats.sources, scores)
    starts, lengths = extraction.source_starts(examples), extraction.lengths[stats.examples, 0]
    is_repeated = _are_repeated(extraction)
    is_trusted = (ranks == 0) | (agreement == agreement.max(initial=0))
    is_phrase = examples["first"] == NO_HOLE
    is_likely = is_trusted & _may_recur(text, starts, lengths)
    is_useful = is_repeated | is_phrase & (is_likely | (lengths == 1))
    return np.asarray(is_useful & (ranks < MOST_TRANSLATIONS))


def quantised(reordering: Floats) -> Floats:
    """Orientation log-probabilities, so coarse that many rules share a row."""
    return np.asarray(np.round(reordering * _ORIENTATION_STEPS) / _ORIENTATION_STEPS, np.float32)


def ranks_by_source(sources: Ints, scores: NDArray[Any]) -> Longs:
    """How many rules with the same source side come before each."""
    order, ranks = np.lexsort((-scores, sources)), np.empty(len(sources), np.int64)
    ranks[order] = np.arange(len(order)) - offsets_of(np.bincount(sources))[sources[order]]
    return ranks


def _are_repeated(extraction: Extraction) -> Flags:
    """Whether two sentence pairs have each rule. One often has a rule with gaps many times."""
    pairs, stats = extraction.pairs_of(extraction.sites), extraction.stats
    elsewhere = stats.rule_of[pairs != pairs[stats.examples][stats.rule_of]]
    return np.bincount(elsewhere, minlength=len(stats.counts)) > 0


def _may_recur(text: Ragged, starts: Longs, lengths: Ints) -> Flags:
    """Whether each phrase is short, or the text repeats all of it but either end word.

    That is, whether an n-gram model would expect it had it not been seen.
    """
    reach = np.append(_longest_repeats(text, int(lengths.max(initial=0)) - 1), 0)
    return np.asarray(
        (lengths <= 2) | (np.minimum(reach[starts], reach[starts + 1]) >= lengths - 1)
    )


def _longest_repeats(text: Ragged, limit: int) -> Longs:
    """For each position, the length of the longest phrase from there that occurs elsewhere too."""
    reach, places = np.zeros(len(text.values), np.int64), np.arange(len(text.values))
    ends, phrases = text.offsets[1:].repeat(text.lengths), np.zeros(len(places), np.int32)
    for length in range(limit):
        fits = places + length < ends[places]
        places = places[fits]
        phrases = numbered(phrases[fits].astype(np.int64) << 32 | text.values[places + length])
        is_repeated = np.bincount(phrases)[phrases] > 1
        places, phrases = places[is_repeated], phrases[is_repeated]
        reach[places] += 1
    return reach
