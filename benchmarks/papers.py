"""Trains each paper's system, and gives its gain over its best single decoder.

python -m benchmarks.papers DATA OUT [PRESET...]
"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.runner import TestSetRunner
from benchmarks.training import timed_training
from motet import Translator
from motet.corpus import read_corpus
from motet.training.recipe import PRESETS
from motet_models.bundle import Bundle


def main(
    data: Path,
    out: Path,
    presets: Annotated[list[str] | None, typer.Argument()] = None,
    pair: str = "zh-en",
    columns: str = "zh,en",
) -> None:
    test = read_corpus(str(data / "test.tsv"), pair, columns)
    for preset in presets or [name for name, recipe in PRESETS.items() if recipe.strategies]:
        timed_training(f"`{preset}`", data, pair, columns, out / preset, f"--preset={preset}")
        bundle = Bundle.open(out / preset / pair)
        with Translator(bundle) as translator:
            runner = TestSetRunner(translator, pair, test)
            scores = {name: runner.score(plan) for name, plan in bundle.card.strategies.items()}
        gain = scores["best"] - max(scores[system] for system in bundle.card.systems)
        listed = ", ".join(f"{name} {bleu:.2f}" for name, bleu in scores.items())
        print(f"{preset} gains {gain:+.2f}: {listed}", flush=True)


if __name__ == "__main__":
    typer.run(main)
