"""The API of `motet serve`, on a real model."""

import random
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.commands import running_motet
from tests.corpus import dialogue_pairs

REQUEST = {"q": "谢谢。", "source": "zh", "target": "en"}


@pytest.fixture(scope="module")
def server(models):
    with running_motet("serve", MOTET_MODELS=str(models)) as server:
        yield server


def translate(server, **fields):
    reply = server.client.post("/translate", json=REQUEST | fields)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_one_text(server):
    reply = translate(server, api_key="", format="text", glossary={}, speech=False)
    assert len(reply.pop("id")) == 32
    assert reply.pop("model").startswith("zh-en@")
    assert reply == {"translatedText": "Thank you.", "strategy": "best", "degraded": []}


def test_a_list_has_an_entry_for_each_item(server):
    reply = translate(server, q=["Hello.", "", "Thank you."], source="EN-us", target="zh-CN")
    assert reply["translatedText"] == ["你好。", "", "谢谢。"]
    assert len(set(reply["id"])) == 3
    assert translate(server, q=[])["translatedText"] == []


@pytest.mark.parametrize("strategy", ["best", "fast", "phrase", "btg-bound", "pool"])
def test_alternatives_are_distinct_and_leave_the_best_alone(server, strategy):
    text = dialogue_pairs(1, seed=5)[0][0] + "你好，你叫什么名字？"
    reply = translate(server, q=text, strategy=strategy, alternatives=2)
    assert reply["strategy"] == strategy
    assert len({reply["translatedText"], *reply["alternatives"]}) == 3
    assert reply["translatedText"] == translate(server, q=text, strategy=strategy)["translatedText"]


def test_concurrent_requests_each_get_their_own_answer(server):
    texts = [chinese for chinese, _ in dialogue_pairs(100, seed=3)]
    with ThreadPoolExecutor(16) as pool:
        apart = list(pool.map(lambda text: translate(server, q=text)["translatedText"], texts))
    assert apart == translate(server, q=texts)["translatedText"]


@pytest.mark.parametrize(("source", "target"), [("zh", "en"), ("en", "zh")])
def test_any_text_is_translated(server, source, target):
    generator = random.Random(1)
    ranges = [(0, 0x80), (0x80, 0xD800), (0x4E00, 0x5200), (0xE000, 0x110000)]
    texts = [
        "".join(chr(generator.randrange(*generator.choice(ranges))) for _ in range(length))
        for length in [*range(60), 1000]
    ]
    texts += ["你好 hello " * 300, "<0> <s> </s> <link> |||"]
    reply = translate(server, q=texts, source=source, target=target)
    assert len(reply["translatedText"]) == len(texts)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": {"text": "你好"}}, "$.q"),
        ({"q": ["你好", 1]}, "$.q[1]"),
        ({"source": None}, "$.source"),
        ({"alternatives": -1}, "$.alternatives"),
        ({"alternatives": 10**30}, "alternatives"),
        ({"target": "xx"}, "no model for zh-xx"),
        ({"target": "English!"}, "not a language code"),
        ({"strategy": "none-such"}, "choose from best"),
        ({"format": "pdf"}, "$.format"),
        ({"q": [""] * 1001}, "1,000 items"),
        ({"q": ["a" * 50_001] * 2}, "100,000 characters"),
        ({"padding": "a" * 2**20}, "1 MiB"),
    ],
)
def test_a_bad_field_is_400_with_its_cause(server, fields, cause):
    reply = server.client.post("/translate", json=REQUEST | fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"q": "\\ud800", "source": "zh", "target": "en"}',
        b'{"q": "a\\udc00", "source": "zh", "target": "en"}',
        b'{"q": "\xff", "source": "zh", "target": "en"}',
        pytest.param(b'{"q": ' + b"[" * 100_000, id="deep"),
    ],
)
def test_a_bad_body_is_400(server, body):
    reply = server.client.post("/translate", content=body)
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


@pytest.mark.parametrize(("path", "status"), [("/translate", 405), ("/nowhere", 404)])
def test_routing_errors_have_the_same_shape(server, path, status):
    reply = server.client.get(path)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_languages(server):
    assert server.client.get("/languages").json() == [
        {"code": "en", "name": "English", "targets": ["zh", "zh-Hans", "zh-Hant"]},
        {"code": "zh", "name": "Chinese", "targets": ["en"]},
        {"code": "zh-Hans", "name": "Chinese (simplified)", "targets": ["en"]},
        {"code": "zh-Hant", "name": "Chinese (traditional)", "targets": ["en"]},
    ]


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/docs"])
def test_plain_routes(server, path):
    assert server.client.get(path).status_code == 200


def test_the_documented_examples_work(server):
    route = server.client.get("/openapi.json").json()["paths"]["/translate"]["post"]
    assert "422" not in route["responses"]
    fields = route["responses"]["200"]["content"]["application/json"]["schema"]["properties"]
    for example in route["requestBody"]["content"]["application/json"]["examples"].values():
        if "q" in example["value"]:
            assert translate(server, **example["value"]).keys() <= fields.keys()


def test_the_printed_request_works(server):
    *_, url, _, _, _, body = shlex.split(server.printed.splitlines()[-1])
    assert url.startswith("http://127.0.0.1:")
    assert server.client.post(url, content=body).json()["translatedText"]
