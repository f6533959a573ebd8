"""The real fleet: a process for each service, and Redis."""

import os
import re
import signal
import time

from motet import Translator
from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs
from tests.requirements import require_program


def translate(fleet, text, **fields):
    request = {"q": text, "source": "zh", "target": "en", "strategy": "pool"} | fields
    return fleet.client.post("/translate", json=request)


def is_alive(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_fleet_answers_as_one_process_does_and_outlives_its_services(models):
    require_program("redis-server")
    texts = [chinese for chinese, _ in dialogue_pairs(150, seed=7)]
    with running_motet("fleet", "--models", models) as fleet:
        listed = re.findall(r"^(\S+) .* process (\d+)$", fleet.printed, re.MULTILINE)
        processes = {name: int(process_id) for name, process_id in listed}
        assert len(set(processes.values())) == 7

        def kill(name):
            os.kill(processes[name], signal.SIGKILL)
            while is_alive(processes[name]):
                time.sleep(0.02)

        with Translator(models) as translator:
            for strategy in translator.card("zh", "en").strategies:
                reply = translate(fleet, texts, strategy=strategy).json()
                assert reply["degraded"] == []
                assert reply["translatedText"] == translator.translate(texts, "zh", "en", strategy)

        kill("decoder:phrase")
        assert translate(fleet, texts).json()["degraded"] == [], "these are cached"
        for _ in range(2):  # and this is not, even the second time
            assert translate(fleet, "你好，谢谢。").json()["degraded"] == ["decoder:phrase"]

        for name in ("redis", "rescorer", "combiner"):
            kill(name)
        reply = translate(fleet, "谢谢。").json()
        assert reply["translatedText"] == "Thank you."
        assert {"combiner", "decoder:phrase"} <= set(reply["degraded"])
        assert fleet.client.get("/readyz").status_code == 200

        kill("decoder:btg-bound")
        reply = translate(fleet, "谢谢。")
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")
        assert fleet.client.get("/readyz").status_code == 503
        assert fleet.client.get("/healthz").status_code == 200

    assert fleet.process.returncode == 0
    assert not any(map(is_alive, processes.values()))


def test_without_redis_it_says_what_to_install(tmp_path):
    fleet = run_motet("fleet", "--models", tmp_path, PATH=str(tmp_path))
    assert fleet.returncode == 1
    assert "needs redis-server" in fleet.stderr
