"""A whole fleet on one machine: two Redis servers, the services' replicas, and the gateway."""

import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from motet.server.banner import is_ready, local_address, print_banner
from motet.server.processes import ChildProcess, Supervisor
from motet.starter import starter_models
from motet_models.bundle import open_models
from motet_shared.errors import InputError, MotetError
from motet_shared.serving import wire
from motet_shared.serving.server import DRAIN_SECONDS, bind
from motet_shared.stages import DECODE, PREPARE, SERVICES, provider

_LOOPBACK = "127.0.0.1"
_MOTET = (sys.executable, "-P", "-m", "motet")
_REDIS, _SERVICE, _GATEWAY = range(3)
_MAX_REPLICAS = 64
_OTHER_SERVICES = [name for name in SERVICES if name != DECODE.service]

# Bounded, and never on disk.
_CACHE_CONFIG = """
bind {host}
port {port}
requirepass {password}
save ""
appendonly no
maxmemory 256mb
maxmemory-policy allkeys-lru
"""

# On disk before it acknowledges a write, and never evicting.
_STORE_SOCKET = "store.sock"
_STORE_CONFIG = f"""
port 0
unixsocket {_STORE_SOCKET}
unixsocketperm 600
save ""
appendonly yes
appendfsync always
maxmemory-policy noeviction
"""


def run_fleet(
    models: Path | None,
    host: str,
    port: int,
    scale: Sequence[str],
    data: Path | None,
    variables: Mapping[str, str],
) -> None:
    """Runs until it is told to stop. `variables` are settings for every process."""
    if not shutil.which("redis-server"):
        raise MotetError(
            "`motet fleet` needs redis-server, which is not on the PATH: install it "
            "(`apt install redis-server`, `brew install redis`), or use `motet serve`"
        )
    with ExitStack() as stack:
        with bind(host, port) as listener:  # first, so that a taken port is not found late
            address = local_address(listener)
            models = models or starter_models()
            replicas = parse_scale(scale, _systems(models))
        fleet = _Fleet(stack, models, replicas, variables)
        fleet.reserve_port(host, address[1])
        fleet.start(host, address, data or user_data_path("motet") / "fleet")
        print_banner(*address, [*dict.fromkeys(each.card.pair for each in open_models(models))])
        while True:
            time.sleep(0.5)
            fleet.supervise()


def parse_scale(entries: Iterable[str], systems: Collection[str]) -> dict[str, int]:
    """Replica counts by name. A system's name may start with `decoder-` or `decoder:`."""
    names = [*systems, *_OTHER_SERVICES, "gateway"]
    replicas = {}
    for entry in (each for joined in entries for each in joined.split(",")):
        name, _, count = entry.strip().partition("=")
        name = name.removeprefix("decoder-").removeprefix("decoder:")
        fewest = int(name in ("gateway", "normalizer"))
        if name not in names:
            raise InputError(f"--scale has no {name!r}: choose from {', '.join(names)}")
        if not (count.isdecimal() and fewest <= int(count) <= _MAX_REPLICAS):
            raise InputError(f"write --scale {name}=N, with N from {fewest} to {_MAX_REPLICAS}")
        replicas[name] = int(count)
    if not any(replicas.get(system, 1) for system in systems):
        raise InputError("--scale leaves no decoder: keep at least one")
    return replicas


