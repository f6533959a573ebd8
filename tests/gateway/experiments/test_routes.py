"""Experiments as operators and clients meet them: two real gateways on one Redis."""

import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.commands import run_motet, running_motet
from tests.stores import durable_redis

ADMIN = {"Authorization": "Bearer admin secret"}
ARMS = {"a": {"strategy": "fast"}, "b": {"strategy": "best", "weight": 2}}
REQUEST = {"q": "谢谢。", "source": "zh", "target": "en"}


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with durable_redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


def serving(models, store, *options, **settings):
    options = ("--models", models, "--store", store, *options)
    return running_motet("serve", *options, MOTET_ADMIN_KEY="admin secret", **settings)


@pytest.fixture(scope="module")
def gateways(models, redis, tmp_path_factory):
    with ExitStack() as stack:
        cache = stack.enter_context(durable_redis(tmp_path_factory.mktemp("cache")))
        options = ("--cache-url", cache.url, "--keep-corrections")
        yield [stack.enter_context(serving(models, redis.url, *options)).client for _ in range(2)]


@pytest.fixture
def trial(gateways):
    """The first gateway, with an experiment running."""
    assert start(gateways[0]).status_code == 200
    yield gateways[0]
    assert gateways[1].delete("/experiments/trial/results", headers=ADMIN).status_code == 200


def start(client, name="trial", **plan):
    return client.put(f"/experiments/{name}", json={"arms": ARMS} | plan, headers=ADMIN)


def translate(client, **fields):
    return client.post("/translate", json=REQUEST | fields).raise_for_status().json()


def feedback(client, item_id, **fields):
    return client.post("/feedback", json={"id": item_id} | fields)


def report(client):
    return client.get("/experiments/trial", headers=ADMIN).raise_for_status().json()


def total(client, field):
    return sum(arm[field] for arm in report(client)["arms"].values())


def test_gateways_agree_and_their_counts_add_up(trial, gateways):
    def visit(user):
        replies = [translate(client, user=user) for client in gateways]
        assert replies[0]["experiment"] == replies[1]["experiment"]
        assert replies[0]["strategy"] == ARMS[replies[0]["experiment"]["arm"]]["strategy"]
        return replies[0]["experiment"]["arm"]

    with ThreadPoolExecutor(8) as pool:  # one text, so all but the first few are cache hits
        users = Counter(pool.map(visit, map(str, range(150))))
    anonymous = Counter(translate(client)["experiment"]["arm"] for client in gateways * 10)
    assert not translate(trial, user="1", strategy="best").get("experiment")
    for client in gateways:
        for name, arm in report(client)["arms"].items():
            assert (arm["users"], arm["anonymous"]) == (users[name], anonymous[name])
            assert arm["requests"] == 2 * users[name] + anonymous[name]


def test_feedback_reaches_the_report_through_any_gateway(trial, gateways):
    reply = translate(trial, q=["谢谢。", "你好。"], user="ann")
    first, second = reply["id"]
    receipt = feedback(gateways[1], first, rating=1).json()  # before the id is in the store
    assert receipt == {"score": 1, "experiment": reply["experiment"]}
    assert feedback(trial, first, rating=0.5).status_code == 200
    assert 0 < feedback(trial, second, correction="Hello there.").json()["score"] < 1
    assert feedback(trial, second, correction="Hello.").json()["score"] == 1
    arm = report(trial)["arms"][reply["experiment"]["arm"]]
    fields = ("ratings", "corrections", "feedback_users", "mean_feedback")
    assert [arm[field] for field in fields] == [1, 1, 1, 0.75]

    for unknown in ("", "nonsense", "0" * 32, "f" * 32):
        assert feedback(trial, unknown, rating=1).status_code == 404
    bad = ({}, {"rating": 2}, {"rating": "good"}, {"correction": " "})
    for fields in (*bad, {"rating": 1, "correction": "Both."}):
        assert feedback(trial, first, **fields).status_code == 400


def test_promotion_holds_on_every_gateway_until_it_is_undone(trial, gateways):
    route = "/experiments/trial/promote"
    assert trial.post(route, json={"arm": "z"}, headers=ADMIN).status_code == 400
    assert trial.post(route, json={"arm": "a"}, headers=ADMIN).json()["stopped"]
    assert [translate(client)["strategy"] for client in gateways] == ["fast", "fast"]
    assert translate(trial, strategy="best")["strategy"] == "best"
    assert trial.get("/experiments", headers=ADMIN).json()["defaults"]["zh-en"] == "fast"
    assert trial.delete(route, headers=ADMIN).status_code == 200
    assert [translate(client)["strategy"] for client in gateways] == ["best", "best"]


