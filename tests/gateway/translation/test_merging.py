import asyncio

from motet_gateway.translation.merging import MergingPipeline
from motet_gateway.translation.pipeline import Pipeline
from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_shared.documents import FinishOptions, PrepareOptions
from motet_shared.errors import InputError
from motet_shared.stages import PREPARE
from tests.corpus import dialogue_pairs

TEXTS = [chinese for chinese, _ in dialogue_pairs(12, seed=5)]


class Watched(LocalTransport):
    def __init__(self, bundles):
        super().__init__(bundles)
        self.batches = []

    async def call(self, stage, model, options, items):
        if stage is PREPARE:
            self.batches.append(len(items))
            if "bad" in items:
                raise InputError("bad")
        return await super().call(stage, model, options, items)


def answers(kind, models, requests):
    bundle = Bundle.open(models / "zh-en")
    transport = Watched([bundle])
    pipeline = kind(transport)

    async def all_at_once():
        calls = (
            pipeline.translate(bundle.card, bundle.card.strategies[name], [text], *options)
            for name, text, *options in requests
        )
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(all_at_once()), transport.batches


def test_requests_merge_only_with_their_like_and_keep_their_own_answers(models):
    glossary = PrepareOptions(glossary=(("我", "Zed"),))
    kinds = [("fast",), ("best",), ("fast", FinishOptions(2)), ("fast", FinishOptions(), glossary)]
    requests = [(name, text, *options) for text in TEXTS for name, *options in kinds]
    merged, batches = answers(MergingPipeline, models, requests)
    assert merged == answers(Pipeline, models, requests)[0]
    assert batches == [len(TEXTS)] * len(kinds)


def test_a_long_text_goes_alone(models):
    requests = [("fast", text) for text in ("谢谢。", "谢谢。" * 100, "你好。")]
    assert sorted(answers(MergingPipeline, models, requests)[1]) == [1, 2]


def test_a_bad_text_fails_only_its_own_request(models):
    (good, bad), _ = answers(MergingPipeline, models, [("fast", "谢谢。"), ("fast", "bad")])
    assert good.texts[0].text == "Thank you."
    assert isinstance(bad, InputError)
