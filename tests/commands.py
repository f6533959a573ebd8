"""Running `motet` as a user does."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import httpx

MOTET = [sys.executable, "-m", "motet"]


def run_motet(*arguments, given="", **variables):
    """Runs a command to its end, with `given` on its standard input."""
    return subprocess.run(
        [*MOTET, *map(str, arguments)],
        input=given,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | variables,
        timeout=900,
    )


class Server(NamedTuple):
    process: subprocess.Popen
    printed: str
    client: httpx.Client


@contextmanager
def running_motet(*arguments, stderr=None, **variables):
    """Starts `serve` or `fleet` on a free port, and waits for the curl line."""
    command = [*MOTET, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=stderr, encoding="utf-8", env=os.environ | variables
    ) as process:
        try:
            printed = ""
            while not (url := re.search(r"curl (\S+)/translate", printed)):
                line = process.stdout.readline()
                assert line, f"it stopped after printing:\n{printed}"
                printed += line
            with httpx.Client(base_url=url[1], trust_env=False, timeout=60) as client:
                yield Server(process, printed, client)
        finally:
            process.terminate()
