"""The start-up banner, which says that a gateway is ready and how to try it."""

import json
import shlex
import socket
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from motet_shared.languages import parse_pair

_SAMPLES = {"zh": "你好，火车站在哪里？", "en": "Hello, where is the station?"}
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def local_address(listener: socket.socket) -> tuple[str, int]:
    """The host and port at which this machine reaches a socket."""
    host, port = listener.getsockname()[:2]
    return _WILDCARDS.get(host, host), port


def is_ready(host: str, port: int) -> bool:
    try:
        with closing(HTTPConnection(host, port, timeout=5)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def base_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def print_banner(host: str, port: int, pairs: Sequence[str]) -> None:
    url = base_url(host, port)
    source, target = parse_pair(pairs[-1])
    request = {"q": _SAMPLES.get(source, "Your text"), "source": source, "target": target}
    body = shlex.quote(json.dumps(request, ensure_ascii=sys.stdout.encoding != "utf-8"))
    print(
        f"Serving {', '.join(pairs)} at {url} (API docs at /docs). Ctrl-C stops. Try:\n\n"
        f"  curl {url}/translate -H 'Content-Type: application/json' -d {body}\n",
        flush=True,
    )


def print_banner_when_ready(host: str, port: int, pairs: Sequence[str]) -> None:
    def wait() -> None:
        while not is_ready(host, port):
            time.sleep(0.05)
        print_banner(host, port, pairs)

    threading.Thread(target=wait, daemon=True).start()
