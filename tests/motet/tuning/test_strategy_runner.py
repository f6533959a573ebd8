import asyncio

import pytest

from motet.tuning.strategy_runner import StrategyRunner
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import ServiceError
from motet_shared.strategy import Decoding, Step, Strategy
from tests.cards import model_card

STEPS = (
    Step("combiner", "pool", ("a", "b"), "pooled"),
    Step("rescorer", "rerank", ("pooled",), "reranked"),
    Step("rescorer", "rerank", ("a",), "a-rescored"),
    Step("combiner", "vote", ("reranked", "a-rescored"), "vote"),
)
VOTE = Strategy((Decoding("a"), Decoding("b")), STEPS)
ORDER = ["a", "b", "pooled", "reranked", "a-rescored", "vote"]


def runner(calls, error=None):
    def compute(stage, options, items):
        calls.append(options.output)
        if error and options.output == "pooled":
            raise error
        return [NBest.of([[options.output]])], stage.service

    return StrategyRunner(model_card(("a", "b")), [Sentence(("x",))], compute)


def test_steps_run_in_order_and_again_only_if_an_input_changes():
    shared = runner(calls := [])
    results = shared.run(VOTE)
    assert calls == list(results) == ORDER
    assert results["vote"][1] == "combiner"
    calls.clear()
    shared.run(Strategy((Decoding("a"), Decoding("b", nbest=2)), STEPS))
    assert calls == ["b", "pooled", "reranked", "vote"]


def test_it_works_inside_a_running_loop():
    async def as_in_a_notebook():
        return runner([]).run(VOTE)

    assert list(asyncio.run(as_in_a_notebook())) == ORDER


@pytest.mark.parametrize("error", [ServiceError("down"), ValueError(), KeyboardInterrupt()])
def test_an_error_is_raised_and_no_later_step_runs(error):
    with pytest.raises(type(error)) as raised:
        runner(calls := [], error).run(VOTE)
    assert raised.value is error
    assert calls == ["a", "b", "pooled"]
