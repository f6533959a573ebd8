"""Assigning and recording, around translations whose timing and failures the test decides."""

import asyncio
from contextlib import aclosing

import pytest

from motet_gateway.errors import HttpError
from motet_gateway.experiments.feedback import Feedback, record_feedback
from motet_gateway.experiments.records import Tables
from motet_gateway.experiments.report import read_report
from motet_gateway.experiments.schema import Arm, Plan
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import open_store
from motet_gateway.store.owners import KEYLESS
from motet_gateway.translation.pipeline import PipelineOutput
from motet_shared.catalog import ModelCatalog
from motet_shared.documents import FinishedText
from motet_shared.errors import InputError, UnavailableError
from tests.cards import model_card

pytestmark = pytest.mark.anyio

CARD = model_card(("x", "y"))
CATALOG = ModelCatalog([CARD])
SHADOWED = Plan({"a": Arm("x"), "s": Arm("y", shadow=True)})


@pytest.fixture
async def experiments(tmp_path):
    async with aclosing(open_store(str(tmp_path / "store"))) as store:
        experiments = Experiments(store)
        shadows = asyncio.create_task(experiments.shadows.work())
        yield experiments
        shadows.cancel()


async def start(experiments, plan):
    experiment = await experiments.registry.start("trial", plan)
    await experiments.sync()
    return experiment


async def arms(experiments):
    await experiments.sync()
    return (await read_report(experiments.store, await experiments.registry.find("trial"))).arms


async def shadows_done(experiments):
    done = asyncio.Event()

    async def finish():
        done.set()

    while not experiments.shadows.submit(finish):
        await asyncio.sleep(0.05)
    await done.wait()


async def by_name(arm, _card):
    return PipelineOutput([FinishedText(arm.strategy)], [])


async def serve(experiments, translate=by_name, text="text"):
    """Assigns, translates and records, as the translation service does. Returns the ids."""
    enrolment = experiments.assign(CARD, "user", CATALOG)
    with experiments.serving(enrolment):
        answer = await translate(enrolment.arm, CARD)
    return experiments.record(enrolment, CARD.pair, [text], answer, translate)


async def test_failures_count_against_the_arm_unless_they_are_the_clients(experiments):
    await start(experiments, SHADOWED)
    for error in (UnavailableError, InputError):

        async def fail(_arm, _card, error=error):
            raise error("no")

        with pytest.raises(error):
            await serve(experiments, fail)

    async def degrade(arm, _card):
        return PipelineOutput([FinishedText(arm.strategy)], ["combiner"])

    await serve(experiments, degrade)
    arm = (await arms(experiments))["a"]
    assert (arm.requests, arm.users, arm.error_rate, arm.degraded_rate) == (2, 1, 0.5, 0.5)


async def test_a_model_without_an_arms_strategy_takes_no_part(experiments):
    await start(experiments, SHADOWED)
    assert experiments.assign(CARD, "user", CATALOG).arm.strategy == "x"
    assert experiments.assign(model_card(["x"], version="2"), "user", CATALOG) is None


async def test_a_shadow_runs_after_the_answer_and_cannot_fail_it(experiments):
    await start(experiments, SHADOWED)
    calls = []

    async def failing_shadow(arm, card):
        calls.append(arm.strategy)
        assert arm.strategy == "x"
        return await by_name(arm, card)

    await serve(experiments, failing_shadow)
    assert calls == ["x"]
    await serve(experiments)
    await serve(experiments, lambda _arm, card: by_name(Arm("the same"), card))
    await shadows_done(experiments)
    shadow = (await arms(experiments))["s"]
    assert (shadow.requests, shadow.error_rate, shadow.disagreement_rate) == (3, 1 / 3, 0.5)
    assert shadow.latency_ms


async def test_shadows_wait_under_load_and_are_then_dropped(experiments):
    await start(experiments, SHADOWED)
    release = asyncio.Event()

    async def slow():
        with experiments.serving(None):
            await release.wait()

    load = asyncio.create_task(slow())
    await serve(experiments, text="long" * 1000)
    for _ in range(300):
        await serve(experiments)
    await asyncio.sleep(0.05)
    shadow = (await arms(experiments))["s"]
    assert (shadow.requests, shadow.dropped) == (0, 45)
    release.set()
    await load


async def test_text_expires(experiments):
    experiment = await start(experiments, Plan(SHADOWED.arms, feedback_hours=0.0001))
    [key] = await serve(experiments)
    feedback = Feedback(id=key, rating=1)
    memories = MemoryLibrary(experiments.store)
    assert (await record_feedback(experiments, memories, feedback, KEYLESS)).score == 1
    await asyncio.sleep(1.5)
    with pytest.raises(HttpError, match="expired"):
        await record_feedback(experiments, memories, feedback, KEYLESS)
    assert not await texts(experiments, experiment)


async def test_stopping_deletes_the_text_and_keeps_the_counts(experiments):
    experiment = await start(experiments, SHADOWED)
    await serve(experiments)
    await experiments.sync()
    assert await texts(experiments, experiment) == 2
    await serve(experiments)  # still in the write buffer
    await experiments.registry.stop("trial")
    assert (await arms(experiments))["a"].requests == 2
    assert not await texts(experiments, experiment)


async def texts(experiments, experiment):
    drops = Tables(experiment).drop_text(experiment.started + 2)
    return sum([await experiments.store.size(drop.table) for drop in drops])
