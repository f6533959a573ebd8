"""What a page on another origin may call."""

import pytest
from fastapi.testclient import TestClient

from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_gateway.api.origins import parse_origins
from motet_gateway.cluster.transport import HttpTransport
from motet_shared.errors import InputError

OTHER = {"Origin": "https://shop.example"}
ASKING = {
    "Access-Control-Request-Method": "POST",
    "Access-Control-Request-Headers": "authorization",
}
ADMIN = {"Authorization": "Bearer admin"}
ALLOWED = "access-control-allow-origin"
REQUEST = {"q": "我喜欢茶。", "source": "zh", "target": "en"}


@pytest.fixture(scope="module")
def listing_client(tmp_path_factory):
    store = str(tmp_path_factory.mktemp("origins") / "store.sqlite")
    settings = GatewaySettings(store=store, admin_key="admin", cors_origins="https://shop.example/")
    with TestClient(gateway_app(HttpTransport([]), settings)) as client:
        yield client


def test_any_origin_may_translate_and_read_an_error(server):
    assert server.client.options("/translate", headers=OTHER | ASKING).headers[ALLOWED] == "*"
    for fields, status in [(REQUEST, 200), ({}, 400)]:
        reply = server.client.post("/translate", json=fields, headers=OTHER)
        assert (reply.status_code, reply.headers[ALLOWED]) == (status, "*")


def test_a_list_admits_only_its_origins(listing_client):
    assert listing_client.get("/languages", headers=OTHER).headers[ALLOWED] == OTHER["Origin"]
    for origin in ("https://shop.example.org", "http://shop.example", "null"):
        reply = listing_client.get("/languages", headers={"Origin": origin})
        assert (reply.status_code, ALLOWED in reply.headers) == (403, False)


def test_without_keys_only_stateless_routes_are_open(listing_client):
    """This lists them, so that a route is opened on purpose."""
    paths = listing_client.get("/openapi.json").json()["paths"]
    opened = {
        path.removeprefix("/v2").removeprefix("/v3").split("/")[1]
        for path in [*paths, "/metrics"]
        if listing_client.options(path, headers=OTHER | ASKING).status_code != 403
    }
    translating = {"translate", "detect", "normalize", "combine"}
    describing = {"languages", "glossary-language-pairs", "models", "frontend", "healthz", "readyz"}
    assert opened - {"translate_file", "download_file", "document"} == translating | describing


def test_a_form_that_needs_no_preflight_changes_nothing(server):
    form = {"name": "planted", "source_lang": "zh", "target_lang": "en", "entries": "茶\tcoffee"}
    assert server.client.post("/v2/glossaries", data=form, headers=OTHER).status_code == 403
    assert "planted" not in server.client.get("/v2/glossaries").text


def test_without_keys_a_translation_cannot_name_stored_data(server):
    server.client.put("/glossaries/private", json={"entries": {"茶": "Oolong"}}).raise_for_status()
    request = REQUEST | {"glossary": "private"}
    assert "Oolong" in server.client.post("/translate", json=request).text
    assert server.client.post("/translate", json=request, headers=OTHER).status_code == 400
    server.client.delete("/glossaries/private")


def test_with_keys_a_page_reaches_its_keys_data_but_no_admin_route(locked_server, api_keys):
    client, headers = locked_server.client, OTHER | {"Authorization": f"Bearer {api_keys[0]}"}
    client.put("/glossaries/web", json={"entries": {"茶": "Oolong"}}, headers=headers)
    reply = client.post("/translate", json=REQUEST | {"glossary": "web"}, headers=headers)
    assert "Oolong" in reply.text
    assert client.delete("/glossaries/web", headers=headers).status_code == 204
    assert "another origin" in client.get("/experiments", headers=headers).text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://testserver"}, 200),
        ({"Origin": "https://mt.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://mt.example", "X-Forwarded-Host": "mt.example"}, 200),
        ({"Origin": "http://testserver:8000"}, 403),
        ({"Origin": "https://testserver", "Sec-Fetch-Site": "same-site"}, 403),
        (OTHER, 403),
    ],
)
def test_only_motets_own_pages_reach_the_admin_routes(listing_client, headers, status):
    assert listing_client.get("/experiments", headers=ADMIN | headers).status_code == status


def test_the_setting():
    given = "HTTPS://A.example:443/, http://b.example:8080"
    assert parse_origins(given) == {"https://a.example", "http://b.example:8080"}
    assert parse_origins("none") == set()
    for bad in ("a.example", "https://a.example/app", "https://*.example"):
        with pytest.raises(InputError, match="--cors-origins"):
            parse_origins(bad)
