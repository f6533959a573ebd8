"""The real fleet: a process for each replica, and two Redis servers."""

import json
import os
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from motet import Translator
from motet_models.bundle import Draft
from motet_models.search.storage import set_weights
from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs
from tests.fleets import eventually, is_alive, metric, publish_revision, traffic, translate
from tests.requirements import require_program

TEXTS = [chinese for chinese, _ in dialogue_pairs(150, seed=7)]
_LISTED = re.compile(r"^(\S+) .* process (\d+)$", re.MULTILINE)


class Fleet:
    def __init__(self, server, models, log):
        self.client, self.process = server.client, server.process
        self.models, self.log = models, log
        self.ids = {}
        for name, process_id in _LISTED.findall(server.printed):
            self.ids.setdefault(name, []).append(int(process_id))

    def status(self):
        return self.client.get("/status").json()

    def wait_until_whole(self):
        eventually(lambda: self.status()["state"] == "ok")
        eventually(lambda: self.status()["replicas"]["decoder:phrase"] == 2)

    @contextmanager
    def hung(self, *process_ids, wait=True):
        for process_id in process_ids:
            os.kill(process_id, signal.SIGSTOP)
        try:
            yield
        finally:
            for process_id in process_ids:
                os.kill(process_id, signal.SIGCONT)
        if wait:
            self.wait_until_whole()

    def await_restart(self, name):
        while not (listed := _LISTED.match(self.process.stdout.readline())):
            assert self.process.poll() is None
        assert listed[1] == name
        self.ids[name][0] = int(listed[2])


@pytest.fixture(scope="module")
def fleet(models, tmp_path_factory):
    require_program("redis-server")
    folder = tmp_path_factory.mktemp("fleet")
    shutil.copytree(models / "zh-en", folder / "models" / "zh-en")
    options = ["--models", folder / "models", "--data", folder / "data", "--scale", "phrase=2"]
    with (
        (folder / "log").open("a") as log,
        running_motet("fleet", *options, stderr=log, MOTET_STORE="") as server,
    ):
        fleet = Fleet(server, folder / "models", folder / "log")
        yield fleet
    assert fleet.process.returncode == 0
    assert not any(is_alive(each) for ids in fleet.ids.values() for each in ids)


def uncached(fleet, **fields):
    """`explain` passes the cache by."""
    return translate(fleet.client, explain=True, **fields)


def test_it_answers_as_one_process_does(fleet):
    with Translator(fleet.models) as translator:
        for strategy in translator.card("zh", "en").strategies:
            reply = translate(fleet.client, q=TEXTS, strategy=strategy).json()
            assert reply["degraded"] == []
            assert reply["translatedText"] == translator.translate(TEXTS, "zh", "en", strategy)
    assert metric(fleet.client, 'motet_batch_size_count{service="decoder:phrase"}')


def test_status(fleet):
    status = run_motet("status", "--url", fleet.client.base_url)
    assert status.returncode == 0
    for line in ("state +ok", "model +zh-en@", "decoder:phrase +2 up", "cache +up", "store +up"):
        assert re.search(line, status.stdout)


def test_logs_follow_a_request_across_hops_without_its_text(fleet):
    query = {"q": "谢谢 Swordfish。", "source": "zh", "target": "en", "strategy": "pool"}
    headers = {"X-Request-ID": "follow-me"}
    assert fleet.client.post("/translate", params=query, headers=headers).status_code == 200
    fleet.client.post("/translate", params=query | {"api_key": "Swordfish", "source": "Swordfish"})
    fleet.client.get("/Swordfish")
    log = fleet.log.read_text()
    entries = [json.loads(line) for line in log.splitlines()]
    hops = {entry["service"] for entry in entries if entry.get("request_id") == "follow-me"}
    assert hops == {"gateway", "normalizer", "decoder", "rescorer", "combiner"}
    routes = {(each["service"], each.get("route")) for each in entries}
    assert ("decoder", "/v2/decode") in routes
    assert ("decoder", "unknown") not in routes
    assert "swordfish" not in (log + fleet.client.get("/metrics").text).lower()


def test_a_replica_dies_or_hangs_unnoticed_and_is_restarted(fleet):
    with traffic(fleet.client, explain=True) as replies:
        with fleet.hung(fleet.ids["decoder:phrase"][1]):
            eventually(lambda: fleet.status()["replicas"]["decoder:phrase"] == 1)
        os.kill(fleet.ids["decoder:phrase"][0], signal.SIGKILL)
        fleet.await_restart("decoder:phrase")
        fleet.wait_until_whole()
    assert {(reply.status_code, *reply.json()["degraded"]) for reply in replies} == {(200,)}


