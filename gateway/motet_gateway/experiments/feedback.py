"""Feedback on a translation, which is on disk before it is acknowledged."""

import asyncio
import time
from itertools import count
from typing import NamedTuple, Self

import msgspec
from pydantic import BaseModel, Field, model_validator

from motet_gateway.errors import HttpError
from motet_gateway.experiments.corrections import corrections_table
from motet_gateway.experiments.records import (
    CORRECTABLE,
    UNASSIGNED,
    Correctable,
    Score,
    ServedTranslation,
    time_of,
)
from motet_gateway.experiments.review import ReviewItem
from motet_gateway.experiments.schema import Assignment
from motet_gateway.experiments.traffic import SETTLE_SECONDS, Experiments
from motet_gateway.experiments.trial import Trial
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import Change, Delete, Put
from motet_gateway.store.owners import Owner
from motet_gateway.store.quotas import Quotas
from motet_shared.errors import InputError

# How late another gateway's writes can be, allowing for clock skew and the rounding in ids.
_LATE_SECONDS = 4
_POLL_SECONDS = 0.05


class Feedback(BaseModel):
    """A rating or a correction of one translation."""

    id: str = Field(description="The translation's `id`.")
    rating: float | None = Field(None, ge=0, le=1)
    correction: str | None = Field(None, max_length=100_000)
    api_key: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.rating is None) == (self.correction is None):
            raise InputError("feedback is either a `rating` or a `correction`: send just one")
        if self.correction is not None and not self.correction.strip():
            raise InputError("the `correction` is empty: send the whole corrected translation")
        return self


class Receipt(BaseModel):
    """Confirms that the feedback is on disk."""

    score: float = Field(description="The rating, or the chrF from 0 to 1.")
    experiment: Assignment | None
    pair_id: str | None = Field(
        None,
        serialization_alias="memoryPair",
        exclude_if=lambda value: value is None,
        description="The id of the pair that a correction became, in the request's memory.",
    )


class _Found(NamedTuple):
    item: ServedTranslation
    trial: Trial | None = None
    correctable: Correctable | None = None


async def record_feedback(
    experiments: Experiments, memories: MemoryLibrary, feedback: Feedback, owner: Owner
) -> Receipt:
    item, trial, correctable = await _find_item(experiments, feedback.id, owner.id)
    correction = feedback.correction
    value = feedback.rating or 0.0
    if correction is not None:
        if correctable:
            owner.check_writable()
        if item.source is not None:
            await Quotas(experiments.store).allow_correction(owner.id, item.source, correction)
        value = await asyncio.to_thread(_chrf, item.translation, correction)

    pair_id = None
    if correctable and correction is not None:
        use, texts = correctable.use, (correctable.source, correction)
        pair_id = await memories.correct(use.memory, correctable.pair, *texts, use.is_markup)

    # All are keyed by the id, so a repeat replaces the earlier feedback.
    changes: list[Change] = []
    if trial:
        score = Score(time.time(), item.arm, item.unit, value, correction is not None)
        changes.append(Put(trial.tables.scores, {feedback.id: msgspec.msgpack.encode(score)}))
    if item.source is not None and correction is None:
        changes.append(Delete(corrections_table(item.pair), feedback.id))
        changes.append(experiments.review.delete("corrections", feedback.id))
    elif item.source is not None:
        kept = ReviewItem(
            feedback.id,
            time.time(),
            item.pair,
            item.source,
            item.translation,
            correction,
            is_markup=item.is_markup,
        )
        changes += experiments.correction_changes(kept)
    await experiments.commit(changes)
    assignment = Assignment(trial.experiment.name, item.arm) if trial else None
    return Receipt(score=value, experiment=assignment, pair_id=pair_id)


async def _find_item(experiments: Experiments, item_id: str, owner: str) -> _Found:
    """Looks a translation up by its id, and waits if it may still be in a write buffer."""
    served, now = time_of(item_id), time.time()
    deadline = max(served + _LATE_SECONDS, now + SETTLE_SECONDS)
    for attempt in count():
        candidates = [(trial, trial.tables.items) for trial in experiments.trials.values()]
        possible = [
            (trial, expiring.table(served))
            for trial, expiring in (*candidates, (None, UNASSIGNED))
            if -_LATE_SECONDS <= now - served <= expiring.seconds + 1
        ]
        # A translation's records are written together, so with this one any other is there too.
        own = await _correctable(experiments, item_id, owner)
        for trial, table in possible:
            if value := await experiments.store.get(table, item_id):
                own = own or await _correctable(experiments, item_id, owner)
                return _Found(msgspec.msgpack.decode(value, type=ServedTranslation), trial, own)
        if own:
            return _Found(ServedTranslation(own.pair, own.translation, None), None, own)
        if not attempt:
            await experiments.sync()  # while the store is down this fails, so no 404 is false
        elif possible and time.time() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        else:
            break
    raise HttpError(
        404,
        "the id is unknown or expired: only a translation in a running experiment, or one that "
        "named a memory of this key, takes feedback, unless the server keeps corrections",
    )


async def _correctable(experiments: Experiments, item_id: str, owner: str) -> Correctable | None:
    """Only the memory's owner can correct it."""
    value = await experiments.store.get(CORRECTABLE.table(time_of(item_id)), item_id)
    found = msgspec.msgpack.decode(value, type=Correctable) if value else None
    return found if found and found.use.memory.owner == owner else None


def _chrf(translation: str, correction: str) -> float:
    from sacrebleu.metrics import CHRF

    return float(CHRF().sentence_score(translation, [correction]).score) / 100
