"""Runs the manual's examples in a fresh clone of the last commit, and lists those that it cannot.

    python -m tests.manual [PAGE ...]

It installs Motet and trains several models, so it takes a long time. Later pages use what earlier
ones made. The user's own store and starter model are not touched, on Linux.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.corpus import dialogue_pairs
from tests.manual.examples import examples, free_url, script, write_samples
from tests.manual.pages import PAGES, ROOT

_FIRST = ["README.md", "docs/tutorial.md", "docs/training.md"]


def main(pages):
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "motet")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        write_samples(clone, dialogue_pairs(500))
        environment = {
            name: value
            for name, value in os.environ.items()
            if name != "PYTHONPATH" and (name == "MOTET_CACHE_DIR" or not name.startswith("MOTET_"))
        }
        environment["PATH"] = f"{clone}/.venv/bin{os.pathsep}{environment['PATH']}"
        environment["XDG_DATA_HOME"] = scratch

        outcomes = {}
        for page in pages:
            chosen = [block for block in examples(page) if "needs" not in block.marks]
            shell = ["bash", "-c", script(chosen, free_url())]
            outcomes[page] = subprocess.run(shell, cwd=clone, env=environment).returncode

    for page, status in outcomes.items():
        print(f"{page}: {'FAILED' if status else 'passed'}")
        for block in examples(page):
            if "needs" in block.marks:
                print(f"  {block.place} was not run: it needs {block.marks['needs']}")
    return any(outcomes.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(dict.fromkeys(_FIRST + PAGES))))
