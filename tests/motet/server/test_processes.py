"""The supervisor says why a Redis ended."""

import time

import pytest

from motet.server.processes import ChildProcess, Supervisor
from motet_shared.errors import MotetError
from tests.requirements import require_program


def redis(folder):
    config = "port 0\nunixsocket s\nappendonly yes\n"
    return ChildProcess("store", [require_program("redis-server"), "-"], "", 0, {}, config, folder)


def test_a_redis_that_cannot_start_is_quoted(tmp_path):
    (tmp_path / "appendonly.aof").write_text("This is not a log.\n")
    with Supervisor(1) as supervisor:
        supervisor.start(redis(tmp_path))
        with pytest.raises(MotetError, match="Bad file format reading the append only file"):
            supervisor.wait_until(lambda: False)


def test_a_redis_that_is_killed_is_restarted_with_the_cause(tmp_path, capsys):
    with Supervisor(1) as supervisor:
        supervisor.start(child := redis(tmp_path))
        child.process.kill()
        child.process.wait()
        child.started = time.monotonic() - 60
        supervisor.restart_ended()
        assert child.process.poll() is None
    assert (
        "restarting the store: it was killed, perhaps for lack of memory" in capsys.readouterr().err
    )
