"""Tunes one decoder of a model again, in a copy, for benchmarks that compare ways of tuning it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from motet.translator import call_stage
from motet.tuning.budget import BUDGETS
from motet.tuning.system_tuner import SystemTuner
from motet_models.arrays.types import Floats
from motet_models.bundle import Draft
from motet_models.optimize.scorer import DevSetScorer
from motet_shared.stages import DECODE
from motet_shared.strategy import Decoding

ROUNDS = 2


@contextmanager
def scratch_draft(model: Path) -> Iterator[Draft]:
    with tempfile.TemporaryDirectory() as copies:
        shutil.copytree(model, Path(copies) / model.name)
        with Draft.revise(Path(copies), model.name) as draft:
            yield draft


def retune_system(draft: Draft, system: str, dev: DevSetScorer) -> None:
    tuner = SystemTuner(draft, system, BUDGETS["quick"], np.random.default_rng(0))
    tuner.validate(dev)
    for left in reversed(range(ROUNDS)):
        tuner.optimize(dev, tuner.decode(dev), is_last=not left)


def decoded_statistics(draft: Draft, system: str, *tests: DevSetScorer) -> list[Floats]:
    """BLEU's statistics of the system's first choices, by each scorer of the same sentences."""
    lists = call_stage(draft, DECODE, Decoding(system), tests[0].sentences)
    return [test.first_statistics(lists) for test in tests]