class _Fleet:
    def __init__(
        self, stack: ExitStack, models: Path, replicas: dict[str, int], variables: Mapping[str, str]
    ) -> None:
        self._stack = stack
        self._models = models
        self._replicas = replicas
        self._variables = dict(variables)
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="motet-")))
        self._services_file = self._scratch / "services"
        self._ports: dict[str, list[int]] = {}
        self._store: tuple[FileLock, ChildProcess] | None = None
        # The store's lock is released only after its Redis has stopped.
        self._locks = stack.enter_context(ExitStack())
        self._supervisor = stack.enter_context(Supervisor(DRAIN_SECONDS + 5))

    def start(self, host: str, address: tuple[str, int], data: Path) -> None:
        self._start_cache()
        if "MOTET_STORE" not in self._variables:
            self._configure_store(data.absolute())
        self._start_missing()
        # The gateway comes last, so that its first answers are not degraded.
        for port in (port for ports in self._ports.values() for port in ports):
            self._supervisor.wait_until(partial(is_ready, _LOOPBACK, port))
        command = [*_MOTET, "gateway", f"--host={host}", f"--port={address[1]}"]
        command += [f"--workers={self._replicas.get('gateway', 1)}"]
        variables = self._variables | {"MOTET_SERVICES": f"file:{self._services_file}"}
        gateway = ChildProcess("gateway", command, f"port {address[1]}", _GATEWAY, variables)
        self._supervisor.start(gateway)
        self._supervisor.wait_until(partial(is_ready, *address))

    def supervise(self) -> None:
        self._supervisor.restart_ended()
        with suppress(MotetError):  # a model is being copied in; the services report it
            self._start_missing()

    def reserve_port(self, host: str = _LOOPBACK, port: int = 0) -> int:
        """Holds a port, so that no outgoing connection takes it while its process is down."""
        listener = self._stack.enter_context(bind(host, port))
        _, port = local_address(listener)
        if sys.platform != "linux":  # only Linux lets the process bind beside this socket
            listener.close()
        return port

    def _start_cache(self) -> None:
        port, password = self.reserve_port(), secrets.token_hex(16)
        config = _CACHE_CONFIG.format(host=_LOOPBACK, port=port, password=password)
        self._supervisor.start(_redis("cache", f"port {port}", config, self._scratch))
        self._variables["MOTET_CACHE_URL"] = f"redis://:{password}@{_LOOPBACK}:{port}"

    def _configure_store(self, folder: Path) -> None:
        """Fleets with one data folder share its store. Whichever holds the lock runs it."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._store = FileLock(folder / "lock"), _redis("store", "", _STORE_CONFIG, folder)
        (self._scratch / "data").symlink_to(folder)  # a socket's path must be short
        self._variables["MOTET_STORE"] = f"unix://{self._scratch / 'data' / _STORE_SOCKET}"
        print(f"For `motet keys` and `motet feedback`: MOTET_STORE=unix://{folder / _STORE_SOCKET}")

    def _start_missing(self) -> None:
        """Starts the store and services that are not running, such as a new system's decoder."""
        if self._store and not self._store[0].is_locked:
            lock, child = self._store
            with suppress(Timeout):
                self._locks.enter_context(lock.acquire(blocking=False))
                self._supervisor.start(child)
        for name in _OTHER_SERVICES:
            self._start_service(name, name, [name])
        for system in [*_systems(self._models), *self._systems_in_use()]:
            arguments = [DECODE.service, f"--systems={system}"]
            self._start_service(system, provider(DECODE.service, system), arguments)

    def _systems_in_use(self) -> list[str]:
        """Those of every version that a normalizer holds: a pinned one may have its own."""
        with (
            suppress(OSError, HTTPException, msgspec.DecodeError),
            closing(HTTPConnection(_LOOPBACK, self._ports[PREPARE.service][0], 0.2)) as connection,
        ):
            connection.request("GET", wire.INVENTORY_PATH)
            inventory = wire.decode(connection.getresponse().read(), wire.Inventory)
            return [system for card in inventory.cards for system in card.systems]
        return []

    def _start_service(self, name: str, label: str, arguments: Sequence[str]) -> None:
        if name in self._ports:
            return
        self._ports[name] = [self.reserve_port() for _ in range(self._replicas.get(name, 1))]
        common = [*_MOTET, "service", *arguments, f"--models={self._models}"]
        variables = {key: one for key, one in self._variables.items() if key != "MOTET_CACHE_URL"}
        for port in self._ports[name]:
            command = [*common, f"--host={_LOOPBACK}", f"--port={port}"]
            child = ChildProcess(label, command, f"port {port}", _SERVICE, variables)
            self._supervisor.start(child)
        urls = [f"http://{_LOOPBACK}:{port}\n" for ports in self._ports.values() for port in ports]
        staged = self._services_file.with_suffix(".new")
        staged.write_text("".join(urls))
        staged.replace(self._services_file)


def _redis(name: str, address: str, config: str, folder: Path) -> ChildProcess:
    return ChildProcess(name, ["redis-server", "-"], address, _REDIS, stdin=config, folder=folder)


def _systems(models: Path) -> list[str]:
    return list(dict.fromkeys(name for each in open_models(models) for name in each.card.systems))
