"""Folding dev in: learning from the pairs that were tuned on, without doing all the work again."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from motet.corpus import Example
from motet.training.bitext import Bitext
from motet_models.arrays.ragged import stacked
from motet_models.arrays.types import frozen
from motet_models.syntax.treebank import Treebank
from motet_models.syntax.trees import Trees

Corpora = Sequence[Sequence[Example]]


def left_out(corpora: Corpora, training: Corpora) -> Corpora:
    """The examples of each corpus that were held out of it."""
    kept = {example.source for corpus in training for example in corpus}
    return [[each for each in corpus if each.source not in kept] for corpus in corpora]


def folded(held: Bitext, bitext: Bitext) -> Bitext:
    """The held-out pairs go first, since gold links and dictionary entries are the last rows."""
    return Bitext(
        stacked([held.source, bitext.source]),
        stacked([held.target, bitext.target]),
        held.sentences + bitext.sentences,
        bitext.gold_links,
    )


class FoldedTreebank(Treebank):
    """The trees of the held-out pairs, and then those that were parsed before tuning."""

    def __init__(self, held: Treebank, rest: Treebank) -> None:
        self._held, self._rest = held, rest

    @cached_property
    def trees(self) -> Trees:
        held, rest = self._held.trees, self._rest.trees
        shift = len(held.heads)
        moved = rest._replace(
            heads=rest.heads + shift, firsts=rest.firsts + shift, ends=rest.ends + shift
        )
        return frozen(Trees(*map(np.concatenate, zip(held, moved, strict=True))))
