"""Requests, keys and experiments that choose a model, through two gateways in this process."""

import asyncio
import shutil
from contextlib import AsyncExitStack, aclosing
from types import SimpleNamespace

import httpx
import pytest

from motet import Translator
from motet_gateway.api import app
from motet_gateway.api.routes import experiments as experiment_routes
from motet_gateway.store import open_store
from motet_gateway.store.keys import Keys
from motet_models.bundle import Draft
from motet_models.search.storage import set_weights
from motet_models.versions.defaults import set_default
from motet_models.versions.folder import ModelFolder
from motet_services import rollout
from motet_shared.errors import InputError, UnavailableError
from motet_shared.stages import SERVICES

pytestmark = pytest.mark.anyio

ADMIN = {"Authorization": "Bearer admin"}
TEXT = "我想要两杯茶。"


def add_version(folder, words=50.0, make_current=False):
    """A version of zh-en that rambles."""
    with Draft.revise(folder, "zh-en") as draft:
        set_weights(draft, "phrase", {"words": words, "lm": 0.0})
        return f"zh-en@{draft.publish(make_current).card.version}"


@pytest.fixture(scope="module")
async def site(models, tmp_path_factory):
    """Two gateways on one store and one set of services, with the models zh-en, hotel and en-zh."""
    folder = shutil.copytree(models, tmp_path_factory.mktemp("site") / "models")
    shutil.copytree(folder / "zh-en", folder / "hotel")
    kept, address = add_version(folder), str(folder / "store")
    async with AsyncExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for module, name in (
            (rollout, "_POLL_SECONDS"),
            (app, "SYNC_SECONDS"),
            (app, "UPKEEP_SECONDS"),
            (experiment_routes, "SETTLE_SECONDS"),
        ):
            patch.setattr(module, name, 0.05)
        transport, clients = rollout.RollingTransport(folder, SERVICES, threads=1), []
        for _ in range(2):
            gateway = app.gateway_app(
                transport, app.GatewaySettings(store=address, admin_key="admin")
            )
            await stack.enter_async_context(gateway.router.lifespan_context(gateway))
            client = httpx.AsyncClient(transport=httpx.ASGITransport(gateway), base_url="http://m")
            clients.append(await stack.enter_async_context(client))
        keys = Keys(await stack.enter_async_context(aclosing(open_store(address))))
        current = f"zh-en@{ModelFolder(folder / 'zh-en').current}"
        yield SimpleNamespace(
            folder=folder,
            clients=clients,
            transport=transport,
            keys=keys,
            kept=kept,
            current=current,
        )


async def translate(site, gateway=0, **fields):
    request = {"q": TEXT, "source": "zh", "target": "en"} | fields
    reply = await site.clients[gateway].post("/translate", json=request)
    return reply.json() | {"status": reply.status_code}


async def admin(site, method, path, **body):
    url = f"/experiments/{path}".rstrip("/")
    return (await site.clients[0].request(method, url, json=body or None, headers=ADMIN)).json()


async def until_served(site, start, **fields):
    async with asyncio.timeout(60):
        while not (await translate(site, 1, **fields)).get("model", "error").startswith(start):
            await asyncio.sleep(0.02)


@pytest.fixture
async def trial(site):
    async def start(candidate, **plan):
        arms = {"old": {"model": "zh-en"}, "new": candidate}
        return await admin(site, "PUT", "trial", arms=arms, **plan)

    yield start
    await admin(site, "DELETE", "trial/promote")
    await admin(site, "DELETE", "trial/results")


async def test_a_request_names_a_model_or_pins_a_version(site):
    usual, pinned = [await translate(site, model=m, strategy="phrase") for m in (None, site.kept)]
    assert (usual["model"], pinned["model"]) == (site.current, site.kept)
    assert len(pinned["translatedText"]) > len(usual["translatedText"])
    assert (await translate(site, model="hotel", source="auto"))["model"].startswith("hotel@")
    assert (await translate(site))["model"] == site.current
    with Translator(site.folder) as translator:
        text = translator.translate(TEXT, "zh", "en", "phrase", model=site.kept)
        assert text == pinned["translatedText"]
        with pytest.raises(InputError, match="no model 'motel'"):
            translator.translate(TEXT, "zh", "en", model="motel")


