"""Refuses to tune on sentences that `fold-dev` trained on, which the model translates too well."""

import hashlib
from collections.abc import Iterable, Sequence

from motet.corpus import Example
from motet.training.selection import duplicate_key
from motet_models.bundle import Bundle, Draft
from motet_shared.errors import InputError

_TRAINED_DEV = "folded-dev"
_TOLERATED_SHARE = 0.2
"""Some overlap is harmless: stock phrases such as "Thank you" are in any dev set."""


def record_trained_dev(draft: Draft, dev: Sequence[Example], base: Bundle | None) -> None:
    draft.save(_TRAINED_DEV, sorted({*map(_digest, dev), *(_digests(base) if base else ())}))


def were_trained_dev(model: Bundle, examples: Iterable[Example]) -> list[bool]:
    folded = _digests(model)
    return [bool(folded) and _digest(example) in folded for example in examples]


def refuse_trained_dev(model: Bundle, dev: Sequence[Example]) -> None:
    count = sum(were_trained_dev(model, dev))
    if count > _TOLERATED_SHARE * len(dev):
        raise InputError(
            f"{count:,} of the {len(dev):,} sentences to tune on were folded into this model's "
            "training data: tune on other sentences, or train again with --set fold-dev=false"
        )


def _digests(model: Bundle) -> set[str]:
    return model.load(_TRAINED_DEV, set[str]) if _TRAINED_DEV in model else set()


def _digest(example: Example) -> str:
    return hashlib.sha256(duplicate_key(example.source).encode()).hexdigest()[:16]
