"""Outside engines from end to end: against mocks, a second Motet, and a real language model."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from typer.testing import CliRunner

from motet import Translator
from motet.cli import build_app
from motet.corpus import Example
from motet.evaluation import Evaluation
from motet.training import train
from motet.training.progress import Progress
from motet.tuning import retune
from motet.tuning.engines import add_engine, remove_engine
from motet_gateway.translation.pipeline import Pipeline
from motet_models.bundle import Bundle
from motet_services.engines.settings import KEYS_VARIABLE, Engine
from motet_services.local import LocalTransport
from motet_services.rollout import RollingTransport
from motet_shared.errors import InputError
from motet_shared.strategy import Decoding, Strategy
from tests.commands import running_motet
from tests.corpus import dialogue_pairs
from tests.engines import Reply, mock_engine
from tests.fleets import eventually, translate
from tests.requirements import require, require_module

PAIRS = dialogue_pairs(60, seed=5)
DEV = [Example(source, (target,)) for source, target in PAIRS]
TEXT, OWN = "我们想去伦敦。", "We want to go to London."
THEIRS, WARNED = "We would like to go to LONDON.", "别去伦敦。"
NOT_IN_CORPUS = "我们很想去伦敦。"
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def copied(models, tmp_path):
    shutil.copytree(models / "zh-en", tmp_path / "models" / "zh-en")
    return tmp_path / "models"


@pytest.fixture
def server(copied):
    """The engine `far` of the copied model."""
    with mock_engine() as server:
        server.translate = lambda text: THEIRS
        add_engine(copied, "zh-en", "far", Engine("libretranslate", server.url))
        yield server


def motet(*arguments, **variables):
    """What a command prints. It runs in this process, which spares the imports."""
    done = CliRunner().invoke(build_app(), [*map(str, arguments)], env=variables)
    assert done.exit_code == 0, (done.output, done.exception)
    return done.stdout


def translated(models, texts, strategy, **options):
    with Translator(models) as translator:
        return translator.translate(texts, "zh", "en", strategy, **options)


async def output_of(models, texts, name):
    bundle = Bundle.open(models / "zh-en")
    transport = LocalTransport([bundle])
    async with transport.connected():
        output = await Pipeline(transport).translate(
            bundle.card, bundle.card.strategies[name], texts
        )
    return [each.text for each in output.texts], output.degraded


def test_it_gets_text_only_from_a_strategy_that_names_it(copied, server):
    RollingTransport(copied, ["decoder", "rescorer", "combiner"]).close()
    with Translator(copied) as translator:
        translator.translations([TEXT, WARNED], "zh", "en", explain=True, speech=True)
        Evaluation("zh-en", DEV[:3]).run(translator)
        assert server.texts == []
        assert translator.translate(TEXT, "zh", "en", "far") == THEIRS
        assert translator.translate(NOT_IN_CORPUS, "zh", "en", "far-combined") == THEIRS
    assert server.texts == [TEXT, NOT_IN_CORPUS]


def test_a_decoder_can_hold_just_the_engines(copied, server):
    [card] = RollingTransport(copied, ["decoder"], ["engines"]).held.values()
    assert list(card.systems) == ["far"]


def test_a_second_opinion_is_asked_only_about_a_warning_and_wins_only_if_better(copied, server):
    replies = {WARNED: "Don't go to London.", "别去巴黎。": "Go to Paris."}
    server.translate = replies.get
    with Translator(copied) as translator:
        plain, mended, kept = translator.translations(
            [TEXT, *replies], "zh", "en", "far-second-opinion", explain=True
        )
        assert kept.text == translator.translate("别去巴黎。", "zh", "en")
    assert server.texts == [*replies]
    assert (plain.text, mended.text, mended.warnings) == (OWN, replies[WARNED], ())
    assert mended.explanation.candidates["far"] == mended.text
    assert kept.warnings


def test_an_untranslated_word_gets_a_second_opinion_too(models, tmp_path):
    shutil.copytree(models / "en-zh", tmp_path / "en-zh")
    with mock_engine() as server:
        server.translate = lambda text: "我喜欢悠波球。"
        add_engine(tmp_path, "en-zh", "far", Engine("deepl", server.url))
        with Translator(tmp_path) as translator:
            text = translator.translate("I like zorbing.", "en", "zh", "far-second-opinion")
    assert text == "我喜欢悠波球。"


def test_a_combination_drops_a_translation_that_changes_the_meaning(copied, server):
    server.translate = lambda text: "We do not want to go to London."
    assert translated(copied, TEXT, "far-combined") == OWN
    assert server.texts == [TEXT]


def test_spans_and_markup_hold_whatever_it_replies(copied, server):
    replies = {
        "我们想去the Palace。": "We want <i> to see a castle.",
        "我们想去": "We want <0> & to see",
    }
    server.translate = replies.get
    options = {"format": "html", "glossary": {"故宫": "the Palace"}}
    text = translated(copied, "<p>我们想去故宫。</p>", "far", **options)
    assert text.startswith("<p>We want &lt;")
    assert text.endswith("&amp; to see the Palace.</p>")


@pytest.mark.anyio
@pytest.mark.parametrize("strategy", ["far", "far-combined", "far-second-opinion"])
async def test_when_it_fails_the_model_answers_and_says_so(copied, server, strategy):
    server.intercept = lambda request: Reply(403)
    texts, degraded = await output_of(copied, [TEXT, WARNED], strategy)
    assert (texts[0], degraded, len(server.requests)) == (OWN, ["decoder:far"], 1)


@pytest.mark.anyio
async def test_only_the_sentences_that_it_leaves_out_fall_back(copied, server):
    server.translate = {TEXT: "", "谢谢。": "Many thanks."}.get
    assert await output_of(copied, [TEXT, "谢谢。"], "far") == (
        [OWN, "Many thanks."],
        ["decoder:far"],
    )


def test_waiting_for_it_holds_no_compute_thread(copied, server):
    released = threading.Event()
    server.intercept = lambda request: released.wait(60) and None
    with Translator(copied, threads=1) as translator, ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(translator.translate, [TEXT] * 500, "zh", "en", "far")
        eventually(lambda: len(server.requests) == 4)
        assert translator.translate(TEXT, "zh", "en") == OWN
        assert (waiting.done(), len(server.requests)) == (False, 4)
        released.set()
        assert waiting.result() == [THEIRS] * 500


def test_tuning_learns_to_distrust_a_bad_engine_and_retuning_keeps_that(copied, server, tmp_path):
    server.translate = lambda text: "" if "谢" in text else "Well, we like it."
    add_engine(copied, "zh-en", "far", Engine("deepl", server.url), DEV)
    assert translated(copied, TEXT, "far-combined") == OWN
    (tmp_path / "own.toml").write_text('[own]\nsystems = ["phrase"]\nsecond-opinion = "far"')
    retune(copied, "zh-en", DEV[:12], strategies=tmp_path / "own.toml")
    server.requests.clear()
    notes = []
    card = retune(copied, "zh-en", DEV[:12], progress=notes.append).card
    assert server.texts == []
    assert any("kept the engine far" in note for note in notes)
    assert card.strategies["own"] == Strategy((Decoding("phrase", 300),), second_opinion="far")
    assert translated(copied, TEXT, "far-combined") == OWN
    assert server.texts == [TEXT]
    with pytest.raises(InputError, match="the strategy own uses far"):
        remove_engine(copied, "zh-en", "far")


def test_training_again_keeps_it(copied, server):
    notes, progress, options = [], Progress(), {"decoders": "phrase", "dictionary": False}
    progress.note = notes.append
    model = train(DEV, "zh-en", copied, preset="quick", options=options, progress=progress)
    assert any("kept the engine far" in note for note in notes)
    extended = train(DEV[:2], "zh-en", copied.with_name("other"), base=model)
    assert server.texts == []
    assert translated([model], TEXT, "far") == translated([extended], TEXT, "far") == THEIRS


def test_fast_cannot_name_it(copied, server, tmp_path):
    (tmp_path / "fast.toml").write_text('[fast]\nsystems = ["far"]')
    with pytest.raises(InputError, match="cannot have far"):
        retune(copied, "zh-en", DEV, strategies=tmp_path / "fast.toml")


@pytest.mark.parametrize(
    "name", ["best", "phrase", "hiero", "engines", "far-combined", "../x", "A"]
)
def test_a_name_that_is_taken_or_malformed_is_refused(copied, server, name):
    with pytest.raises(InputError, match=r"in use|cannot name"):
        add_engine(copied, "zh-en", name, Engine("deepl", server.url))


def test_a_second_motet_is_an_engine_and_an_arm(models, copied, tmp_path):
    store, log = tmp_path / "store.sqlite", tmp_path / "log"
    key = motet("keys", "create", "near", "--store", store).strip()
    where = ["--models", copied, "--pair", "zh-en"]
    with running_motet("serve", "--models", models, "--store", store, "--require-keys") as far:
        url = str(far.client.base_url)
        keys = {KEYS_VARIABLE: f"{url}={key}"}
        for name, api in {"libre": "libretranslate", "dl": "deepl"}.items():
            motet("engine", "add", name, *where, "--url", url, "--api", api, **keys)
        settings = keys | {"MOTET_ADMIN_KEY": "a" * 32, "MOTET_STORE": str(tmp_path / "near")}
        with (
            log.open("w") as stderr,
            running_motet("serve", "--models", copied, stderr=stderr, **settings) as near,
        ):
            arms = {"a": {"strategy": "libre"}, "b": {"strategy": "dl"}}
            started = near.client.put(
                "/experiments/engines",
                json={"arms": arms, "pair": "zh-en"},
                headers={"Authorization": f"Bearer {'a' * 32}"},
            )
            assert started.is_success, started.text
            users = map(str, range(20))
            replies = [translate(near.client, q=TEXT, strategy=None, user=u).json() for u in users]
    assert {each["strategy"] for each in replies} == {"libre", "dl"}
    assert {(each["translatedText"], *each["degraded"]) for each in replies} == {(OWN,)}
    files = [log, *filter(lambda path: path.is_file(), copied.rglob("*"))]
    assert not any(key.encode() in file.read_bytes() for file in files)

    motet("engine", "remove", "dl", *where, "--in", "zh-en")
    [row] = motet("engine", "list", *where).splitlines()[1:]
    assert row.split()[:5] == ["zh-en", "libre", "libretranslate", url, "none"]


@pytest.fixture
def language_model():
    """Transformers' own OpenAI-compatible server."""
    for name in ("transformers", "accelerate", "openai"):
        require_module(name)
    cached = require_module("huggingface_hub").try_to_load_from_cache
    require(cached(LANGUAGE_MODEL, "model.safetensors"), f"{LANGUAGE_MODEL} is not downloaded")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", LANGUAGE_MODEL]
    command += ["--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}) as process:

        def is_up():
            assert process.poll() is None
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

        try:
            eventually(is_up, seconds=300)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.mark.anyio
async def test_a_real_language_model(phrasebook_models, tmp_path, language_model):
    shutil.copytree(phrasebook_models / "zh-en", tmp_path / "zh-en")
    options = ["--models", tmp_path, "--pair", "zh-en", "--url", language_model, "--api", "openai"]
    await asyncio.to_thread(motet, "engine", "add", "llm", *options)
    assert await output_of(tmp_path, ["谢谢。"], "llm") == (["Thank you."], [])
    # So small a model answers a question instead of translating it.
    [question], _ = await output_of(tmp_path, ["中国的首都是哪里？"], "llm")
    assert question.endswith("?")
