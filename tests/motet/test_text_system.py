"""The systems in tests/plugins, trained, tuned, combined and served like the built-in ones."""

import asyncio
import os
from pathlib import Path

import pytest
from msgspec.structs import replace

from motet import Translator
from motet.corpus import Example
from motet.tuning import retune
from motet_gateway.translation.pipeline import Pipeline
from motet_models.bundle import Bundle
from motet_models.systems.registry import system_class
from motet_services.local import LocalTransport
from motet_shared.errors import InputError, UnavailableError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import SCORE, Candidates
from motet_shared.strategy import Decoding, Step, Strategy
from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs

PLUGINS = Path(__file__).parents[1] / "plugins"
TEXT, OWN_WORDING = "我们想去伦敦。", "We want to go to LONDON."
SCORED = """
[scored]
systems = [{name = "phrase", nbest = 5}]
steps = [{method = "templates", inputs = ["phrase"], weights = {margin = 0.01, shared-words = 1}}]
"""


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Installs the plug-ins, here and in child processes, and gives the outside system's log."""
    log = tmp_path_factory.mktemp("outside") / "log"
    log.touch()
    paths = [PLUGINS, PLUGINS.parents[1], *filter(None, [os.environ.get("PYTHONPATH")])]
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(PLUGINS)
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, paths)))
        patch.setenv("OUTSIDE_LOG", str(log))
        yield log


@pytest.fixture(scope="module")
def mixed(log, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    corpus = folder / "corpus.tsv"
    corpus.write_text("".join(f"{zh}\t{en}\n" for zh, en in dialogue_pairs(1000)), "utf-8")
    options = ["--preset", "quick", "--decoders", "phrase,templates,outside"]
    training = run_motet("train", "--pair", "zh-en", "--corpus", corpus, "--out", folder, *options)
    assert training.returncode == 0, training.stderr
    (folder / "scored.toml").write_text(SCORED)
    dev = [Example(zh, (en,)) for zh, en in dialogue_pairs(10)]
    retune(folder, "zh-en", dev, strategies=folder / "scored.toml")
    assert log.read_text("utf-8") == ""
    return folder


def test_tuning_corrects_its_preference_for_short_output(mixed):
    assert (
        system_class("templates").weights(Bundle.open(mixed / "zh-en"), "templates")["length"] > 0
    )
    with Translator(mixed) as translator:
        assert translator.translate(TEXT, "zh", "en", "templates") == OWN_WORDING


def test_it_is_combined_and_keeps_its_casing(mixed):
    with Translator(mixed) as translator:
        [pooled] = translator.translations(TEXT, "zh", "en", "pool", explain=True)
    assert pooled.text == OWN_WORDING
    assert pooled.explanation.candidates["phrase"] == "We want to go to London."
    assert pooled.explanation.candidates["templates"] == OWN_WORDING


def test_glossaries_and_markup_hold(mixed):
    with Translator(mixed) as translator:
        translated = translator.translate(
            "<p>我们想去<b>伦敦</b>。</p><p>我们想去故宫。</p>",
            "zh",
            "en",
            "templates",
            format="html",
            glossary={"故宫": "the Palace"},
        )
    assert translated == "<p>We want to go to <b>LONDON</b>.</p><p>We want to go to the Palace.</p>"


def test_a_system_that_allows_no_fallback_is_never_one(mixed, log):
    class OthersDown(LocalTransport):
        async def call(self, stage, model, options, items):
            if getattr(options, "system", "outside") != "outside":
                raise UnavailableError("down")
            return await super().call(stage, model, options, items)

    log.write_text("")
    bundle = Bundle.open(mixed / "zh-en")
    pipeline = Pipeline(OthersDown([bundle]))
    with pytest.raises(UnavailableError, match="no decoder"):
        asyncio.run(pipeline.translate(bundle.card, bundle.card.strategies["best"], [TEXT]))
    assert log.read_text("utf-8") == ""


def test_it_scores_another_systems_list(mixed):
    lists = {"x": NBest.of([["to", "paris"], ["we", "go", "to", "london"], ["go"]], [-1, -2, -4])}
    step = Step("decoder", "templates", ("x",), "y")
    items = [Candidates(Sentence(("伦敦",), text=TEXT), lists)]
    with Translator(mixed) as translator:
        [plain] = translator.call(SCORE, "zh-en", step, items)
        weighted = replace(step, weights={"margin": 1, "shared-words": 1}, keep=1)
        [ranked] = translator.call(SCORE, "zh-en", weighted, items)
        with pytest.raises(InputError, match="cannot score"):
            translator.call(SCORE, "zh-en", replace(step, method="phrase"), items)
    assert plain.names == ("margin", "shared-words")
    assert plain.features.tolist() == [[0, 1], [-1, 4], [-3, 1]]
    assert (len(ranked), ranked.hypothesis(0)) == (1, ["we", "go", "to", "london"])


def test_without_its_scorer_a_list_is_the_answer_as_it_is(mixed):
    class ScorerDown(LocalTransport):
        async def call(self, stage, model, options, items):
            if stage is SCORE:
                raise UnavailableError("down")
            return await super().call(stage, model, options, items)

    bundle = Bundle.open(mixed / "zh-en")
    pipeline, scored = Pipeline(ScorerDown([bundle])), bundle.card.strategies["scored"]
    output = asyncio.run(pipeline.translate(bundle.card, scored, [TEXT]))
    assert output.texts[0].text == "We want to go to London."
    assert output.degraded == ["decoder:templates"]


def test_a_strategy_without_a_scorer_bypasses_its_steps():
    phrase, pool = Decoding("phrase"), Step("combiner", "pool", ("phrase", "templates"), "both")
    score = Step("decoder", "templates", ("both",), "scored")
    rerank = Step("rescorer", "rerank", ("scored",), "answer")
    strategy = Strategy((phrase, Decoding("templates")), (pool, score, rerank))
    left = replace(pool, inputs=("phrase",)), replace(rerank, inputs=("both",))
    assert strategy.without("templates") == Strategy((phrase,), left)
    assert strategy.without("phrase").steps[1:] == (score, rerank)


@pytest.mark.parametrize("command", ["serve", "fleet"])
def test_it_is_served_over_http(mixed, log, command):
    log.write_text("")
    with running_motet(command, "--models", mixed) as server:

        def translate(strategy):
            request = {"q": TEXT, "source": "zh", "target": "en", "strategy": strategy}
            reply = server.client.post("/translate", json=request).json()
            assert reply["degraded"] == []
            return reply["translatedText"]

        assert translate("templates") == translate("pool") == OWN_WORDING
        assert translate("scored") == "We want to go to London."
        assert translate("best").lower() == OWN_WORDING.lower()
        assert log.read_text("utf-8") == ""
        assert translate("outside") == "From outside."
        assert log.read_text("utf-8") == f"{TEXT}\n"
