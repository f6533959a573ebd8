"""Real stores for tests and benchmarks."""

import socket
import subprocess
import time
from contextlib import aclosing, asynccontextmanager, contextmanager

import pytest

from motet_gateway.store import open_store
from tests.requirements import require_program


class DurableRedis:
    """A Redis that keeps its data in `folder`, whose path must be short enough for a socket."""

    def __init__(self, folder, *options, config=None):
        self.folder, self._socket = folder, folder / "s"
        self._command = [require_program("redis-server"), *([config] if config else [])]
        self._command += ["--port", "0", "--dir", folder, "--unixsocket", self._socket]
        if not config:
            self._command += ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
        self._command += map(str, options)
        self.url = f"unix://{self._socket}"

    def start(self):
        import redis

        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                return self.call("PING")
            except redis.ConnectionError:
                time.sleep(0.01)
        raise AssertionError("Redis did not start")

    def call(self, *command):
        import redis

        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def durable_redis(folder, *options, config=None):
    folder.mkdir(exist_ok=True)
    server = DurableRedis(folder, *options, config=config)
    server.start()
    try:
        yield server
    finally:
        server.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def run_on_small_disk(folder, size, *command):
    """Runs a command for which the folder is a file system of that size."""
    private = [require_program("unshare"), "--map-root-user", "--mount", "sh", "-c"]
    mount = f'mount -t tmpfs -o size={size} tmpfs "$0"'
    if subprocess.run([*private, mount, folder], capture_output=True).returncode:
        pytest.skip("this kernel lets no user mount a tmpfs")  # which CI cannot install
    script = f'{mount} && exec "$@"'
    return subprocess.run([*private, script, folder, *command], capture_output=True, text=True)


@asynccontextmanager
async def new_store(kind, folder):
    """An empty store, "sqlite" or "redis", whose files are in `folder`."""
    if kind == "sqlite":
        async with aclosing(open_store(str(folder / "s"))) as store:
            yield store
    else:
        with durable_redis(folder) as server:
            async with aclosing(open_store(server.url)) as store:
                yield store
