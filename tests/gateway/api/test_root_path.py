import re
from urllib.parse import urljoin

import pytest
from fastapi.testclient import TestClient

from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_models.bundle import open_models
from motet_services.local import LocalTransport
from motet_shared.errors import InputError
from motet_shared.serving.middleware import RequestMiddleware, ServerSettings
from motet_shared.serving.root_path import RootPath, parse_root_path
from tests.fleets import REQUEST, metric

ROOT = "/translate"  # which is also a route


@pytest.fixture(scope="module")
def client(models, tmp_path_factory):
    settings = GatewaySettings(store=str(tmp_path_factory.mktemp("root") / "store.sqlite"))
    app = gateway_app(LocalTransport(open_models(models)), settings)
    app = RequestMiddleware(app, ServerSettings(timeout=60, max_requests=8, log_level="error"))
    with TestClient(RootPath(app, ROOT)) as client:
        yield client


@pytest.mark.parametrize("root", [ROOT, ""])
def test_routes_answer_alike_whether_or_not_the_proxy_strips_it(client, root):
    counted = metric(client, 'motet_requests_total{route="/readyz"')
    assert client.get(f"{root}/readyz").status_code == 200
    assert metric(client, 'motet_requests_total{route="/readyz"') == counted

    foreign = {"Origin": "https://example.com"}
    request = REQUEST | {"strategy": "phrase"}
    reply = client.post(f"{root}/translate", json=request, headers=foreign)
    assert reply.json()["translatedText"] == "Thank you."
    assert client.get(f"{root}/experiments", headers=foreign).status_code == 403
    assert "message" in client.post(f"{root}/v2/translate").json()


@pytest.mark.parametrize("page", ["", "/docs", "/experiments/ui/"])
def test_the_links_of_each_page_stay_under_it(client, page):
    reply = client.get(ROOT + page)
    links = re.findall(r"""(?:href=|src=|url: )["']([^"'#]+)""", reply.text)
    assert len(links) > 2
    for link in (urljoin(str(reply.url), each) for each in links):
        assert link.startswith(f"http://testserver{ROOT}/")
        assert client.get(link).status_code == 200


def test_a_translated_file_is_offered_under_it(client):
    form, files = {"source": "zh", "target": "en"}, {"file": ("a.txt", "谢谢。".encode())}
    url = client.post("/translate_file", data=form, files=files).json()["translatedFileUrl"]
    assert url.startswith(f"http://testserver{ROOT}/download_file/")
    assert client.get(url).text == "Thank you."


def test_only_a_plain_path_is_taken():
    assert [*map(parse_root_path, ["", "/", "/a/b.c/"])] == ["", "", "/a/b.c"]
    for setting in ("motet", "//host", "/a b", "/..", "/a?b", "https://example.com/motet"):
        with pytest.raises(InputError, match="--root-path"):
            parse_root_path(setting)
