"""The admin routes, where the console's tests do not reach."""

import os

import pytest
from fastapi.testclient import TestClient

from motet.server.apps import gateway
from motet_gateway.api.app import GatewaySettings
from motet_shared.errors import InputError

ADMIN = {"Authorization": "Bearer admin"}


def test_a_read_only_folder_of_models_is_left_alone(models, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _mode, **_: path != models)  # root ignores modes
    settings = GatewaySettings(store=str(tmp_path / "store"), admin_key="admin")
    with TestClient(gateway([], settings, models), headers=ADMIN) as client:
        assert "read-only" in client.get("/admin/models").json()["obstacle"]
        refusal = client.post("/admin/models/zh-en/default")
    assert (refusal.status_code, "read-only" in refusal.text) == (409, True)


def test_an_admin_key_that_cannot_be_typed_is_refused_at_the_start(monkeypatch):
    monkeypatch.setenv("MOTET_ADMIN_KEY", "two\nlines")
    with pytest.raises(InputError, match="MOTET_ADMIN_KEY"):
        GatewaySettings()
