"""Real stores for tests and benchmarks."""

import subprocess
import time
from contextlib import contextmanager

from tests.requirements import require_program


class DurableRedis:
    """A Redis that keeps its data in `folder`, whose path must be short enough for a socket."""

    def __init__(self, folder):
        self._socket = folder / "s"
        self._command = [require_program("redis-server"), "--port", "0", "--dir", folder]
        self._command += ["--unixsocket", self._socket, "--save", ""]
        self._command += ["--appendonly", "yes", "--appendfsync", "always"]
        self.url = f"unix://{self._socket}"

    def start(self):
        import redis

        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        with redis.Redis.from_url(self.url) as client:
            while self.process.poll() is None:
                try:
                    return client.dbsize()
                except redis.ConnectionError:
                    time.sleep(0.01)
        raise AssertionError("Redis did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def durable_redis(folder):
    server = DurableRedis(folder)
    server.start()
    try:
        yield server
    finally:
        server.kill()
