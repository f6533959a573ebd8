"""Where the replicas are: at fixed addresses, at every address of a name, or listed in a file."""

import ipaddress
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from motet_shared.errors import InputError

_FILE = "file:"


class ServiceAddress:
    """One entry of `--services`, which can stand for several replicas."""

    def __init__(self, entry: str) -> None:
        self.entry = entry.rstrip("/")
        if not entry.startswith(_FILE):
            _host_and_port(entry)

    def replica_urls(self) -> set[str] | None:
        """The URL of each replica, or None if there is no way to tell just now. It may block."""
        try:
            if not self.entry.startswith(_FILE):
                return _resolve(self.entry)
            listed = Path(self.entry.removeprefix(_FILE)).read_text("utf-8-sig").splitlines()
        except (OSError, UnicodeError):
            return None
        urls: set[str] = set()
        for entry in (entry for line in listed for entry in line.partition("#")[0].split()):
            with suppress(OSError, UnicodeError, InputError):  # one bad line must not hide the rest
                urls |= _resolve(entry.rstrip("/"))
        return urls


def _resolve(url: str) -> set[str]:
    """A URL for each address of the host, since DNS does not balance kept-alive connections."""
    host, port = _host_and_port(url)
    if url.startswith("https:"):  # its certificate is for the name
        return {url}
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [ipaddress.ip_address(address[0]) for *_, address in found]
    # A host that has both kinds of address is one replica.
    hosts = [str(each) for each in addresses if each.version == 4]
    hosts = hosts or [f"[{each}]" for each in addresses]
    return {f"http://{each}:{port}{urlsplit(url).path}" for each in hosts}


def _host_and_port(url: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.hostname, parts.port or 80
    raise InputError(f"{url!r} is not a service's address: write http://host:port, or file:PATH")
