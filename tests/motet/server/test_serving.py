"""`motet serve` as an operator runs it."""

import os
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from motet.server.banner import is_ready
from tests.commands import running_motet
from tests.fleets import eventually, metric, translate
from tests.requirements import require_module

ADMIN_KEY = "an-admin-key-for-this-test"
SLOW_SERVER = """
import os, signal, time
from motet_shared.serving.middleware import ServerSettings
from motet_shared.serving.server import bind, run_server

def load():
    os.write(1, b"loading\\n")
    time.sleep(600)

if __name__ == "__main__":
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
    settings = ServerSettings(timeout=1, max_requests=1, log_level="warning", workers=2)
    run_server(load, bind("127.0.0.1", 0), settings)
"""


def test_workers_share_their_metrics_and_end_with_their_parent(models):
    with running_motet("serve", "--models", models, "--workers", 2) as server:
        url = server.client.base_url
        for _ in range(10):  # each on a new connection, which either worker may take
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                translate(client)
        assert metric(server.client, 'motet_requests_total{route="/translate",status="200"}') == 10
        assert 'process_cpu_seconds_total{worker="' in server.client.get("/metrics").text
        children = psutil.Process(server.process.pid).children()
        server.process.kill()
        eventually(lambda: not is_ready(url.host, url.port))
        eventually(lambda: all(map(has_ended, children)))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_a_terminal_s_signal_quietly_ends_workers_that_are_still_loading(tmp_path, stop):
    (tmp_path / "slow.py").write_text(SLOW_SERVER)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, tmp_path / "slow.py"], process_group=0, **pipes) as run:
        try:
            assert run.stdout.readline() == "loading\n"
            os.killpg(run.pid, stop)
            _, errors = run.communicate(timeout=25)  # the pipes close with the last worker
        finally:
            run.kill()
    assert run.returncode == 0
    assert "Traceback" not in errors


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(models, tmp_path):
    require_module("schemathesis")
    settings = {"MOTET_ADMIN_KEY": ADMIN_KEY, "MOTET_STORE": str(tmp_path / "store.sqlite")}
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    with running_motet("serve", "--models", models, **settings) as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", "--seed=1", "--max-examples=8"]
        command += [f"--checks={checks},response_schema_conformance", "--generation-database=none"]
        command += ["--phases=examples,fuzzing", "--suppress-health-check=all"]
        command += [f"--header=Authorization: Bearer {ADMIN_KEY}"]
        schema = str(server.client.base_url.join("/openapi.json"))
        run = subprocess.run(
            [*command, schema], cwd=tmp_path, capture_output=True, text=True, timeout=600
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "generated" in run.stdout


def test_the_gateway_alone_loads_neither_numba_nor_models():
    program = """
import sys, motet.cli, motet.server.apps
motet.cli.build_app()
from motet_gateway.api.app import GatewaySettings
motet.server.apps.gateway([], GatewaySettings(cache_url="redis://127.0.0.1", cache_seconds=1))
print({"numba", "motet_models", "motet_services"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
