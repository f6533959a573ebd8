"""What a gateway counts, and who may see it."""

import asyncio
import socket
from contextlib import aclosing

import pytest
from fastapi.testclient import TestClient

from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_gateway.cluster.transport import HttpTransport
from motet_gateway.store import open_store
from motet_gateway.store.keys import Keys
from motet_models.bundle import open_models
from motet_services.local import LocalTransport
from motet_shared.serving import metrics
from tests.fleets import metric, translate

INSIDE = ("10.0.0.7", 40000)


@pytest.fixture(scope="module")
def served(models, tmp_path_factory):
    """A client that seems to be on a private network, and the secret of the key `shop`."""
    settings = GatewaySettings(store=str(tmp_path_factory.mktemp("metrics") / "store.sqlite"))

    async def create_key():
        async with aclosing(open_store(settings.store)) as store:
            return await Keys(store).create("shop")

    secret = asyncio.run(create_key())
    app = gateway_app(LocalTransport(open_models(models)), settings)
    with TestClient(app, client=INSIDE) as client:
        yield client, secret


def test_use_is_counted_by_pair_strategy_and_key_name(served):
    client, secret = served
    route = 'pair="zh-en",strategy="phrase"}'
    gains = {
        f"motet_texts_total{{{route}": 3,
        f"motet_characters_total{{{route}": 9,
        f"motet_translation_seconds_count{{{route}": 2,
        'motet_key_requests_total{key="shop"}': 2,
        'motet_key_characters_total{key="shop"}': 9,
        'motet_key_requests_total{key="(none)"}': 1,
        'motet_key_characters_total{key="(none)"}': 3,
    }
    before = {series: metric(client, series) for series in gains}
    translate(client, q=["谢谢。", "你好。"], strategy="phrase", api_key=secret).raise_for_status()
    translate(client, strategy="btg-bound", api_key=secret).raise_for_status()
    translate(client, strategy="phrase").raise_for_status()
    assert {series: metric(client, series) - before[series] for series in gains} == gains


def test_no_label_holds_what_a_client_made_up(served):
    client, secret = served
    for field in ("strategy", "source", "model", "api_key"):
        translate(client, **{"api_key": secret, field: "swordfish"})
    text = client.get("/metrics").text
    assert "swordfish" not in text
    assert secret not in text


def test_only_callers_inside_see_the_names_of_keys(served):
    client, secret = served
    translate(client, api_key=secret)
    assert "shop" in client.get("/metrics").text
    proxied = client.get("/metrics", headers={"X-Forwarded-For": "10.0.0.8"})
    public = TestClient(client.app, client=("8.0.0.1", 40000)).get("/metrics")
    for reply in (proxied, public):
        assert "shop" not in reply.text
        assert "motet_texts_total{" in reply.text


def test_keys_past_a_limit_share_one_label(monkeypatch):
    monkeypatch.setattr(metrics, "_key_meters", {})
    monkeypatch.setattr(metrics, "_MOST_KEYS", 2)
    for name in ("many-1", "many-2", "many-3", "many-4", "many-1"):
        metrics.count_request_by(name)
    text = metrics.exposition().decode()
    assert 'motet_key_requests_total{key="many-1"} 2' in text
    assert 'motet_key_requests_total{key="(other)"} 2' in text


def test_a_store_that_is_down_is_counted():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = GatewaySettings(store=f"redis://127.0.0.1:{closed.getsockname()[1]}")
        client = TestClient(gateway_app(HttpTransport([]), settings))
        before = metric(client, "motet_store_failures_total")
        with client:
            assert metric(client, "motet_store_failures_total") > before
