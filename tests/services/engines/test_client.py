"""Each API's requests, limits, retries and errors, against a mock server."""

import logging
import time
from email.utils import formatdate

import httpx
import pytest

from motet_services.engines import client as client_module
from motet_services.engines.apis import APIS
from motet_services.engines.client import EngineClient
from motet_services.engines.settings import KEYS_VARIABLE, Engine, key_for
from motet_shared.errors import InputError, UnavailableError
from motet_shared.serving.context import CURRENT, Context
from tests.engines import Reply, completion, mock_engine

pytestmark = pytest.mark.anyio

KEY = "s3cret=key:fx"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client_module, "_FIRST_WAIT_SECONDS", 0.001)
    with mock_engine() as server:
        monkeypatch.setenv(KEYS_VARIABLE, f"https://other.example=wrong {server.url}={KEY}")
        yield server


@pytest.fixture
async def client_for(server):
    async with httpx.AsyncClient(verify=False) as http:  # loading certificates is slow

        def make(api, pair="zh-en", **settings):
            url = server.url + ("/v1" if api == "openai" else "")
            return EngineClient(http, "far", Engine(api, url, **settings), pair)

        yield make


async def test_each_api_gets_its_own_fields_and_form_of_key(server, client_for):
    for api in APIS:
        assert await client_for(api, model="m").translate(["a"]) == ["A"]
    libre, deepl, openai = server.requests
    assert libre.body == {
        "q": ["a"],
        "source": "zh",
        "target": "en",
        "format": "text",
        "api_key": KEY,
    }
    assert deepl.body == {"text": ["a"], "source_lang": "ZH", "target_lang": "EN-US"}
    assert deepl.authorization == f"DeepL-Auth-Key {KEY}"
    assert (openai.authorization, openai.body["model"]) == (f"Bearer {KEY}", "m")


async def test_deepl_gets_at_most_50_texts_and_128_kib(server, client_for):
    texts = [f"t{number}" for number in range(120)] + ["\1" * 3000] * 20
    assert await client_for("deepl").translate(texts) == [*map(str.upper, texts)]
    assert max(len(each.texts) for each in server.requests) == 50
    assert max(each.size for each in server.requests) <= 128 * 1024


@pytest.mark.parametrize(("measure", "limit"), [(len, 3), (lambda q: len("".join(q)), 12)])
async def test_libretranslates_limits_are_learnt(server, client_for, measure, limit):
    def refuse(request):
        if (size := measure(request.texts)) > limit:
            message = f"Invalid request: request ({size}) exceeds text limit ({limit})"
            return Reply(400, {"error": message})
        return None

    server.intercept, client = refuse, client_for("libretranslate")
    texts = [f"abc{number}" for number in range(9)]
    assert await client.translate(texts) == [*map(str.upper, texts)]
    server.requests.clear()
    await client.translate(texts)
    assert [len(each.texts) for each in server.requests] == [3, 3, 3]


async def test_a_text_that_is_too_large_costs_the_others_nothing(server, client_for):
    server.intercept = lambda request: Reply(413) if "huge" in request.texts else None
    assert await client_for("deepl").translate(["a", "huge", "b"]) == ["A", "", "B"]


@pytest.mark.parametrize("status", [408, 429, 500, 503, 529])
async def test_a_passing_failure_is_retried(server, client_for, status):
    server.first_replies(Reply(status), Reply(status))
    assert await client_for("deepl").translate(["a"]) == ["A"]


@pytest.mark.parametrize("header", [("Retry-After", "0.1"), ("retry-after-ms", "100")])
async def test_it_waits_as_long_as_it_is_asked_to(server, client_for, header):
    server.first_replies(Reply(429, headers=(header,)))
    started = time.monotonic()
    assert await client_for("openai").translate(["a"]) == ["A"]
    assert time.monotonic() - started >= 0.1


