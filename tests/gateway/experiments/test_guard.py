from contextlib import aclosing

import pytest

from benchmarks.guard import Scenario, simulate
from motet_gateway.experiments.schema import Arm, Plan
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.store import open_store
from motet_gateway.translation.pipeline import PipelineOutput
from motet_shared.catalog import ModelCatalog
from motet_shared.documents import FinishedText
from tests.cards import model_card

CARD = model_card(("x", "y"))


@pytest.mark.parametrize("share", [0.5, 0.05])
def test_equal_arms_are_kept_and_a_much_worse_one_is_dropped(share):
    equal, worse = (Scenario((0.05, rate), share, heavy=True, users=3000) for rate in (0.05, 0.5))
    assert not any(simulate(equal, seed) for seed in range(20))
    assert {simulate(worse, seed).arm for seed in range(20)} == {"b"}


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("users", "guard", "dropped"),
    [
        ([None] * 100, True, ["b"]),
        ([*map(str, range(100))], True, ["b"]),
        ([*map(str, range(100))], False, []),
        (["one", "two", "three", "four", "five", "six"] * 50, True, []),
    ],
)
async def test_gateways_pool_their_warnings_and_count_a_user_once(tmp_path, users, guard, dropped):
    async with aclosing(open_store(str(tmp_path / "store"))) as store:
        gateways = [Experiments(store) for _ in range(5)]
        plan = Plan({"a": Arm("x"), "b": Arm("y")}, guard=guard)
        await gateways[0].registry.start("trial", plan)
        for gateway in gateways:
            await gateway.sync()
        for number, user in enumerate(users):
            gateway = gateways[number % len(gateways)]
            enrolment = gateway.assign(CARD, user, ModelCatalog([CARD]))
            warnings = [("a warning",) * (enrolment.unit.arm == "b")]
            answer = PipelineOutput([FinishedText("")], [], warnings)
            gateway.record(enrolment, CARD.pair, ["text"], answer, None)
        for gateway in gateways:
            await gateway.sync()
        assert list((await gateways[0].registry.find("trial")).dropped) == dropped
