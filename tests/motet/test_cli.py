import json
import shutil
import socket
import subprocess
import sys

import pytest

from tests.commands import MOTET, run_motet, running_motet

ZH_EN = ("--source", "zh", "--target", "en")


def test_help_imports_nothing_heavy():
    program = """
import sys, motet.cli
motet.cli.build_app()
print({"fastapi", "numba", "numpy", "rich"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_translate_answers_each_line_as_it_arrives(models):
    command = [*MOTET, "translate", "--models", models, *ZH_EN]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("谢谢。\n".encode())
        process.stdin.flush()
        assert process.stdout.readline() == b"Thank you.\n"
        assert process.communicate("\n你好。".encode())[0] == b"\nHello.\n"
    assert process.returncode == 0


def test_workers_share_the_port(models):
    with running_motet("serve", "--models", models, "--workers", 2) as server:
        request = {"q": "谢谢。", "source": "zh", "target": "en"}
        assert server.client.post("/translate", json=request).json()["degraded"] == []
    assert server.process.returncode == 0


def remove(model):
    shutil.rmtree(model)


def truncate(model):
    for path in model.rglob("*.npy"):
        path.write_bytes(path.read_bytes()[:-1])


def advance_format(model):
    (model / "manifest.json").write_text(json.dumps({"format": 1000}))


@pytest.mark.parametrize(
    ("command", "harm", "cause"),
    [
        (["serve", "--port=0"], remove, "no model"),
        (["serve", "--port=0"], truncate, "damaged"),
        (["serve", "--port=0", "--workers=2"], truncate, "damaged"),
        (["translate", *ZH_EN], truncate, "damaged"),
        (["translate", *ZH_EN], advance_format, "upgrade Motet"),
    ],
)
def test_a_bad_model_is_a_message(models, tmp_path, command, harm, cause):
    harm(shutil.copytree(models / "zh-en", tmp_path / "zh-en"))
    finished = run_motet(*command, "--models", tmp_path, given="谢谢。\n")
    assert (finished.returncode, finished.stdout) == (1, "")
    assert cause in finished.stderr
    assert "Traceback" not in finished.stderr


def test_a_taken_port_is_a_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run_motet("serve", "--models", tmp_path, "--port", taken.getsockname()[1])
    assert finished.returncode == 2
    assert "choose another" in finished.stderr