@pytest.mark.parametrize(
    "pause", ["30", formatdate(time.time() + 86400, usegmt=True), "inf"], ids=len
)
async def test_a_pause_past_the_deadline_holds_back_later_requests_too(server, client_for, pause):
    server.first_replies(Reply(429, headers=(("Retry-After", pause),)))
    client, token = client_for("deepl"), CURRENT.set(Context(deadline=time.monotonic() + 20))
    for cause in ("too many requests", "asked for a pause"):
        with pytest.raises(UnavailableError, match=cause):
            await client.translate(["a"])
    CURRENT.reset(token)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("api", "reply", "requests", "cause"),
    [
        ("deepl", Reply(403, {"message": f"{KEY} private"}), 1, "refused its key.*ENGINE_KEYS"),
        ("deepl", Reply(456), 1, "quota"),
        ("deepl", Reply(500, f"{KEY} private"), 3, "failed"),
        ("deepl", Reply(200, {"translations": []}), 1, "not of its API"),
        ("deepl", Reply(200, "x" * (5 << 20)), 1, "too long"),
        ("libretranslate", Reply(400, {"error": f"{KEY} private"}), 1, "refused the request"),
        ("libretranslate", Reply(307, headers=(("Location", "/translate"),)), 1, "redirects"),
        ("openai", Reply(429, {"error": {"type": "insufficient_quota"}}), 1, "quota"),
        ("openai", Reply(200, "<html>"), 1, "not of its API"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_failure_names_its_cause_but_no_key_or_text(
    server, client_for, caplog, api, reply, requests, cause
):
    caplog.set_level(logging.DEBUG)
    server.intercept, client = lambda request: reply, client_for(api)
    for _ in range(2):  # the second fails without a request
        with pytest.raises(UnavailableError, match=cause) as failure:
            await client.translate(["private"])
    assert len(server.requests) == requests
    assert "the engine far" in caplog.text
    assert not any(each in f"{failure.value} {caplog.text}" for each in (KEY, "private"))


async def test_fields_that_a_model_refuses_are_left_out(server, client_for):
    def refuse(request):
        refused = [field for field in ("max_tokens", "temperature") if field in request.body]
        return refused and Reply(400, {"error": {"param": refused[0]}})

    server.intercept = refuse
    assert await client_for("openai").translate(["a", "b"]) == ["A", "B"]
    assert server.texts == ["a", "a", "a", "b"]


async def test_a_reply_that_is_cut_off_is_none_unless_the_model_was_reasoning(server, client_for):
    cut_off = (Reply(200, completion(text, "length")) for text in ("The the the", "<think>Hm"))
    server.first_replies(*cut_off)
    assert await client_for("openai").translate(["a", "b"]) == ["", "B"]
    assert ["max_tokens" in each.body for each in server.requests] == [True, True, False]


async def test_the_check_sends_no_text(server, client_for):
    assert (await client_for("openai").checked_settings()).model == "small"
    with pytest.raises(InputError, match="does not translate en-zh"):
        await client_for("libretranslate", "en-zh").checked_settings()
    server.listings = {"/v1/models": {"data": [{"id": "a"}, {"id": "b"}]}, "/languages": Reply(403)}
    with pytest.raises(InputError, match=r"--model \('a', 'b'\)"):
        await client_for("openai").checked_settings()
    with pytest.raises(InputError, match="refused its key"):
        await client_for("libretranslate").checked_settings()
    assert await client_for("deepl").checked_settings() is None
    assert server.requests == []


def test_a_key_is_only_for_its_own_server(monkeypatch):
    monkeypatch.setenv(KEYS_VARIABLE, "https://A.example/v1=one,\nhttp://a.example:81=two")
    assert key_for("https://a.example:443/other") == "one"
    assert key_for("http://a.example:81") == "two"
    others = ["http://a.example", "https://a.example:81", "https://a.example.b.example"]
    assert [*map(key_for, others)] == [None] * 3


@pytest.mark.parametrize("keys", ["s3cret", "a.example=s3cret", "https://a.example=s3cret密"])
def test_unreadable_keys_are_not_repeated(monkeypatch, keys):
    monkeypatch.setenv(KEYS_VARIABLE, keys)
    with pytest.raises(InputError, match="entry 1") as failure:
        key_for("https://a.example")
    assert "s3cret" not in str(failure.value)


@pytest.mark.parametrize(
    "url", ["http://u:s3cret@a.example", "http://a.example?k=s3cret", "s3cret", "http://a:s3cret"]
)
def test_a_url_with_a_secret_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="an engine's URL") as failure:
        Engine("deepl", url)
    assert "s3cret" not in str(failure.value)
