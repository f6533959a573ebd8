import re
import subprocess
import tomllib
from pathlib import Path

from tests.requirements import require_program

ROOT = Path(__file__).parents[2]


def test_the_image_has_every_extra_that_serving_can_need():
    [extras] = re.findall(r"ARG EXTRAS=(.*)", (ROOT / "deploy" / "Dockerfile").read_text())
    offered = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    assert set(extras.split(",")) == offered.keys() - {"dev", "neural", "oracles"}


def test_the_workflow_passes_actionlint():
    workflow = ROOT / ".github" / "workflows" / "image.yml"
    run = subprocess.run([require_program("actionlint"), workflow], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
