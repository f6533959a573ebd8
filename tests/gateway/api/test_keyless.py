"""A caller without a key changes stored data only from the server's own machine."""

import pytest
from starlette.requests import Request

from motet_gateway.api.auth import _is_local

PROXIED = {"X-Forwarded-For": "192.0.2.7"}
ZH_EN = {"source": "zh", "target": "en"}


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("127.0.0.1", True), ("::1", True), ("::ffff:127.0.0.1", True), ("10.0.0.7", False)],
)
def test_only_loopback_is_local(host, is_local):
    assert _is_local(Request({"type": "http", "client": (host, 1), "headers": []})) == is_local


def test_a_remote_caller_without_a_key_only_reads(server):
    client, glossary = server.client, {"entries": {"茶": "Oolong"}}
    client.put("/glossaries/house", json=glossary).raise_for_status()
    client.put("/memories/house").raise_for_status()
    request = ZH_EN | {"q": "我喜欢茶。", "glossary": "house", "memory": "house"}
    reply = client.post("/translate", json=request, headers=PROXIED).json()
    assert "Oolong" in reply["translatedText"]

    dictionary = {"source_lang": "zh", "target_lang": "en", "entries": "茶\tcoffee"}
    body = request | {"entries": {"茶": "coffee"}, "pairs": [], "s": "Coffee."}
    calls = [
        ("POST", "/feedback", {"id": reply["id"], "correction": "Coffee."}),
        ("POST", "/suggest", body),
        ("POST", "/v2/glossaries", dictionary | {"name": "a"}),
    ]
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        if "glossaries" in path or path.startswith("/memories"):
            filled = path.format(name="house", id="1", glossary_id="1")
            calls += [(method, filled, body) for method in methods if method != "get"]
    for method, path, sent in calls:
        refused = client.request(method, path, json=sent, headers=PROXIED)
        assert (refused.status_code, "send an API key" in refused.text) == (403, True), path

    with_key = glossary | {"api_key": "a secret of my own"}
    assert client.put("/glossaries/house", json=with_key, headers=PROXIED).status_code == 200
    assert client.get("/glossaries/house").json()["entries"] == glossary["entries"]
    for path in "/glossaries/house", "/memories/house":
        client.delete(path).raise_for_status()
