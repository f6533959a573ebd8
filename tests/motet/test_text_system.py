"""The systems in tests/plugins, trained, tuned, combined and served like the built-in ones."""

import asyncio
import os
from pathlib import Path

import pytest

from motet import Translator
from motet_gateway.translation.pipeline import Pipeline
from motet_models.bundle import Bundle
from motet_models.systems.registry import system_class
from motet_services.local import LocalTransport
from motet_shared.errors import UnavailableError
from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs

PLUGINS = Path(__file__).parents[1] / "plugins"
TEXT, OWN_WORDING = "我们想去伦敦。", "We want to go to LONDON."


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
        assert translate("best").lower() == OWN_WORDING.lower()
        assert log.read_text("utf-8") == ""
        assert translate("outside") == "From outside."
        assert log.read_text("utf-8") == f"{TEXT}\n"
