"""How parameters are read and refused, on a gateway that needs keys and has no services."""

import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from motet.admin import with_store
from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_gateway.api.parameters import Parameters
from motet_gateway.api.routes.deepl import DeeplRequest
from motet_gateway.api.routes.translate import TranslateRequest
from motet_gateway.cluster.transport import HttpTransport
from motet_gateway.store.keys import Keys
from motet_shared.errors import InputError

REQUEST = {"q": "谢谢。", "source": "zh", "target": "en"}
CLIENT_ROUTES = ["/translate", "/detect", "/v2/translate", "/normalize", "/combine", "/feedback"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return str(tmp_path_factory.mktemp("store") / "store.sqlite")


@pytest.fixture(scope="module")
def key(store):
    return with_store(store, lambda opened: Keys(opened).create("app"))


@pytest.fixture(scope="module")
def client(store):
    settings = GatewaySettings(store=store, require_keys=True, admin_key="admin")
    with TestClient(gateway_app(HttpTransport([]), settings)) as client:
        yield client


@pytest.mark.parametrize("path", CLIENT_ROUTES)
def test_the_key_is_checked_before_the_fields(client, key, path):
    assert client.post(path, json={}).status_code == 403
    for sent in ({"json": {"api_key": key}}, {"data": {"auth_key": key}}):
        reply = client.post(path, **sent)
        assert reply.status_code == 400
        assert reply.json()["error"].startswith("Field required, at `$.")


def test_the_admin_key_is_checked_before_the_body_is(client):
    assert client.put("/experiments/a", content=b"{").status_code == 401
    reply = client.put("/experiments/a", content=b"{", headers={"Authorization": "Bearer admin"})
    assert (reply.status_code, "cannot be read" in reply.json()["error"]) == (400, True)


def test_a_declared_route_takes_a_form_with_json_in_it_but_no_file(client, key):
    headers = {"Authorization": f"Bearer {key}"}
    recognized = {"recognized": (None, '[{"text": "hi"}]'), "source": (None, "en")}
    assert "no model" in client.post("/normalize", files=recognized, headers=headers).text
    upload = {"q": ("q.txt", b"hi")}
    assert "cannot be read" in client.post("/normalize", files=upload, headers=headers).text


@pytest.mark.parametrize(
    ("field", "text", "value"), [("alternatives", "2", 2), ("explain", "true", True)]
)
@pytest.mark.parametrize("strict", [True, False])
def test_a_text_can_stand_for_a_number_or_a_boolean(field, text, value, strict):
    fields = REQUEST | {field: text}
    assert getattr(Parameters(fields, strict).validate(TranslateRequest), field) == value


@pytest.mark.parametrize(
    "fields", [{"alternatives": True}, {"alternatives": "many"}, {"explain": 1}]
)
def test_json_takes_no_other_stand_in(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        Parameters(REQUEST | fields, strict=True).validate(TranslateRequest)


@pytest.mark.parametrize("ids", ["a,b", "a, b,", ["a", "b"], ["a,b"]])
@pytest.mark.parametrize("strict", [True, False])
def test_a_list_of_names_can_be_joined_by_commas(ids, strict):
    fields = {"text": "茶", "target_lang": "en", "glossary_ids": ids}
    assert Parameters(fields, strict).validate(DeeplRequest).glossary_ids == ["a", "b"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": 1}, "Input should be a valid string or a valid array, at `$.q`"),
        ({"format": "motet_secret"}, "Input should be 'text', 'html' or 'xml', at `$.format`"),
        ({"speech": {"loud": True}}, "Unknown field, at `$.speech.loud`"),
        ({"recognized": [{}]}, "Field required, at `$.recognized[0].text`"),
        (
            {"glossary": {"a" * 5000: "b"}},
            f"String should have at most 200 characters, at `$.glossary.{'a' * 30}`",
        ),
    ],
)
def test_a_message_names_the_field_and_not_its_value(fields, cause):
    with pytest.raises(InputError) as refusal:
        Parameters(REQUEST | fields, strict=True).validate(TranslateRequest)
    assert str(refusal.value) == f"{cause}: /docs describes each field"


def test_no_route_lists_a_422(client):
    paths = client.get("/openapi.json").json()["paths"].values()
    statuses = {code for path in paths for route in path.values() for code in route["responses"]}
    assert "400" in statuses
    assert "422" not in statuses


def test_translating_in_process_imports_neither_pydantic_nor_fastapi():
    program = """
import sys, motet.cli
from motet import Translator
motet.cli.build_app()
print({"pydantic", "fastapi"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
