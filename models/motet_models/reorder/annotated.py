"""Linguistically annotated reordering (Xiong et al. 2008): more features for the order model."""

from collections.abc import Sequence

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, Longs
from motet_models.reorder.boundary import Describe, boundary_words
from motet_models.syntax.trees import Trees, describe_spans


def annotated_spans(text: Ragged, trees: Trees) -> Describe:
    """A span's boundary words, head word, head tag and syntactic category."""

    def describe(starts: Longs, ends: Longs) -> Sequence[Ints]:
        syntax = describe_spans(trees, starts, ends)
        annotations = text.values[syntax.heads], trees.tags[syntax.heads], syntax.categories
        return (*boundary_words(text)(starts, ends), *annotations)

    return describe
