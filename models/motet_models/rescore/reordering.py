"""Lexicalised reordering rules: in what order the translations of a few source words appear.

A rule's pattern is two or three neighbouring source words. Its outcome says of each word whether
it is translated before the last one, after it, next to it or apart, or not at all.
"""

from typing import NamedTuple

import numpy as np

from motet_models.align.lexicon import Lexicon, build_lexicon
from motet_models.arrays.bits import extend_hash, float_of, pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import span_of
from motet_models.arrays.table import MISSING, lookup
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.rescore.linked import LinkedText
from motet_shared.nbest import UNLINKED

_NEAR = 2
"""Translations farther apart than this are only before or after."""
_RELATIONS = 2 * (_NEAR + 1) + 1
_OUTCOMES = _RELATIONS + _RELATIONS**2
_ANY_OTHER = _OUTCOMES
_PRIOR = 5.0
"""The strength of the prior on a pattern's outcomes, in observations."""


class ReorderingRules(NamedTuple):
    rules: Lexicon
    """log p(outcome | pattern) less the outcome's log prior. Unseen outcomes share one entry."""
    log_priors: Doubles


def extract_rules(backward: LinkedText) -> ReorderingRules:
    patterns, outcomes = (columns.ravel() for columns in _match(backward))
    patterns, outcomes = patterns[outcomes != MISSING], outcomes[outcomes != MISSING]
    priors = np.bincount(outcomes, minlength=_OUTCOMES) + 1.0
    for of_length in np.split(priors, [_RELATIONS]):
        of_length /= of_length.sum()

    keys, counts = np.unique(patterns.astype(np.int64) * _OUTCOMES + outcomes, return_counts=True)
    patterns, outcomes = np.divmod(keys, _OUTCOMES)
    distinct, owners = np.unique(patterns, return_inverse=True)
    totals = np.bincount(owners, counts)
    seen = (counts / priors[outcomes] + _PRIOR) / (totals[owners] + _PRIOR)
    kept = np.concatenate((totals[owners], totals)) > 1
    rules = build_lexicon(
        np.concatenate((patterns, distinct))[kept].astype(np.int32),
        np.concatenate((outcomes, np.full(len(distinct), _ANY_OTHER)))[kept].astype(np.int32),
        np.log(np.concatenate((seen, _PRIOR / (totals + _PRIOR))))[kept].astype(np.float32),
    )
    return frozen(ReorderingRules(rules, np.log(priors)))


def reordering_logprobs(model: ReorderingRules, backward: LinkedText) -> Doubles:
    """The sum of log p(outcome | pattern) over the patterns of the source."""
    return _sum_rules(model, backward, *_match(backward))


@kernel
def _match(backward: LinkedText) -> tuple[Ints, Ints]:
    """The patterns of two and three words that end at each source word, and their outcomes."""
    words, links = backward.words.values, backward.links
    patterns, outcomes = np.empty((len(words), 2), np.int32), np.empty((len(words), 2), np.int32)
    for row in range(len(backward.owners)):
        start, end = span_of(backward.words, row)
        for last in range(start, end):
            digest, outcome = extend_hash(0, words[last]), 0
            for extra in range(2):
                first = last - 1 - extra
                if first >= start:
                    digest = extend_hash(digest, words[first])
                    outcome = (outcome + extra) * _RELATIONS + _relation(links[first], links[last])
                patterns[last, extra] = digest & 0x7FFF_FFFF
                outcomes[last, extra] = outcome if first >= start else MISSING
    return patterns, outcomes


@inline
def _relation(link: int, later: int) -> int:
    """The clipped distance between two links. Distance 0 means that one is missing."""
    distance = 0 if link == UNLINKED or later == UNLINKED else later - link
    return max(-_NEAR - 1, min(distance, _NEAR + 1)) + _NEAR + 1


@kernel
def _sum_rules(
    model: ReorderingRules, backward: LinkedText, patterns: Ints, outcomes: Ints
) -> Doubles:
    table, scores = model.rules.probabilities, np.zeros(len(backward.owners))
    for row in range(len(scores)):
        start, end = span_of(backward.words, row)
        for last in range(start, end):
            for extra in range(min(2, last - start)):
                pattern, outcome = patterns[last, extra], outcomes[last, extra]
                bits = lookup(table, pack(pattern, outcome))
                if bits == MISSING:
                    bits = lookup(table, pack(pattern, _ANY_OTHER))
                gain = 0 if bits == MISSING else float_of(bits)
                scores[row] += model.log_priors[outcome] + gain
    return scores
