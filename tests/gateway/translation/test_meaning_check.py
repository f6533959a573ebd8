"""The check in the pipeline, and its warnings through each interface."""

import asyncio
import tempfile
from pathlib import Path

from motet import Translator
from motet_gateway.translation.pipeline import Pipeline
from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_shared.nbest import NBest
from motet_shared.stages import DECODE
from tests.commands import run_motet, running_motet
from tests.fleets import metric
from tests.stores import durable_redis

UNKNOWN = "I like zorbing."


class Forgetful(LocalTransport):
    """Its decoder has the negation only at this rank of its list."""

    def __init__(self, bundle, rank):
        super().__init__([bundle])
        wrong = [["i", "like", "tea", *"." * dots] for dots in range(rank)]
        self.nbest = NBest.of([*wrong, ["i", "don", "'t", "like", "tea"]])
        self.searches = 0

    async def call(self, stage, model, options, items):
        if stage is not DECODE:
            return await super().call(stage, model, options, items)
        self.searches += 1
        return [self.nbest.head(options.nbest)] * len(items)


def translate(models, rank, strategy="phrase"):
    bundle = Bundle.open(models / "zh-en")
    transport, strategy = Forgetful(bundle, rank), bundle.card.strategies[strategy]
    output = asyncio.run(Pipeline(transport).translate(bundle.card, strategy, ["你不喜欢茶。"]))
    return output.texts[0].text, [each.kind for each in output.warnings[0]], transport.searches


def test_it_searches_again_only_as_far_as_it_has_to(models):
    assert translate(models, rank=0) == ("I don't like tea", [], 1)
    assert translate(models, rank=15) == ("I don't like tea", [], 2)
    assert translate(models, rank=50) == ("I don't like tea", [], 3)
    assert translate(models, rank=100) == ("I like tea", ["negation"], 3)


def test_fast_reads_further_down_its_list_but_never_widens_its_search(models):
    assert translate(models, rank=15, strategy="fast") == ("I don't like tea", [], 2)
    assert translate(models, rank=50, strategy="fast") == ("I like tea", ["negation"], 2)


def test_warnings_reach_the_reply_through_the_cache_and_show_in_metrics(models):
    request = {"q": UNKNOWN, "source": "en", "target": "zh"}
    with (
        tempfile.TemporaryDirectory() as folder,
        durable_redis(Path(folder)) as redis,
        running_motet("serve", "--models", models, "--cache-url", redis.url) as server,
    ):
        first = server.client.post("/translate", json=request).json()
        both = server.client.post("/translate", json=request | {"q": ["Hello.", UNKNOWN]}).json()
        assert metric(server.client, 'motet_cache_lookups_total{result="hit"}') == 1
        assert metric(server.client, 'motet_warnings_total{kind="untranslated",') == 2
    [warning] = first["warnings"]
    assert set(warning) == {"kind", "message", "source", "target"}
    assert (warning["kind"], warning["source"]) == ("untranslated", "zorbing")
    assert both["warnings"] == [[], [warning]]


def test_python_and_the_command_line_give_them_too(models):
    with Translator(models) as translator:
        clean, doubted = translator.translations(["Hello.", UNKNOWN], "en", "zh")
    assert (clean.warnings, doubted.warnings[0].source) == ((), "zorbing")
    options = ["--models", models, "--source", "en", "--target", "zh"]
    command = run_motet("translate", *options, given=f"{UNKNOWN}\n")
    assert command.stdout == f"{doubted.text}\n"
    assert doubted.warnings[0].message in command.stderr
