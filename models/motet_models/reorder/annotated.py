"""Features from the source's tree for the order model."""

from collections.abc import Sequence

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, Longs
from motet_models.classify.features import paired
from motet_models.reorder.boundary import SpanFeatures, boundary_words
from motet_models.syntax.trees import Trees, describe_spans


def annotated_spans(text: Ragged, trees: Trees) -> SpanFeatures:
    """A span's boundary words, head word, head tag and syntactic category (Xiong et al. 2008)."""

    def describe(starts: Longs, ends: Longs) -> Sequence[Ints]:
        syntax = describe_spans(trees, starts, ends)
        annotations = text.values[syntax.heads], trees.tags[syntax.heads], syntax.categories
        return (*boundary_words(text)(starts, ends), *annotations)

    return describe


def attachments(text: Ragged, trees: Trees) -> SpanFeatures:
    """A span's head word and its attachment in the tree, for the `treelet` of older models."""

    def describe(starts: Longs, ends: Longs) -> Sequence[Ints]:
        syntax = describe_spans(trees, starts, ends)
        heads, governors = syntax.heads, trees.heads[syntax.heads]
        role = paired(syntax.categories, np.sign(governors - heads))
        return (
            text.values[heads],
            role,
            paired(role, text.values[heads]),
            paired(role, trees.tags[governors]),
            paired(role, text.values[governors]),
            paired(role, text.values[ends - 1]),
            paired(role, (ends - starts).astype(np.int32)),
        )

    return describe
