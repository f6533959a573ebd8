"""Whether a source span stays contiguous in translation, by MaxEnt (Xiong et al. 2009)."""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import consistent_blocks
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, Longs, frozen
from motet_models.classify.features import feature_keys, paired, summed_weights
from motet_models.classify.maxent import MaxEnt, train_maxent
from motet_models.syntax.trees import Trees, describe_spans

_MAX_EXAMPLES = 1_000_000
_ANY_LENGTH = 1000


def train_bracketing(corpus: AlignedCorpus, trees: Trees, window: int) -> MaxEnt:
    """Learns from a sample of the spans of two words or more, each bracketable or not."""
    text, random = corpus.source, np.random.default_rng(0)
    blocks = consistent_blocks(corpus, window, _ANY_LENGTH)
    is_bracketable = np.zeros((len(text.values), window + 1), np.bool_)
    firsts = text.offsets[blocks["sentence"]] + blocks["start"]
    is_bracketable[firsts, blocks["end"] - blocks["start"]] = True

    count = min(is_bracketable.size, 3 * _MAX_EXAMPLES)
    starts, widths = np.divmod(random.choice(is_bracketable.size, count, replace=False), window + 1)
    sentence_ends = text.offsets[1:].repeat(text.lengths)
    chosen = np.flatnonzero((widths > 1) & (starts + widths <= sentence_ends[starts]))
    starts, widths = starts[chosen[:_MAX_EXAMPLES]], widths[chosen[:_MAX_EXAMPLES]]
    keys = _features(text, trees, starts, starts + widths)
    return train_maxent(keys, is_bracketable[starts, widths], passes=3)


def bracketing_logprobs(
    model: MaxEnt, text: Ragged, trees: Trees, starts: Longs, ends: Longs
) -> Floats:
    odds = summed_weights(model, frozen(_features(text, trees, starts, ends))) + model.bias
    return np.where(ends - starts > 1, -np.logaddexp(0, -odds), 0).astype(np.float32)


def _features(text: Ragged, trees: Trees, starts: Longs, ends: Longs) -> Longs:
    """The rule that covers the span, the paths to its two edges, and how it meets constituents."""
    syntax = describe_spans(trees, starts, ends)
    # Sentences lie end to end, so tokens across a sentence's edge are blanked.
    is_edge = np.zeros(len(text.values) + 1, np.bool_)
    is_edge[text.offsets] = True
    before = np.where(is_edge[starts], 0, trees.tags[starts - 1])
    after = np.where(is_edge[ends], 0, trees.tags[ends % len(trees.tags)])
    templates = [
        syntax.categories,
        paired(syntax.categories, trees.tags[trees.heads[syntax.heads]]),
        paired(syntax.openings, trees.relations[starts]),
        paired(syntax.closings, trees.relations[ends - 1]),
        paired(syntax.shapes, (ends - starts).astype(np.int32)),
        paired(before, trees.tags[starts]),
        paired(trees.tags[ends - 1], after),
        text.values[starts],
        text.values[ends - 1],
    ]
    return feature_keys(templates)