def test_bad_plans_are_refused_with_their_cause(trial):
    for plan, status, cause in [
        ({"arms": ARMS | {"c": {"strategy": "nonsense"}}}, 400, "no strategy 'nonsense'"),
        ({"arms": ARMS | {"c": {"strategy": "fast", "weight": -1}}}, 400, "weight"),
        ({"arms": ARMS | {"c": {"strategy": "fast", "weight": 0}}}, 400, "weight"),
        ({"arms": {"a": ARMS["a"]}}, 400, "arms"),
        ({"arms": {name: {"strategy": "fast", "shadow": True} for name in "ab"}}, 400, "shadow"),
        ({"traffic": 50}, 400, "traffic"),
        ({"share": 0.5}, 400, "share"),
        ({"pair": "es-en"}, 400, "es-en"),
        ({"pair": "zh-en"}, 409, "trial is running"),
    ]:
        reply = start(trial, "other", **plan)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    assert start(trial, "<b>").status_code == 400
    assert trial.get("/experiments/other", headers=ADMIN).status_code == 404


def test_every_admin_route_needs_the_key(gateways):
    paths = gateways[0].get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths if "/experiments" in path for method in paths[path]]
    assert routes
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer admin"}):
            assert gateways[0].request(method, path, headers=headers).status_code == 401


def test_an_outage_stops_feedback_but_loses_nothing(trial, redis):
    before = translate(trial, user="ann")
    assert feedback(trial, before["id"], rating=1).status_code == 200
    redis.kill()
    during = translate(trial, user="ann")
    refused = feedback(trial, during["id"], rating=0).status_code
    redis.start()
    assert (refused, during["experiment"]) == (503, before["experiment"])
    assert feedback(trial, during["id"], rating=0).status_code == 200
    assert (total(trial, "ratings"), total(trial, "requests")) == (2, 2)


def test_kept_corrections_become_a_corpus(gateways, redis):
    request = {"q": "Thank you.", "source": "en", "target": "zh"}
    item_id = translate(gateways[0], **request)["id"]
    for correction in ("多谢", "多谢。"):
        assert feedback(gateways[1], item_id, correction=correction).status_code == 200
    options = ("--pair", "en-zh", "--store", redis.url)
    assert run_motet("feedback", "export", *options).stdout == "Thank you.\t多谢。\n"
    assert run_motet("feedback", "delete", *options).returncode == 0
    assert run_motet("feedback", "export", *options).returncode == 2


def test_feedback_and_assignment_outlive_kill_9(models, tmp_path):
    users = list(map(str, range(20)))
    with serving(models, tmp_path / "store") as server:
        assert feedback(server.client, translate(server.client)["id"], rating=1).status_code == 404
        start(server.client)
        replies = [translate(server.client, user=user) for user in users]
        assert all(feedback(server.client, each["id"], rating=1).is_success for each in replies)
        server.process.send_signal(signal.SIGKILL)
    with serving(models, tmp_path / "store", "--workers", 2) as server:
        assert total(server.client, "ratings") == 20
        again = [translate(server.client, user=user)["experiment"] for user in users]
        assert again == [each["experiment"] for each in replies]


def test_required_keys_and_closed_admin_routes(models, tmp_path):
    store = ("--store", tmp_path / "store")
    key = run_motet("keys", "create", "app", "--per-minute", 3, *store).stdout.strip()
    options = ("--models", models, "--require-keys", "--log-level", "info", *store)
    with running_motet("serve", *options, stderr=subprocess.STDOUT) as (process, _, client):
        replies = [
            client.post("/translate", json=REQUEST),
            client.post("/feedback", json={"id": "0", "rating": 1}),
            client.get("/experiments", headers={"Authorization": f"Bearer {key}"}),
            client.post("/translate", json=REQUEST | {"api_key": key}),
            client.post("/translate", json=REQUEST, params={"api_key": key}),
            client.post("/translate", json=REQUEST, headers={"Authorization": f"Bearer {key}"}),
            client.post("/translate", json=REQUEST | {"api_key": key}),
        ]
        metrics = client.get("/metrics").text
        process.terminate()
        logged = process.stdout.read()
    assert [reply.status_code for reply in replies] == [403, 403, 403, 200, 200, 200, 429]
    assert int(replies[-1].headers["Retry-After"]) > 0
    assert "/translate" in logged
    assert key not in logged + metrics

    listed = run_motet("keys", "list", *store).stdout
    assert "app" in listed
    assert key not in listed
    assert run_motet("keys", "revoke", "app", *store).returncode == 0
    assert run_motet("keys", "list", *store).stdout == "No keys.\n"
