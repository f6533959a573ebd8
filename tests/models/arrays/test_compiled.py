import os
import subprocess
import sys

CALLER = """\
from motet_callee import answer
from motet_models.arrays.compiled import kernel

@kernel
def call():
    return answer()
"""
CALLEE = """\
from motet_models.arrays.compiled import inline

@inline
def answer():
    return {}
"""


def test_a_cached_kernel_notices_a_change_in_another_file(tmp_path):
    (tmp_path / "motet_caller.py").write_text(CALLER)
    script = "from motet_caller import call; print(call(), sum(call.stats.cache_hits.values()))"
    environment = os.environ | {"MOTET_CACHE_DIR": str(tmp_path)}

    def answer_and_hits(answer):
        (tmp_path / "motet_callee.py").write_text(CALLEE.format(answer))
        command = [sys.executable, "-B", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert [answer_and_hits(answer) for answer in (1, 1, 2)] == ["1 0", "1 1", "2 0"]
