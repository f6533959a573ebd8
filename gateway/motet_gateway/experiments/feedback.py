"""Feedback on a translation, which is on disk before it is acknowledged."""

import asyncio
import time
from itertools import count
from typing import Self

import msgspec
from pydantic import BaseModel, Field, model_validator

from motet_gateway.errors import HttpError
from motet_gateway.experiments.corrections import Correction, corrections_table
from motet_gateway.experiments.records import UNASSIGNED, Score, ServedTranslation, time_of
from motet_gateway.experiments.schema import Assignment
from motet_gateway.experiments.traffic import SETTLE_SECONDS, Experiments
from motet_gateway.experiments.trial import Trial
from motet_gateway.store import Change, Delete, Put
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


async def record_feedback(experiments: Experiments, feedback: Feedback) -> Receipt:
    trial, item = await _find_item(experiments, feedback.id)
    correction = feedback.correction
    value = feedback.rating or 0.0
    if correction is not None:
        value = await asyncio.to_thread(_chrf, item.translation, correction)

    # Both are keyed by the id, so a repeat replaces the earlier feedback.
    changes: list[Change] = []
    if trial:
        score = Score(time.time(), item.arm, item.unit, value, correction is not None)
        changes.append(Put(trial.tables.scores, {feedback.id: msgspec.msgpack.encode(score)}))
    if item.source is not None:
        table = corrections_table(item.pair)
        if correction is None:
            changes.append(Delete(table, feedback.id))
        else:
            kept = msgspec.msgpack.encode(Correction(item.source, correction))
            changes.append(Put(table, {feedback.id: kept}))
    await experiments.commit(changes)
    assignment = Assignment(trial.experiment.name, item.arm) if trial else None
    return Receipt(score=value, experiment=assignment)


async def _find_item(
    experiments: Experiments, item_id: str
) -> tuple[Trial | None, ServedTranslation]:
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
        for trial, table in possible:
            if value := await experiments.store.get(table, item_id):
                return trial, msgspec.msgpack.decode(value, type=ServedTranslation)
        if not attempt:
            await experiments.sync()  # while the store is down this fails, so no 404 is false
        elif possible and time.time() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        else:
            break
    raise HttpError(
        404,
        "the id is unknown or expired: only a translation in a running experiment takes feedback, "
        "unless the server keeps corrections",
    )


def _chrf(translation: str, correction: str) -> float:
    from sacrebleu.metrics import CHRF

    return float(CHRF().sentence_score(translation, [correction]).score) / 100
