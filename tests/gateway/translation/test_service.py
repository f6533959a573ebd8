import asyncio

from motet_gateway.translation.options import TranslationOptions
from motet_gateway.translation.pipeline import Pipeline
from motet_gateway.translation.service import TranslationService
from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_shared.errors import InputError
from motet_shared.stages import PREPARE
from tests.corpus import dialogue_pairs

FAST = {"strategy": "fast"}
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


def answers(models, requests, together=True):
    """Each request's texts and alternatives, or its error, and the size of each batch."""
    transport = Watched([Bundle.open(models / "zh-en")])
    service = TranslationService(Pipeline(transport))

    async def answer(text, options):
        try:
            result = await service.translate([text], TranslationOptions("zh", "en", **options))
        except InputError as error:
            return error
        return [(each.text, each.alternatives) for each in result.translations]

    async def run():
        calls = [answer(*request) for request in requests]
        return await asyncio.gather(*calls) if together else [await call for call in calls]

    return asyncio.run(run()), transport.batches


def test_requests_merge_only_with_their_like_and_keep_their_own_answers(models):
    kinds = [FAST, {}, FAST | {"alternatives": 2}, FAST | {"glossary": {"我": "Zed"}}]
    requests = [(text, options) for text in TEXTS for options in kinds]
    merged, batches = answers(models, requests)
    assert merged == answers(models, requests, together=False)[0]
    assert batches == [len(TEXTS)] * len(kinds)


def test_a_long_text_goes_alone(models):
    requests = [(text, FAST) for text in ("谢谢。", "谢谢。" * 100, "你好。")]
    assert sorted(answers(models, requests)[1]) == [1, 2]


def test_a_bad_text_fails_only_its_own_request(models):
    (good, bad), _ = answers(models, [("谢谢。", FAST), ("bad", FAST)])
    assert good == [("Thank you.", ())]
    assert isinstance(bad, InputError)
