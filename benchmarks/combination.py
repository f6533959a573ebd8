"""`motet combine` on real systems' outputs: tuned on the odd lines, and scored on the even ones.

python -m benchmarks.combination FOLDER [--aligner NAME]... [--cross-validate]

FOLDER holds hyp.*.en and ref.*.en. With --cross-validate the even lines are not read: each half
of the odd lines is scored with weights from the other, which is how to compare designs.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from msgspec import convert
from sacrebleu import corpus_bleu

from motet.combination import combine, read_outputs, tune
from motet_shared.combining import DEFAULT_ALIGNER, FormAligner, Outputs, text_options


def main(
    folder: Path,
    aligner: Annotated[list[str] | None, typer.Option()] = None,
    cross_validate: bool = False,
) -> None:
    files = sorted(folder.glob("hyp.*.en"))
    names = [path.name for path in files]
    outputs, references = read_outputs(files), read_outputs(sorted(folder.glob("ref.*.en")))
    odd, even = slice(0, None, 2), slice(1, None, 2)
    halves = slice(0, None, 4), slice(2, None, 4)
    folds = [halves, halves[::-1]] if cross_validate else [(odd, even)]
    tested = [line for _, test in folds for line in outputs[test]]
    expected = [line for _, test in folds for line in references[test]]
    singles = [bleu(system, expected) for system in zip(*tested, strict=True)]
    print(f"best single system: {max(singles):.2f}")

    for name in aligner or [DEFAULT_ALIGNER]:
        untuned = text_options("en", len(files), convert(name, FormAligner), None, False)
        combined, tuning, combining = [], 0.0, 0.0
        for fitting, test in folds:
            start = time.process_time()
            tuned = tune(untuned, names, outputs[fitting], references[fitting], None)
            middle = time.process_time()
            options = text_options("en", len(files), None, tuned, False)
            combined += combine(options, outputs[test], None)
            tuning, combining = tuning + middle - start, combining + time.process_time() - middle
        print(
            f"{name}: untuned {bleu(combine(untuned, tested, None), expected):.2f}, "
            f"tuned {bleu(combined, expected):.2f}; CPU {tuning / len(folds):.0f} s to tune, "
            f"{1000 * combining / len(tested):.1f} ms a line to combine"
        )


def bleu(translations: Sequence[str], references: Sequence[Outputs]) -> float:
    return float(corpus_bleu(translations, list(zip(*references, strict=True))).score)


if __name__ == "__main__":
    typer.run(main)
