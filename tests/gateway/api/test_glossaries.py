import asyncio
from contextlib import aclosing

import pytest
from fastapi.testclient import TestClient

from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_gateway.store import Put, open_store
from motet_gateway.store.glossaries import MAX_GLOSSARIES, Glossaries, _table
from motet_gateway.store.owners import KEYLESS, Owner
from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_shared.errors import InputError

REQUEST = {"q": "我喜欢茶。", "source": "zh", "target": "en"}
ENTRIES = {"茶": "Oolong No. 5"}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_an_inline_glossary_is_obeyed_by_every_strategy(server):
    for strategy in server.client.get("/models").json()[1]["strategies"]:
        request = REQUEST | {"glossary": ENTRIES, "strategy": strategy, "alternatives": 2}
        reply = server.client.post("/translate", json=request).json()
        for text in [reply["translatedText"], *reply["alternatives"]]:
            assert text.count("Oolong No. 5") == 1


def test_a_stored_glossary_from_making_to_deleting(server):
    client, headers = server.client, bearer("mine")

    def translate():
        return client.post("/translate", json=REQUEST | {"glossary": "tea"}, headers=headers)

    for wording in ("Oolong", "Pu'er"):
        stored = client.put("/glossaries/tea", json={"entries": {"茶": wording}}, headers=headers)
        assert stored.json() == {"name": "tea", "size": 1}
        assert wording in translate().json()["translatedText"]
    assert client.get("/glossaries", headers=headers).json() == [{"name": "tea", "size": 1}]
    assert client.get("/glossaries/tea", headers=headers).json()["entries"] == {"茶": "Pu'er"}
    assert client.delete("/glossaries/tea", headers=headers).status_code == 204
    assert client.delete("/glossaries/tea", headers=headers).status_code == 404
    assert translate().status_code == 400


@pytest.mark.parametrize("which", ["server", "locked_server"])
def test_a_glossary_belongs_to_its_key(request, api_keys, which):
    api_keys = ("owner", "other") if which == "server" else api_keys
    client, (owner, other) = request.getfixturevalue(which).client, map(bearer, api_keys)
    client.put("/glossaries/own", json={"entries": ENTRIES}, headers=owner).raise_for_status()
    assert client.get("/glossaries", headers=other).json() == []
    assert client.get("/glossaries/own", headers=other).status_code == 404
    assert client.delete("/glossaries/own", headers=other).status_code == 404
    assert client.get("/glossaries/own").status_code == (404 if which == "server" else 403)
    asked = REQUEST | {"glossary": "own"}
    assert client.post("/translate", json=asked, headers=other).status_code == 400
    assert client.post("/translate", json=asked | {"api_key": api_keys[0]}).status_code == 200


@pytest.mark.parametrize(
    ("name", "entries"),
    [("a b", ENTRIES), ("a" * 65, ENTRIES), ("a", {" ": "x"}), ("a", {"茶": 1}), ("a", None)],
)
def test_a_bad_glossary_is_400(server, name, entries):
    assert server.client.put(f"/glossaries/{name}", json={"entries": entries}).status_code == 400


def test_a_damaged_glossary_is_503(locked_server, locked_store, api_keys):
    async def damage():
        async with aclosing(open_store(str(locked_store))) as store:
            await store.write([Put(_table(Owner.of(api_keys[0])), {"damaged": b'{"\xff'})])

    asyncio.run(damage())
    asked = REQUEST | {"glossary": "damaged", "api_key": api_keys[0]}
    assert locked_server.client.post("/translate", json=asked).status_code == 503


def test_without_the_store_only_stored_glossaries_fail(models, tmp_path):
    transport = LocalTransport([Bundle.open(models / "zh-en")])
    settings = GatewaySettings(store=f"unix://{tmp_path}/absent")
    with TestClient(gateway_app(transport, settings=settings)) as client:
        assert client.post("/translate", json=REQUEST | {"glossary": "tea"}).status_code == 503
        assert client.put("/glossaries/tea", json={"entries": ENTRIES}).status_code == 503
        assert client.post("/translate", json=REQUEST | {"glossary": ENTRIES}).status_code == 200


def test_a_full_key_can_still_replace(tmp_path):
    async def fill():
        async with aclosing(open_store(str(tmp_path / "store"))) as store:
            glossaries = Glossaries(store)
            for number in [*range(MAX_GLOSSARIES), 0]:
                await glossaries.save(KEYLESS, str(number), ENTRIES)
            with pytest.raises(InputError, match="delete one"):
                await glossaries.save(KEYLESS, "another", ENTRIES)

    asyncio.run(fill())