async def test_every_route_takes_a_model(site):
    client, files = site.clients[0], {"file": ("a.txt", TEXT.encode())}

    async def translations(model):
        own = {"source": "zh", "target": "en", "model": model}
        deepl = {"target_lang": "EN", "model": model}
        link = (await client.post("/translate_file", data=own, files=files)).json()
        text = (await client.post("/v2/translate", json=deepl | {"text": [TEXT]})).json()
        handle = (await client.post("/v2/document", data=deepl, files=files)).json()
        path = f"/v2/document/{handle['document_id']}/result"
        while (document := await client.post(path, json=handle)).status_code == 503:
            await asyncio.sleep(0.02)
        download = await client.get(link["translatedFileUrl"])
        return {download.text, text["translations"][0]["text"], document.text}

    for model in site.kept, site.current:
        expected = await translate(site, model=model)
        assert await translations(model) == {expected["translatedText"]}
    heard = {"q": TEXT, "source": "zh", "target": "en"}
    assert (await client.post("/normalize", json=heard | {"model": site.kept})).is_success
    assert "motel" in (await client.post("/normalize", json=heard | {"model": "motel"})).text


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("motel", "choose from"),
        ("../zh-en", "no model"),
        ("zh-en@", "no version"),
        ("zh-en@000000000000", "no version"),
        ("en-zh", "translates en-zh"),
        ("hotel zh-en", "same pair"),
    ],
)
async def test_a_model_that_cannot_serve_the_request_is_refused(site, model, cause):
    reply = await translate(site, model=model)
    assert (reply["status"], cause in reply["error"]) == (400, True)


async def test_the_request_comes_before_the_arm_and_the_arm_before_the_key(site, trial):
    key = await site.keys.create("desk", models=["hotel"])
    await until_served(site, "hotel@", api_key=key)
    await until_served(site, "en-zh@", api_key=key, source="en", target="zh")
    await until_served(site, site.current)
    await trial({"strategy": "fast"})
    replies = [await translate(site, api_key=key, user=str(user)) for user in range(24)]
    served = {(each["experiment"]["arm"], each["model"].split("@")[0]) for each in replies}
    assert served == {("old", "zh-en"), ("new", "hotel")}
    own = await translate(site, api_key=key, model=site.kept)
    assert (own["model"], "experiment" in own) == (site.kept, False)


async def test_a_promoted_version_is_served_until_the_folder_changes(site, trial):
    assert (await trial({"model": site.kept}))["plan"]["pair"] == "zh-en"
    await admin(site, "POST", "trial/promote", arm="new")
    await until_served(site, site.kept)
    assert (await admin(site, "GET", ""))["models"]["zh-en"] == site.kept

    await until_served(site, add_version(site.folder, 1.0, make_current=True))
    while (await admin(site, "GET", "trial"))["experiment"]["promoted_model"]["model"] != "zh-en":
        await asyncio.sleep(0.02)
    ModelFolder(site.folder / "zh-en").roll_back()
    await until_served(site, site.current)


async def test_a_new_default_overrides_a_promotion_and_a_deleted_model_goes(site, trial):
    await trial({"model": "hotel"})
    await admin(site, "POST", "trial/promote", arm="new")
    await until_served(site, "hotel@")
    shutil.copytree(site.folder / "hotel", site.folder / "air")
    set_default(site.folder, "zh-en", "air")
    await until_served(site, "air@")
    set_default(site.folder, "zh-en", "zh-en")
    ModelFolder(site.folder / "air").remove()
    await until_served(site, "error", model="air")


async def test_an_arm_that_fails_is_dropped_on_every_gateway(site, trial, monkeypatch):
    await trial({"model": site.kept})
    call = site.transport.call

    async def failing(stage, model, *arguments):
        if str(model) == site.kept:
            raise UnavailableError("it is broken")
        return await call(stage, model, *arguments)

    monkeypatch.setattr(site.transport, "call", failing)
    failed = [u for u in map(str, range(70)) if (await translate(site, user=u))["status"] == 503]
    report = await admin(site, "GET", "trial")
    assert report["verdict"].startswith(f"Arm new ({site.kept}) was dropped: ")
    assert "got errors, against 0 of" in report["experiment"]["dropped"]["new"]
    await until_served(site, site.current, user=failed[0])
    assert "last arm" in (await admin(site, "DELETE", "trial/arms/old"))["error"]


async def test_deleting_a_version_is_reported_to_those_who_use_it(site, trial):
    doomed = add_version(site.folder, 2.0)
    await until_served(site, doomed, model=doomed)
    key = await site.keys.create("pinned", models=[doomed])
    await trial({"model": doomed})
    ModelFolder(site.folder / "zh-en").delete(doomed.split("@")[1])
    await until_served(site, "error", model=doomed)
    assert "this key's default model" in (await translate(site, api_key=key))["error"]
    assert {(await translate(site))["model"] for _ in range(8)} == {site.current}
    assert f"Paused on zh-en: {doomed}" in (await admin(site, "GET", "trial"))["verdict"]


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        ({}, "nothing to test"),
        ({"model": "motel"}, "no model"),
        ({"model": "en-zh"}, "one pair"),
        ({"model": "hotel", "strategy": "duet"}, "no strategy"),
    ],
)
async def test_an_arm_that_cannot_be_served_is_refused(site, arm, cause):
    reply = await admin(site, "PUT", "bad", arms={"old": {"model": "zh-en"}, "new": arm})
    assert cause in reply["error"]
