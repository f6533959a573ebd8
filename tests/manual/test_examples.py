"""Runs the manual's quick examples. `python -m tests.manual` runs the others."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.commands import run_motet, running_motet
from tests.corpus import dialogue_pairs
from tests.manual.examples import MARKS, examples, script, write_samples
from tests.manual.pages import PAGES, blocks
from tests.requirements import require_program

PAIRS = dialogue_pairs(60, seed=1)
EXPECTED = {
    "README.md": '"translatedText":"Where is the station?"',
    "docs/tutorial.md": '"translatedText":"Where is the station?"',
    "docs/translating.md": '"translatedText":"Kindly hold 5 rooms."',
    "docs/operations.md": "zh-en",
}


@pytest.fixture(scope="module")
def settings(models, tmp_path_factory):
    """The variables that lead a command to a running server."""
    store = str(tmp_path_factory.mktemp("manual") / "store")
    found = {"MOTET_ADMIN_KEY": "secret", "MOTET_MODELS": str(models), "MOTET_STORE": store}
    with running_motet("serve", **found) as server:
        yield found | {"MOTET_URL": str(server.client.base_url).rstrip("/"), "NO_PROXY": "*"}


def quick_examples(page):
    return [block for block in examples(page) if "quick" in block.marks]


def run_page(page, settings, folder):
    require_program("curl")
    write_samples(folder, PAIRS)
    (folder / "pairs.tsv").rename(folder / "test.tsv")
    python = shlex.quote(sys.executable)
    commands = f'python() {{ {python} "$@"; }}; motet() {{ python -m motet "$@"; }}\n'
    commands += script(quick_examples(page), settings["MOTET_URL"])
    shell = subprocess.run(
        ["bash", "-c", commands],
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
    )
    assert shell.returncode == 0, shell.stdout + shell.stderr
    return shell.stdout


def test_every_mark_is_known_and_every_quick_example_is_run():
    assert {mark for page in PAGES for block in blocks(page) for mark in block.marks} <= MARKS
    assert set(filter(quick_examples, PAGES)) == {*EXPECTED, "docs/experiments.md"}


@pytest.mark.parametrize("page", EXPECTED)
def test_the_quick_examples(page, settings, tmp_path):
    assert EXPECTED[page] in run_page(page, settings, tmp_path)


def test_the_experiment(settings, tmp_path):
    printed = run_page("docs/experiments.md", settings, tmp_path)
    assert "BLEU" in printed
    corrections = re.search(r"^corrections +(\d+) +(\d+)$", printed, re.MULTILINE)
    assert sum(map(int, corrections.groups())) == len(PAIRS)
    assert re.search(r"^best - fast: [-+]0\.\d+ \(.*\)\n(Arm|Not enough)", printed, re.MULTILINE)
    assert "fast for zh-en" in printed
    refusal = run_motet("experiment", "undo", "trial", **settings)
    assert (refusal.returncode, "nothing to undo" in refusal.stderr) == (2, True)
