"""docker-compose.yml, as Compose reads it, with its containers run as local processes."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from motet.server.banner import is_ready
from tests.commands import MOTET
from tests.fleets import eventually, translate
from tests.requirements import require, require_program

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs" / "deployment.md"

# Stands in for Docker's DNS, from a file that the test keeps. No other name is ever looked up.
SITE = """
import json, os, socket
resolve = socket.getaddrinfo
def getaddrinfo(host, *arguments, **settings):
    with open(os.environ["TEST_HOSTS"]) as file:
        addresses = [host] if host.startswith("127.") else json.load(file).get(host)
    if not addresses:
        raise socket.gaierror(socket.EAI_NONAME, host)
    return [found for each in addresses for found in resolve(each, *arguments, **settings)]
socket.getaddrinfo = getaddrinfo
"""


def compose_config(*options):
    def works(command):
        found = shutil.which(command[0])
        return found and not subprocess.run([*command, "version"], capture_output=True).returncode

    command = next(filter(works, (["docker", "compose"], ["docker-compose"])), None)
    require(command, "Docker Compose 2 is not installed")
    config = [*command, *options, "config", "--format", "json"]
    return json.loads(subprocess.check_output(config, cwd=ROOT))["services"]


class Containers:
    """Each has a loopback address of its own, and so keeps the port that the file gives it."""

    def __init__(self, folder, held):
        self.services = compose_config()
        self.hosts = {}
        self._folder, self._held = folder, held
        self._network = f"127.{1 + os.getpid() % 250}.{os.getpid() // 250 % 250}"
        self._count = 0
        (folder / "sitecustomize.py").write_text(SITE)

    def start(self, name):
        service = self.services[name]
        self._count += 1
        host = f"{self._network}.{self._count}"
        command = [self._local(word) for word in service["command"]]
        if service["image"].startswith("redis"):
            (self._folder / "data").mkdir(exist_ok=True)
            command += ["--bind", host, "--protected-mode", "no"]  # as the image has it
        else:
            command = [*MOTET, *command]
        given = {key: self._local(one) for key, one in service.get("environment", {}).items()}
        variables = os.environ | {
            "MOTET_MODELS": self._local("/models"),  # these three are the Dockerfile's
            "MOTET_HOST": host,
            "MOTET_PORT": "5000",
            "TEST_HOSTS": str(self._folder / "hosts"),
            "PYTHONPATH": os.pathsep.join([str(self._folder), os.environ.get("PYTHONPATH", "")]),
        }
        process = subprocess.Popen(command, env=variables | given, stdout=subprocess.DEVNULL)
        self._held.enter_context(process)
        self._held.callback(process.kill)
        network = service["networks"].get("private") or {}
        for known_as in (name, *network.get("aliases", ())):
            self.hosts.setdefault(known_as, []).append(host)
        (self._folder / "hosts.new").write_text(json.dumps(self.hosts))
        (self._folder / "hosts.new").replace(self._folder / "hosts")
        return process

    def _local(self, word):
        """Volumes are folders. Redis's client looks names up outside Python."""
        if word in ("/models", "/data"):
            return f"{self._folder}{word}"
        name = word.removeprefix("redis://").partition(":")[0]
        return word.replace(name, self.hosts[name][0]) if word.startswith("redis://") else word


def test_only_the_gateway_is_published_and_only_the_trainer_writes_models():
    services = compose_config()
    ports = {name: each["ports"] for name, each in services.items() if "ports" in each}
    assert [(name, port["host_ip"]) for name, [port] in ports.items()] == [("gateway", "127.0.0.1")]
    writers = [
        name
        for name, service in services.items()
        for volume in service.get("volumes", [])
        if volume["source"] == "models" and not volume.get("read_only")
    ]
    assert writers == ["trainer"]


def test_no_system_is_listed_and_the_gateway_and_prometheus_find_every_service(tmp_path):
    """With the override file that docs/deployment.md gives for a system's own containers."""
    [override] = re.findall(r"```yaml\n(services:.*?)```", DOCS.read_text(), re.DOTALL)
    (tmp_path / "override.yml").write_text(override)
    files = ["-f", "docker-compose.yml", "-f", tmp_path / "override.yml"]
    services = compose_config(*files, "--profile", "full")
    served = {name: each for name, each in services.items() if each["command"][0] == "service"}
    held = {name: each.get("environment", {}).get("MOTET_SYSTEMS") for name, each in served.items()}
    assert (held["decoder"], held["decoder-phrase"]) == ("trained", "phrase")

    known = re.findall(r"http://(\w+):5000", services["gateway"]["environment"]["MOTET_SERVICES"])
    assert f"[{', '.join(known)}]" in (ROOT / "deploy/prometheus/prometheus.yml").read_text()
    for name, each in served.items():
        aliases = (each["networks"]["private"] or {}).get("aliases", [])
        assert len({name, *aliases} & set(known)) == 1


def test_only_the_engines_decoder_has_their_keys_and_a_way_out():
    services = compose_config("--profile", "full")
    served = {name: each for name, each in services.items() if each["command"][0] == "service"}
    for name, each in served.items():
        is_engines = name == "decoder-engines"
        assert (set(each["networks"]) != {"private"}) == is_engines
        assert ("MOTET_ENGINE_KEYS" in each.get("environment", {})) == is_engines
    assert "MOTET_ENGINE_KEYS" not in services["gateway"]["environment"]


def test_only_the_neural_trainer_has_pytorch():
    services = compose_config("--profile", "full", "--profile", "neural-trainer")
    trainer = services["neural-trainer"]
    assert {"ja", "neural"} <= set(trainer["build"]["args"]["EXTRAS"].split(","))
    assert {"/models", "/hub"} <= {each["target"] for each in trainer["volumes"]}
    assert services["decoder"]["image"] == services["gateway"]["image"] != trainer["image"]


def can_bind(host, port):
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError:
            return False
    return True


def test_its_own_commands_make_a_fleet_that_scales(models, tmp_path):
    require_program("redis-server")
    if not (can_bind("127.0.0.2", 5000) and can_bind("127.0.0.2", 6379)):
        pytest.skip("ports 5000 and 6379 are not free on a second loopback address")
    shutil.copytree(models / "zh-en", tmp_path / "models" / "zh-en")
    with ExitStack() as held:
        containers = Containers(tmp_path, held)
        assert containers.start("trainer").wait() == 0
        assert not (tmp_path / "models" / "en-zh").exists(), "it trains no starter beside a model"
        needed = containers.services["gateway"]["depends_on"]
        assert set(needed) == set(containers.services) - {"trainer", "gateway"}
        started = {name: containers.start(name) for name in needed}
        for name in needed.keys() - {"cache", "store"}:
            eventually(lambda name=name: is_ready(containers.hosts[name][0], 5000))
        containers.start("gateway")
        [host] = containers.hosts["gateway"]
        eventually(lambda: is_ready(host, 5000))

        client = held.enter_context(httpx.Client(base_url=f"http://{host}:5000", trust_env=False))
        assert client.get("/status").json()["state"] == "ok", "every system has a decoder"
        reply = translate(client).json()
        assert (reply["translatedText"], reply["degraded"]) == ("Thank you.", [])

        containers.start("decoder")
        eventually(lambda: client.get("/status").json()["replicas"]["decoder:phrase"] == 2)
        started["decoder"].kill()
        assert translate(client, q="你好。").json()["degraded"] == []
