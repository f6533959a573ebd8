"""A whole fleet on one machine: two Redis servers, the services' replicas, and the gateway."""

import secrets
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from motet import cli
from motet.server.banner import is_ready, local_address, print_banner
from motet.server.control import ControlSocket, FleetSize, default_data
from motet.server.processes import ChildProcess, Supervisor
from motet.server.scale import GATEWAY, OTHER_SERVICES, check_decoders, parse_scale
from motet.starter import starter_models
from motet_models.bundle import open_models
from motet_shared.cards import ModelCard
from motet_shared.errors import MotetError
from motet_shared.serving import wire
from motet_shared.serving.server import DRAIN_SECONDS, bind
from motet_shared.stages import DECODE, PREPARE, provider

_LOOPBACK = "127.0.0.1"
_MOTET = (sys.executable, "-P", "-m", "motet")
_REDIS, _SERVICE, _GATEWAY = range(3)
_ROUND_SECONDS = 0.5
_SHARED_MODULES = ("motet_services.app", "motet_services.decoder.service")
"""Imported before the services are forked, so that one copy in memory serves them all."""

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
    data = (data or default_data()).absolute()
    # The port comes first, so that a taken one is not found late.
    with bind(host, port) as listener, ExitStack() as stack:
        models = models or starter_models()
        fleet = _Fleet(stack, listener, models, scale, variables)
        fleet.start(data)
        control = _open_control(stack, data, fleet.address[1])
        print_banner(*fleet.address, [*dict.fromkeys(card.pair for card in _cards(models))])
        while True:
            if control:
                control.answer(fleet.scale, _ROUND_SECONDS)
            else:
                time.sleep(_ROUND_SECONDS)
            fleet.supervise()


def _open_control(stack: ExitStack, data: Path, port: int) -> ControlSocket | None:
    """With a store elsewhere, a fleet can serve without a data folder."""
    try:
        return stack.enter_context(closing(ControlSocket(data, port)))
    except OSError as error:
        print(
            f"motet: for `motet scale`, give a --data that is writable ({error})", file=sys.stderr
        )
        return None


class _Replica(NamedTuple):
    port: int
    reservation: socket.socket
    child: ChildProcess


