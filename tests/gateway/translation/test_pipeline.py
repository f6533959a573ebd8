import asyncio

import pytest

from motet_gateway.translation.pipeline import Pipeline
from motet_gateway.translation.run import Run
from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_shared.errors import UnavailableError
from motet_shared.sentence import Sentence
from motet_shared.serving.wire import encode
from motet_shared.stages import provider
from motet_shared.strategy import Decoding, Step, Strategy
from tests.corpus import dialogue_pairs


class Outage(LocalTransport):
    """The real services, less those that are `away`."""

    away = called = ()

    async def call(self, stage, model, options, items):
        self.called += (stage.name,)
        if provider(stage.service, getattr(options, "system", None)) in self.away:
            raise UnavailableError("away")
        return await super().call(stage, model, options, items)


def translate(models, strategy, away, texts=("谢谢。",)):
    bundle = Bundle.open(models / "zh-en")
    transport = Outage([bundle])
    transport.away = away
    plan = bundle.card.strategies.get(strategy) or Strategy((Decoding(strategy),))
    return asyncio.run(Pipeline(transport).translate(bundle.card, plan, texts))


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


@pytest.mark.parametrize("away", [[], ["decoder:phrase"]])
def test_rescorings_side_by_side_share_a_call_and_give_what_they_would_alone(models, away):
    bundle, systems = Bundle.open(models / "zh-en"), ("phrase", "btg-bound")
    steps = [
        Step("rescorer", "rerank", (name,), f"{name}-2", 4, weights={"length-ratio": weight})
        for name, weight in zip(systems, (1, -1), strict=True)
    ]
    steps.append(Step("rescorer", "rerank", ("btg-bound-2",), "last", 2))
    decodings = tuple(Decoding(name, 6) for name in systems)

    async def lists_and_calls(sizes):
        transport = Outage([bundle])
        transport.away = away
        run = Run(transport, bundle.card, [Sentence(("我", "要", "茶")), Sentence(("谢谢", "。"))])
        for size in sizes:
            await run.follow(Strategy(decodings, tuple(steps[:size])))
        return encode(dict(sorted(run.lists.items()))), transport.called

    together, calls = asyncio.run(lists_and_calls([3]))
    assert calls == ("decode", "decode", "rescore_all", "rescore")
    assert together == asyncio.run(lists_and_calls([1, 2, 3]))[0]


def test_many_texts_give_the_same_in_groups_as_together(models, monkeypatch):
    texts = [source for source, _ in dialogue_pairs(11)] + ["", "我不要龘。"]
    together = translate(models, "pool", ["combiner"], texts)
    monkeypatch.setattr("motet_gateway.translation.pipeline._GROUP_TEXTS", 3)
    assert translate(models, "pool", ["combiner"], texts) == together
    with pytest.raises(UnavailableError):
        translate(models, "best", ["normalizer"], texts)
