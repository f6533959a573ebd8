"""Feedback on a translation, which is on disk before it is acknowledged."""

import asyncio
import time

import msgspec

from motet_gateway.experiments.corrections import Correction, corrections_table
from motet_gateway.experiments.records import UNASSIGNED, Item, Score, time_of
from motet_gateway.experiments.schema import Assignment, Feedback, Receipt
from motet_gateway.experiments.traffic import SYNC_SECONDS, Experiments
from motet_gateway.experiments.trial import Trial
from motet_gateway.refusals import RefusalError
from motet_gateway.store import Change, Delete, Put

# How late another gateway's journal can be, with room for the rounding in ids and for its clock.
_LATE_SECONDS = 4


async def take_feedback(experiments: Experiments, feedback: Feedback) -> Receipt:
    trial, item = await _await_item(experiments, feedback.id)
    correction = feedback.correction
    value = feedback.rating or 0.0
    if correction is not None:
        value = await asyncio.to_thread(_chrf, item.translation, correction)

    # Both go by the id, so a repeat replaces the earlier feedback.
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
    return Receipt(value, Assignment(trial.experiment.name, item.arm) if trial else None)


async def _await_item(experiments: Experiments, item_id: str) -> tuple[Trial | None, Item]:
    """Feedback can outrun the journal that holds its translation, here or in another gateway."""
    served = time_of(item_id)
    found = await _find_item(experiments, item_id)
    if not found:
        await experiments.sync()  # which fails while the store is down, as it should: no false 404
    while not (found := found or await _find_item(experiments, item_id)):
        if abs(time.time() - served) > _LATE_SECONDS:
            raise RefusalError(
                404,
                "the id is unknown or expired: only a translation in a running experiment takes "
                "feedback, unless the server keeps corrections",
            )
        await asyncio.sleep(SYNC_SECONDS / 4)
    return found


async def _find_item(experiments: Experiments, item_id: str) -> tuple[Trial | None, Item] | None:
    served = time_of(item_id)
    for trial in (*experiments.trials.values(), None):
        shelf = trial.tables.items if trial else UNASSIGNED
        if time.time() - served <= shelf.seconds + 1 and (
            value := await experiments.store.get(shelf.table(served), item_id)
        ):
            return trial, msgspec.msgpack.decode(value, type=Item)
    return None


def _chrf(translation: str, correction: str) -> float:
    from sacrebleu.metrics import CHRF

    return float(CHRF().sentence_score(translation, [correction]).score) / 100
