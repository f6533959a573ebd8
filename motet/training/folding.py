"""A model that has learnt its dev set translates it too well to be tuned on it again."""

import hashlib
from collections.abc import Sequence

from motet.corpus import Example
from motet.training.selection import wording
from motet_models.bundle import Bundle, Draft
from motet_shared.errors import InputError

_FOLDED = "folded-dev"
_TOLERATED_SHARE = 0.2
"""Stock turns such as "Thank you" are in any dev set."""


def record_folding(draft: Draft, dev: Sequence[Example]) -> None:
    draft.save(_FOLDED, sorted({_digest(example) for example in dev}))


def refuse_folded(model: Bundle, dev: Sequence[Example]) -> None:
    folded = model.load(_FOLDED, set[str]) if _FOLDED in model else set()
    count = sum(_digest(example) in folded for example in dev)
    if count > _TOLERATED_SHARE * len(dev):
        raise InputError(
            f"{count:,} of the {len(dev):,} sentences to tune on were folded into this model's "
            "training data: tune on other sentences, or train again without fold-dev"
        )


def _digest(example: Example) -> str:
    return hashlib.sha256(wording(example.source).encode()).hexdigest()[:16]