def test_it_answers_from_what_is_left_and_caches_only_whole_answers(fleet):
    assert translate(fleet.client).json()["degraded"] == []
    with fleet.hung(*fleet.ids["decoder:phrase"], *fleet.ids["combiner"]):
        assert translate(fleet.client).json()["degraded"] == [], "this is cached"
        for _ in range(2):  # and this is not, even the second time
            reply = translate(fleet.client, q="你好，谢谢。").json()
            assert {"combiner", "decoder:phrase"} <= set(reply["degraded"])
        assert run_motet("status", "--url", fleet.client.base_url).returncode == 1

        with fleet.hung(*fleet.ids["decoder:btg-bound"], wait=False):
            reply = uncached(fleet)
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")
            assert fleet.client.get("/readyz").status_code == 503
            assert fleet.client.get("/healthz").status_code == 200
    assert translate(fleet.client, q="你好，谢谢。").json()["degraded"] == []


def test_it_translates_without_either_redis(fleet):
    with fleet.hung(*fleet.ids["cache"], *fleet.ids["store"]):
        reply = translate(fleet.client).json()
        assert (reply["translatedText"], reply["degraded"]) == ("Thank you.", [])


def test_a_model_rolls_out_and_back_without_a_failed_or_mixed_answer(fleet):
    def ramble(draft):
        for system in draft.card.systems:
            set_weights(draft, system, {"words": 50.0, "lm": 0.0})

    def serves(model):
        return replies[-1].json().get("model") == model

    [old] = fleet.status()["models"]
    with traffic(fleet.client, q=TEXTS[:20], strategy="phrase", explain=True) as replies:
        new = publish_revision(fleet.models, ramble)
        eventually(lambda: serves(new))
        assert run_motet("rollback", "--models", fleet.models, "--pair", "zh-en").returncode == 0
        eventually(lambda: serves(old))
    assert {(reply.status_code, *reply.json()["degraded"]) for reply in replies} == {(200,)}
    answers = {(reply.json()["model"], *reply.json()["translatedText"]) for reply in replies}
    assert len(answers) == len({answer[1:] for answer in answers}) == 2


def test_the_services_load_a_pinned_version(fleet):
    [current] = fleet.status()["models"]
    with Draft.revise(fleet.models, "zh-en") as draft:
        draft.save("mark", 1)
        kept = f"zh-en@{draft.publish(make_current=False).card.version}"
    eventually(lambda: translate(fleet.client, model=kept).status_code == 200)
    replies = [translate(fleet.client, model=model).json() for model in (kept, None)]
    assert [(each["model"], each["degraded"]) for each in replies] == [(kept, []), (current, [])]


def test_sigterm_drains_the_gateway(fleet):
    with ThreadPoolExecutor() as threads:
        with fleet.hung(*fleet.ids["normalizer"], wait=False):
            reply = threads.submit(uncached, fleet)
            eventually(lambda: metric(fleet.client, "motet_requests_admitted"))
            os.kill(fleet.ids["gateway"][0], signal.SIGTERM)
            time.sleep(0.5)
        assert reply.result().json()["translatedText"] == "Thank you."
    fleet.await_restart("gateway")


def test_it_is_scaled_while_it_serves(fleet):
    def scale(*counts):
        return run_motet("scale", *counts, "--data", fleet.models.with_name("data"))

    assert "no running decoder" in scale("phrase=0", "btg-bound=0").stderr
    with traffic(fleet.client, explain=True) as replies:
        scaled = scale("phrase=1", "rescorer=2")
        assert re.search(r"^rescorer +2$", scaled.stdout, re.MULTILINE), scaled.stderr
        replicas = fleet.status()["replicas"]
        assert (replicas["decoder:phrase"], replicas["rescorer"]) == (1, 2)
        eventually(lambda: not is_alive(fleet.ids["decoder:phrase"][1]))
    assert {(reply.status_code, *reply.json()["degraded"]) for reply in replies} == {(200,)}

    fleet.client.headers["Connection"] = "close"  # the old gateway closes those that are idle
    with traffic(fleet.client) as replies:
        assert scale("gateway=2").returncode == 0
        eventually(lambda: not is_alive(fleet.ids["gateway"][0]))
    assert {(reply.status_code, *reply.json()["degraded"]) for reply in replies} == {(200,)}


def test_without_redis_it_says_what_to_install(tmp_path):
    fleet = run_motet("fleet", "--models", tmp_path, PATH=str(tmp_path))
    assert fleet.returncode == 1
    assert "needs redis-server" in fleet.stderr
