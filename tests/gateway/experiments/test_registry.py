import asyncio
from contextlib import aclosing

import pytest

from motet_gateway.errors import HttpError
from motet_gateway.experiments.registry import ExperimentRegistry
from motet_gateway.experiments.schema import Arm, Plan
from motet_gateway.store import open_store
from motet_gateway.translation.routing import default_strategy
from tests.cards import model_card

pytestmark = pytest.mark.anyio

ARMS = {"a": Arm("phrase"), "b": Arm("hiero")}


@pytest.fixture
async def registry(tmp_path):
    async with aclosing(open_store(str(tmp_path / "store"))) as store:
        yield ExperimentRegistry(store)


async def default(registry, pair="zh-en", systems=("phrase", "hiero")):
    return default_strategy((await registry.read()).values(), model_card(systems, pair=pair))


async def test_of_rival_starts_one_wins(registry):
    starts = [registry.start(f"trial{number}", Plan(ARMS)) for number in range(5)]
    outcomes = await asyncio.gather(*starts, return_exceptions=True)
    assert sum(isinstance(each, HttpError) for each in outcomes) == 4
    assert len(await registry.read()) == 1


async def test_experiments_clash_where_their_pairs_meet(registry):
    await registry.start("one", Plan(ARMS, "zh-en"))
    await registry.start("two", Plan(ARMS, "en-zh"))
    for pair in ("zh-en", None):
        with pytest.raises(HttpError, match="one is running on zh-en"):
            await registry.start("three", Plan(ARMS, pair))


async def test_only_the_share_of_a_running_experiment_can_change(registry):
    first = await registry.start("trial", Plan(ARMS, traffic=0.1))
    wider = await registry.start("trial", Plan(dict(reversed(ARMS.items())), traffic=0.5))
    assert (wider.salt, list(wider.plan.arms), wider.plan.traffic) == (first.salt, ["a", "b"], 0.5)
    with pytest.raises(HttpError, match="only its traffic share"):
        await registry.start("trial", Plan(ARMS | {"a": Arm("phrase", weight=2)}))


async def test_a_name_used_again_keeps_the_earlier_results(registry):
    first = await registry.start("trial", Plan(ARMS))
    await registry.promote("trial", "b")
    second = await registry.start("trial", Plan(ARMS))
    assert (await registry.find("trial.1")).salt == first.salt != second.salt
    assert await default(registry) == "hiero"


async def test_undo_brings_back_the_earlier_default(registry):
    await registry.start("wide", Plan(ARMS))
    await registry.stop("wide")
    await registry.start("narrow", Plan(ARMS, "zh-en"))
    await registry.promote("narrow", "a")
    assert (await default(registry), await default(registry, "en-zh")) == ("phrase", "best")
    await registry.promote("wide", "b")
    assert (await default(registry), await default(registry, "en-zh")) == ("hiero", "hiero")
    assert await default(registry, systems=("phrase",)) == "phrase"
    with pytest.raises(HttpError, match="undo that first"):
        await registry.forget("wide")
    await registry.undo("wide")
    assert await default(registry) == "phrase"
    with pytest.raises(HttpError, match="nothing to undo"):
        await registry.undo("wide")