class _Fleet:
    def __init__(
        self,
        stack: ExitStack,
        listener: socket.socket,
        models: Path,
        scale: Sequence[str],
        variables: Mapping[str, str],
    ) -> None:
        self.address = local_address(listener)
        self._stack = stack
        self._listener = listener
        self._models = models
        self._counts = parse_scale(scale, _systems(models))
        check_decoders(_cards(models), self._counts)
        self._variables = dict(variables)
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="motet-")))
        self._services_file = self._scratch / "services"
        self._replicas: dict[str, list[_Replica]] = {}
        self._store: tuple[FileLock, ChildProcess] | None = None
        # The store's lock is released only after its Redis has stopped.
        self._locks = stack.enter_context(ExitStack())
        self._supervisor = stack.enter_context(Supervisor(DRAIN_SECONDS + 5))
        stack.callback(listener.close)  # so that new connections are refused while it drains

    def start(self, data: Path) -> None:
        for module in _SHARED_MODULES:
            import_module(module)
        self._start_cache()
        if "MOTET_STORE" not in self._variables:
            self._configure_store(data)
        self._start_missing()
        # The gateway comes last, so that its first answers are not degraded.
        for port in self._ports():
            self._supervisor.wait_until(partial(is_ready, _LOOPBACK, port))
        self._start_gateway()
        self._supervisor.wait_until(partial(is_ready, *self.address))

    def supervise(self) -> None:
        self._supervisor.restart_ended()
        self._supervisor.forget_retired()
        # A model is being copied in, which the services report, or no more processes fit.
        with suppress(MotetError, OSError):
            self._start_missing()

    def scale(self, entries: Sequence[str]) -> FleetSize:
        """Starts and stops replicas, without waiting for either."""
        systems = [name for name in self._replicas if name not in OTHER_SERVICES]
        before, asked = self._counts, parse_scale(entries, systems)
        counts = before | asked
        if 0 in asked.values():  # a decoder that is yet to start cannot stand in
            staying = {name: min(count, before.get(name, 1)) for name, count in counts.items()}
            check_decoders(_cards(self._models), staying)
        self._counts = counts
        for name in self._replicas:
            self._resize(name)
        if counts.get(GATEWAY, 1) != before.get(GATEWAY, 1):
            self._supervisor.retire(self._gateway)
            self._start_gateway()
        replicas = {_label(name): len(own) for name, own in self._replicas.items()}
        return FleetSize(self.address, {GATEWAY: counts.get(GATEWAY, 1)} | replicas)

    def _start_gateway(self) -> None:
        """Each gets the same socket, so connections wait for the next and are not refused."""
        descriptor, workers = self._listener.fileno(), self._counts.get(GATEWAY, 1)
        command = [*_MOTET, "gateway", f"--fd={descriptor}", f"--workers={workers}"]
        command.append(f"--models={self._models}")
        variables = self._variables | {"MOTET_SERVICES": f"file:{self._services_file}"}
        self._gateway = ChildProcess(
            GATEWAY, command, f"port {self.address[1]}", _GATEWAY, variables, files=[descriptor]
        )
        self._supervisor.start(self._gateway)

    def _reserve_port(self) -> tuple[int, socket.socket]:
        """Holds a port, so that no outgoing connection takes it while its process is down."""
        reservation = self._stack.enter_context(bind(_LOOPBACK, 0))
        _, port = local_address(reservation)
        if sys.platform != "linux":  # only Linux lets the process bind beside this socket
            reservation.close()
        return port, reservation

    def _start_cache(self) -> None:
        (port, _), password = self._reserve_port(), secrets.token_hex(16)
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
        for name in OTHER_SERVICES:
            self._resize(name)
        for system in [*_systems(self._models), *self._systems_in_use()]:
            self._resize(system)

    def _systems_in_use(self) -> list[str]:
        """Those of every version that a normalizer holds: a pinned one may have its own."""
        port = self._replicas[PREPARE.service][0].port
        with (
            suppress(OSError, HTTPException, msgspec.DecodeError),
            closing(HTTPConnection(_LOOPBACK, port, 0.2)) as connection,
        ):
            connection.request("GET", wire.INVENTORY_PATH)
            inventory = wire.decode(connection.getresponse().read(), wire.Inventory)
            return [system for card in inventory.cards for system in card.systems]
        return []

    def _resize(self, name: str) -> None:
        """Brings a service, or a system's decoder, to the number of replicas that is wanted."""
        replicas, count = self._replicas.setdefault(name, []), self._counts.get(name, 1)
        if len(replicas) == count:
            return
        while len(replicas) < count:
            replicas.append(self._start_replica(name))
        while len(replicas) > count:
            surplus = replicas.pop()
            self._supervisor.retire(surplus.child)
            surplus.reservation.close()
        staged = self._services_file.with_suffix(".new")
        staged.write_text("".join(f"http://{_LOOPBACK}:{port}\n" for port in self._ports()))
        staged.replace(self._services_file)

    def _start_replica(self, name: str) -> _Replica:
        port, reservation = self._reserve_port()
        service = [name] if name in OTHER_SERVICES else [DECODE.service, f"--systems={name}"]
        arguments = ["service", *service, f"--models={self._models}"]
        arguments += [f"--host={_LOOPBACK}", f"--port={port}"]
        command, main = [*_MOTET, *arguments], partial(cli.main, arguments)
        variables = {key: one for key, one in self._variables.items() if key != "MOTET_CACHE_URL"}
        child = ChildProcess(_label(name), command, f"port {port}", _SERVICE, variables, main=main)
        self._supervisor.start(child)
        return _Replica(port, reservation, child)

    def _ports(self) -> list[int]:
        return [replica.port for replicas in self._replicas.values() for replica in replicas]


def _label(name: str) -> str:
    return name if name in OTHER_SERVICES else provider(DECODE.service, name)


def _redis(name: str, address: str, config: str, folder: Path) -> ChildProcess:
    return ChildProcess(name, ["redis-server", "-"], address, _REDIS, stdin=config, folder=folder)


def _cards(models: Path) -> list[ModelCard]:
    return [bundle.card for bundle in open_models(models)]


def _systems(models: Path) -> list[str]:
    return list(dict.fromkeys(name for card in _cards(models) for name in card.systems))
