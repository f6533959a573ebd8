"""The supervisor says why a process ended, and a fork is as good as a new program."""

import os
import sys
import time
from pathlib import Path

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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_fork_has_its_own_variables_and_status_and_none_of_the_parents_files(tmp_path):
    def main():
        is_closed = not Path(f"/proc/self/fd/{file.fileno()}").is_symlink()
        os.write(1, f"{os.environ['OWN']} {is_closed} {os.getpgrp() == os.getpid()}".encode())
        sys.exit(3)

    with (tmp_path / "file").open("w") as file, Supervisor(1) as supervisor:
        supervisor.start(ChildProcess("decoder", ["false"], "", 0, {"OWN": "own"}, main=main))
        with pytest.raises(MotetError, match="it ended with status 3\n  own True True"):
            supervisor.wait_until(lambda: False)
    assert "OWN" not in os.environ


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
