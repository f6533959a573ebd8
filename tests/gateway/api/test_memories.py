"""Two gateways in this process, with one store and one cache."""

from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from motet.memory import read_uploaded_pairs
from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_models.bundle import open_models
from motet_services.local import LocalTransport
from tests.stores import durable_redis

ZH_EN = {"source": "zh", "target": "en"}


@pytest.fixture(scope="module")
def gateways(models, tmp_path_factory):
    with durable_redis(tmp_path_factory.mktemp("redis")) as redis, ExitStack() as stack:
        settings = GatewaySettings(store=redis.url, cache_url=redis.url, cache_seconds=60)
        transports = (LocalTransport(open_models(models)) for _ in range(2))
        apps = (gateway_app(each, settings, read_pairs=read_uploaded_pairs) for each in transports)
        yield [stack.enter_context(TestClient(app)) for app in apps]


@pytest.fixture
def clients(gateways, request):
    """Each test has a key of its own."""
    for each in gateways:
        each.headers["Authorization"] = f"Bearer {abs(hash(request.node.name))}"
    return gateways


def add(client, *pairs, **languages):
    reply = client.post("/memories/m/pairs", json=ZH_EN | languages | {"pairs": pairs})
    assert reply.status_code == 200, reply.text
    return reply.json()


def translate(client, text, **fields):
    reply = client.post("/translate", json=ZH_EN | {"q": text, "memory": "m"} | fields)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_a_pair_counts_at_once_and_no_longer_once_deleted(clients):
    first, second = clients
    texts = ["我喜欢茶。", "他们喜欢拿铁。"]
    first.put("/memories/m")
    before = translate(second, texts)
    assert before["memory"] == [{"match": "none", "pairs": []}] * 2
    ids = add(first, ["我喜欢茶。", "Tea’s my thing!"], ["我喜欢拿铁。", "I like Frappé."])["ids"]
    after = translate(second, texts)
    assert after["translatedText"] == ["Tea’s my thing!", "They like Frappé."]
    assert [each["match"] for each in after["memory"]] == ["exact", "near"]
    plain = translate(second, texts, memory=None)
    assert (plain["translatedText"], "memory" in plain) == (before["translatedText"], False)
    for each in ids:
        assert first.delete(f"/memories/m/pairs/{each}").status_code == 204
    assert translate(second, texts)["translatedText"] == before["translatedText"]
    assert first.delete(f"/memories/m/pairs/{ids[0]}").status_code == 404


def test_a_correction_reaches_only_its_senders_memory(clients):
    first, second = clients
    other = {"api_key": "other"}, {"Authorization": "Bearer other"}
    first.put("/memories/m")
    first.put("/memories/m", headers=other[1])
    text = "你好。我们需要3个房间。"
    served = translate(first, text)
    feedback = {"id": served["id"], "correction": "Hi there, we're after 3 rooms."}
    receipt = second.post("/feedback", json=feedback).json()
    reply = translate(first, text.replace("3", "8"))
    assert reply["translatedText"] == "Hi there, we're after 8 rooms."
    assert reply["memory"] == {"match": "exact", "pairs": [receipt["memoryPair"]]}
    assert second.get("/memories/m", headers=other[1]).json()["size"] == 0


def test_another_key_can_neither_use_nor_correct_it(clients, monkeypatch):
    monkeypatch.setattr("motet_gateway.experiments.feedback._LATE_SECONDS", 1)
    client, other = clients[0], {"Authorization": "Bearer stranger"}
    add(client, ["你好。", "Howdy."])
    feedback = {"id": translate(client, "你好。")["id"], "correction": "Go away."}
    assert client.post("/feedback", json=feedback, headers=other).status_code == 404
    asked = ZH_EN | {"q": "你好。", "memory": "m"}
    assert client.post("/translate", json=asked, headers=other).status_code == 400
    assert client.delete("/memories/m", headers=other).status_code == 404
    assert translate(client, "你好。")["translatedText"] == "Howdy."


def test_exact_sentences_keep_markup_glossary_and_script(clients):
    client = clients[0]
    add(
        client,
        ["我们需要3个房间。", "We need 3 rooms & <more>."],
        ["我喜欢茶。", "Tea is my thing."],
    )
    page = translate(client, "<p>你好。我们需要<b>5</b>个房间。</p>", format="html", explain=True)
    assert page["translatedText"] == "<p>Hello. We need <b>5</b> rooms &amp; &lt;more&gt;.</p>"
    assert page["memory"]["match"] == "near"
    assert (
        "oolong"
        in translate(client, "我喜欢茶。", glossary={"茶": "oolong"})["translatedText"].lower()
    )
    add(client, ["Deal.", "就这么说定了。"], source="en", target="zh")
    assert (
        translate(client, "deal.", source="en", target="zh-TW")["translatedText"]
        == "就這麼說定了。"
    )


def test_another_name_in_the_same_place_matches_exactly(clients):
    add(clients[0], ["我们在等汤姆。", "We're hanging on for Tom."])
    reply = translate(clients[0], "我们在等约翰。")
    assert (reply["translatedText"], reply["memory"]["match"]) == (
        "We're hanging on for John.",
        "exact",
    )
    assert translate(clients[0], "我们在等咖啡。")["memory"]["match"] == "near"


@pytest.mark.parametrize("kind", ["tmx", "tsv"])
def test_an_export_can_be_imported_and_searched(clients, kind):
    client = clients[0]
    pairs = [["价格 <低>", '=Low & "fair"'], ["这是茶。", "This is tea."]]
    add(client, *pairs)
    content = client.get("/memories/m/export", params=ZH_EN | {"format": kind}).text
    imported = client.post("/memories/n/import", json=ZH_EN | {"format": kind, "content": content})
    assert imported.json()["added"] == 2
    listed = client.get("/memories/n/pairs").json()
    assert [[each["source"], each["target"]] for each in listed] == pairs[::-1]
    for query in ({"q": "這是"}, {"q": "TEA", **ZH_EN}, {"limit": 1}):
        assert client.get("/memories/n/pairs", params=query).json() == listed[:1]
    assert [each["name"] for each in client.get("/memories").json()] == ["m", "n"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("m/pairs", {"pairs": [["你好"]]}),
        ("m/pairs", {"pairs": [["你好", ""]]}),
        ("m/pairs", {"pairs": [], "target": "zh-TW"}),
        ("m/pairs", {"pairs": [], "source": "auto"}),
        (".m/pairs", {"pairs": []}),
        ("m/import", {"format": "tmx", "content": "<tmx>"}),
    ],
)
def test_bad_input_is_400_and_makes_no_memory(clients, path, body):
    assert clients[0].post(f"/memories/{path}", json=ZH_EN | body).status_code == 400
    assert clients[0].get("/memories").json() == []
    assert clients[0].get("/memories/m/pairs?limit=x").status_code == 400
