"""The socket on which a fleet takes `motet scale`. Only the user who runs the fleet can open it."""

import os
import socket
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from motet_shared.errors import InputError, MotetError, UnavailableError

_MOST_BYTES = 1 << 16
_REPLY_SECONDS = 60


class FleetSize(msgspec.Struct, frozen=True):
    address: tuple[str, int]
    """The gateway's."""
    replicas: dict[str, int]
    """Those wanted, by the names that `motet status` shows."""


def default_data() -> Path:
    return user_data_path("motet") / "fleet"


class ControlSocket:
    """Fleets can share a data folder, so each names its socket after its port and process."""

    def __init__(self, data: Path, port: int) -> None:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = data / f"control-{port}-{os.getpid()}.sock"
        self._path.unlink(missing_ok=True)
        self._listener = socket.socket(socket.AF_UNIX)
        with chdir(data):  # a socket's path must be short
            self._listener.bind(self._path.name)
        self._path.chmod(0o600)
        self._listener.listen()

    def answer(self, scale: Callable[[list[str]], FleetSize], seconds: float) -> None:
        """Waits so long for a command, and carries it out."""
        self._listener.settimeout(seconds)
        with suppress(OSError, msgspec.DecodeError), self._listener.accept()[0] as connection:
            connection.settimeout(seconds)
            entries = msgspec.json.decode(_read_line(connection), type=list[str])
            try:
                _write_line(connection, scale(entries))
            except MotetError as error:
                _write_line(connection, str(error))

    def close(self) -> None:
        self._listener.close()
        self._path.unlink(missing_ok=True)


def request_scale(data: Path, port: int | None, entries: Sequence[str]) -> FleetSize:
    """Asks the fleet that runs with this data folder, and on this port if one is given."""
    running = [path for path in data.glob(f"control-{port or '*'}-*.sock") if _is_live(path)]
    if not running:
        raise UnavailableError(
            f"no fleet with the data folder {data} is serving{f' on port {port}' if port else ''}: "
            "give the --data and --port of `motet fleet`"
        )
    if len(running) > 1:
        ports = ", ".join(sorted(path.name.split("-")[1] for path in running))
        raise InputError(f"fleets run on the ports {ports}: choose one with --port")
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            _connect(connection, running[0])
            _write_line(connection, entries)
            reply = msgspec.json.decode(_read_line(connection), type=FleetSize | str)
    except (OSError, msgspec.DecodeError):
        raise UnavailableError(
            "the fleet did not answer: see what it has with `motet status`"
        ) from None
    if isinstance(reply, FleetSize):
        return reply
    raise InputError(reply)


def _is_live(path: Path) -> bool:
    """A fleet that was killed leaves its socket behind."""
    with suppress(ConnectionError, FileNotFoundError), socket.socket(socket.AF_UNIX) as probe:
        _connect(probe, path)
        return True
    return False


def _connect(connection: socket.socket, path: Path) -> None:
    connection.settimeout(_REPLY_SECONDS)
    with chdir(path.parent):
        connection.connect(path.name)


def _read_line(connection: socket.socket) -> bytes:
    with connection.makefile("rb") as stream:
        return stream.readline(_MOST_BYTES)


def _write_line(connection: socket.socket, message: object) -> None:
    connection.sendall(msgspec.json.encode(message) + b"\n")
