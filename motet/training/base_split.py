"""Joins new pairs to those of a base, and picks which of either to tune on."""

import random
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from motet.corpus import Example
from motet.training.base import BaseModel
from motet.training.folding import Corpora, left_out
from motet.training.selection import duplicate_key
from motet.training_data.stored import StoredPair, sample

_HELD_OUT_ONE_IN = 2
_NEW_SHARE_OF_DEV = 0.6
"""The rest of dev is the base's, so that tuning and the check see what the model would lose."""
_LONGEST_RUN = 20
"""Pairs are held out in runs, since a lone turn of a dialogue shares words with its neighbours."""


class Split(NamedTuple):
    corpora: Corpora
    held: Corpora
    """For each corpus, the pairs that join it after tuning."""
    dev: Sequence[Example]


def joined(base: BaseModel, corpora: Corpora) -> Corpora:
    """The new corpora, and then the base's."""
    training, held = _not_replaced(base, corpora)
    return [*corpora, *([*one, *other] for one, other in zip(training, held, strict=True))]


def split_with_base(base: BaseModel, corpora: Corpora, limit: int, seed: int, fold: bool) -> Split:
    """Tunes on some of the new pairs, and on the base's dev set. `fold` is about the former."""
    known = {duplicate_key(each.source) for each in base.pairs.everything}
    unknown = [each for each in chain(*corpora) if duplicate_key(each.source) not in known]
    dev = _runs(unknown, int(_NEW_SHARE_OF_DEV * limit), seed)
    new_keys = {duplicate_key(each.source) for each in chain(*corpora)}
    candidates = (each for each in base.dev if duplicate_key(each.source) not in new_keys)
    dev += sample(candidates, limit - len(dev))
    keys = {duplicate_key(each.source) for each in dev}

    def outside_dev(corpus: Sequence[Example]) -> list[Example]:
        return [each for each in corpus if duplicate_key(each.source) not in keys]

    new, (training, held) = [*map(outside_dev, corpora)], _not_replaced(base, corpora)
    returned = [*map(outside_dev, held)]
    return Split(
        [*new, *([*one, *other] for one, other in zip(training, returned, strict=True))],
        [*(left_out(corpora, new) if fold else [[] for _ in new]), *left_out(held, returned)],
        dev,
    )


def _not_replaced(base: BaseModel, corpora: Corpora) -> tuple[Corpora, Corpora]:
    """The base's corpora and their held pairs, less the sentences that the new pairs translate."""
    replaced = {_wording(each.source) for each in chain(*corpora)}

    def kept(groups: Sequence[Sequence[StoredPair]]) -> Corpora:
        return [
            [each.example for each in group if _wording(each.source) not in replaced]
            for group in groups
        ]

    return kept(base.pairs.corpora), kept(base.pairs.held)


def _wording(sentence: str) -> str:
    return "".join(sentence.casefold().split())


def _runs(examples: Sequence[Example], limit: int, seed: int) -> list[Example]:
    distinct = [*{duplicate_key(each.source): each for each in examples}.values()]
    count = min(len(distinct) // _HELD_OUT_ONE_IN, limit)
    length = min(1 + count // 10, _LONGEST_RUN)
    runs = [distinct[start : start + length] for start in range(0, len(distinct), length)]
    return [*chain(*random.Random(seed).sample(runs, len(runs)))][:count]
