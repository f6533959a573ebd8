"""A whole fleet on one machine: Redis, a process for each service, and the gateway."""

import secrets
import shutil
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from motet.greeting import greet, is_ready, reachable
from motet.processes import Processes
from motet.starter import starter_models
from motet_models.bundle import open_models
from motet_shared.errors import MotetError
from motet_shared.serving.web import bind
from motet_shared.stages import DECODE, SERVICES, provider
from motet_shared.strategy import ModelCard

_LOOPBACK = "127.0.0.1"
_MOTET = (sys.executable, "-P", "-m", "motet")

# Bounded, and never on disk. It comes on standard input, where other users cannot read it.
_REDIS_CONFIG = """
bind {host}
port {port}
requirepass {password}
save ""
appendonly no
maxmemory 256mb
maxmemory-policy allkeys-lru
"""


def run_fleet(models: Path | None, host: str, port: int, cache_seconds: int) -> None:
    """Runs until it is told to stop or its gateway ends. It outlives the loss of any service."""
    if not (redis := shutil.which("redis-server")):
        raise MotetError(
            "`motet fleet` needs redis-server, which is not on the PATH: install it "
            "(`apt install redis-server`, `brew install redis`), or use `motet serve`"
        )
    with ExitStack() as claimed:

        def claim(host: str = _LOOPBACK, port: int = 0) -> socket.socket:
            return claimed.enter_context(bind(host, port))

        gateway_host, gateway_port = reachable(claim(host, port))
        models = models or starter_models()
        cards = [bundle.card for bundle in open_models(models)]
        services = _service_arguments(cards)
        ports = {name: reachable(claim())[1] for name in ("redis", *services)}

    with Processes() as processes:
        password = secrets.token_hex(16)
        config = _REDIS_CONFIG.format(host=_LOOPBACK, port=ports["redis"], password=password)
        _report("redis", ports["redis"], processes.start("redis", [redis, "-"], given=config))
        for name, arguments in services.items():
            address = (f"--host={_LOOPBACK}", f"--port={ports[name]}")
            command = [*_MOTET, "service", *arguments, f"--models={models}", *address]
            _report(name, ports[name], processes.start(name, command))
        # The gateway comes last, so that its first answers are whole.
        for name in services:
            processes.wait_until(partial(is_ready, _LOOPBACK, ports[name]))
        settings = {
            "MOTET_SERVICES": ",".join(f"http://{_LOOPBACK}:{ports[name]}" for name in services),
            "MOTET_CACHE_URL": f"redis://:{password}@{_LOOPBACK}:{ports['redis']}",
            "MOTET_CACHE_SECONDS": str(cache_seconds),
        }
        command = [*_MOTET, "gateway", f"--host={host}", f"--port={gateway_port}"]
        _report("gateway", gateway_port, processes.start("gateway", command, settings))
        processes.wait_until(partial(is_ready, gateway_host, gateway_port))
        greet(gateway_host, gateway_port, [card.pair for card in cards])
        _supervise(processes)


def _service_arguments(cards: Sequence[ModelCard]) -> dict[str, list[str]]:
    """By name, what follows `motet service`. Each system has a decoder of its own."""
    systems = dict.fromkeys(system for card in cards for system in card.systems)
    return {name: [name] for name in SERVICES if name != DECODE.service} | {
        provider(DECODE.service, system): [DECODE.service, f"--systems={system}"]
        for system in systems
    }


def _report(name: str, port: int, process_id: int) -> None:
    print(f"{name:<24} port {port:<6} process {process_id}", flush=True)


def _supervise(processes: Processes) -> None:
    while "gateway" in processes.running:
        time.sleep(0.2)
        for name in processes.reap():
            print(f"motet: the {name} has stopped", file=sys.stderr)
    raise MotetError("the fleet has no gateway: start it again")
