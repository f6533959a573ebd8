"""The admin routes, where the console's tests do not reach."""

import os
import shutil

import pytest
from fastapi.testclient import TestClient

from motet.server.apps import gateway
from motet_gateway.api.app import GatewaySettings
from motet_models.versions.defaults import default_models
from motet_models.versions.folder import ModelFolder
from motet_shared.errors import InputError

ADMIN = {"Authorization": "Bearer admin"}


def test_a_read_only_folder_of_models_is_left_alone(models, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _mode, **_: path != models)  # root ignores modes
    settings = GatewaySettings(store=str(tmp_path / "store"), admin_key="admin")
    with TestClient(gateway([], settings, models), headers=ADMIN) as client:
        assert "read-only" in client.get("/admin/models").json()["obstacle"]
        refusal = client.post("/admin/models/zh-en/default")
    assert (refusal.status_code, "read-only" in refusal.text) == (409, True)


def test_a_model_becomes_the_default_and_a_bad_change_is_refused(models, tmp_path):
    for name in ("zh-en", "hotel"):
        shutil.copytree(models / "zh-en", tmp_path / name)
    current = {"current": ModelFolder(tmp_path / "hotel").current}
    settings = GatewaySettings(store=str(tmp_path / "store"), admin_key="admin")
    with TestClient(gateway([], settings, tmp_path), headers=ADMIN) as client:
        for path, body, status in (
            ("hotel/default", None, 204),
            ("%2E%2E/default", None, 404),
            ("hotel/promote", {"version": "../zh-en"}, 400),
            ("hotel/rollback", current, 409),
        ):
            assert client.post(f"/admin/models/{path}", json=body).status_code == status, path
    assert default_models(tmp_path) == {"zh-en": "hotel"}


def test_an_admin_key_that_cannot_be_typed_is_refused_at_the_start(monkeypatch):
    monkeypatch.setenv("MOTET_ADMIN_KEY", "two\nlines")
    with pytest.raises(InputError, match="MOTET_ADMIN_KEY"):
        GatewaySettings()
