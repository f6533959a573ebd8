import asyncio

import pytest

from motet_gateway.translation.pipeline import Pipeline
from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_shared.errors import UnavailableError
from motet_shared.stages import provider
from motet_shared.strategy import Decoding, Strategy


class Outage(LocalTransport):
    """The real services, less those that are `away`."""

    away = ()

    async def call(self, stage, model, options, items):
        if provider(stage.service, getattr(options, "system", None)) in self.away:
            raise UnavailableError("away")
        return await super().call(stage, model, options, items)


def translate(models, strategy, away):
    bundle = Bundle.open(models / "zh-en")
    transport = Outage([bundle])
    transport.away = away
    plan = bundle.card.strategies.get(strategy) or Strategy((Decoding(strategy),))
    return asyncio.run(Pipeline(transport).translate(bundle.card, plan, ["谢谢。"]))


@pytest.mark.parametrize(
    ("strategy", "away"),
    [
        ("pool", ["decoder:phrase"]),
        ("pool", ["combiner"]),
        ("pool", ["combiner", "decoder:btg-bound"]),
        ("phrase", ["decoder:phrase"]),
    ],
)
def test_it_answers_from_what_is_left(models, strategy, away):
    [finished], degraded, *_ = translate(models, strategy, away)
    assert (finished.text, degraded) == ("Thank you.", away)


@pytest.mark.parametrize("away", [["normalizer"], ["decoder:phrase", "decoder:btg-bound"]])
def test_with_nothing_left_it_says_so(models, away):
    with pytest.raises(UnavailableError):
        translate(models, "best", away)
