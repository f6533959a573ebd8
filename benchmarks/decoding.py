"""`phrase` beside moses2, on moses2's own model: agreement, and speed at equal model score.

python -m benchmarks.decoding MOSES2 MOSES_INI TOKENISED_TEXT...
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.moses2 import Moses2
from motet.moses.importer import import_moses
from motet.moses.lines import decode_lines
from motet_models.bundle import Bundle
from motet_shared.strategy import Decoding

RUNS = 2
WIDE_POP_LIMIT = 1000
POP_LIMITS = [round(20 * 1.1**step) for step in range(50)]
TOLERANCE = 0.002


def main(moses2: Path, moses_ini: Path, texts: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        peer = Moses2(moses2, moses_ini, Path(scratch))
        bundle = import_moses(moses_ini, "zh-en", Path(scratch))
        for text in texts:
            lines = text.read_text("utf-8").splitlines()
            print(f"\n{text.name}")
            report_agreement(peer, bundle, lines)
            print("Pop limit, list size, score and words a second: moses2's, then Motet's")
            for pop_limit in (100, 400):
                report_speed(peer, bundle, lines, pop_limit)
            one, two = (
                fastest(partial(decode, bundle, lines, 100, 1, threads)) for threads in (1, 2)
            )
            print(f"Two threads against one: {one / two:.2f}×")


def report_agreement(peer: Moses2, bundle: Bundle, lines: list[str]) -> None:
    theirs, ours = peer.decode(lines, WIDE_POP_LIMIT), best_of(bundle, lines, WIDE_POP_LIMIT)
    same = [row for row in range(len(lines)) if theirs[row][1] == ours[row][1]]
    apart = [row for row in same if abs(theirs[row][0] - ours[row][0]) > TOLERANCE]
    print(
        f"At pop limit {WIDE_POP_LIMIT}: mean score {mean_score(ours):.3f} against "
        f"{mean_score(theirs):.3f}; {len(same)} of {len(lines)} translations are the same, "
        f"and {len(apart)} of those score over {TOLERANCE} apart"
    )
    # Either decoder can miss the best derivation of a string. A far wider beam settles it.
    again = [lines[row] for row in apart]
    wider = zip(
        peer.decode(again, 50 * WIDE_POP_LIMIT),
        best_of(bundle, again, 50 * WIDE_POP_LIMIT),
        strict=True,
    )
    remaining = sum(
        one[1] == other[1] and abs(one[0] - other[0]) > TOLERANCE for one, other in wider
    )
    print(f"At pop limit {50 * WIDE_POP_LIMIT}, {remaining} of them still do")


def report_speed(peer: Moses2, bundle: Bundle, lines: list[str], pop_limit: int) -> None:
    words, goal = (
        sum(len(line.split()) for line in lines),
        mean_score(peer.decode(lines, pop_limit)),
    )
    for own_limit in POP_LIMITS:
        if (score := mean_score(best_of(bundle, lines, own_limit))) >= goal:
            break
    for nbest in (1, 100):
        theirs = fastest(partial(peer.decode, lines, pop_limit, nbest)) - peer.loading_seconds()
        ours = fastest(partial(decode, bundle, lines, own_limit, nbest))
        print(
            f"| {pop_limit} | {nbest} | {goal:.3f} | {words / theirs:,.0f} "
            f"| {own_limit} | {score:.3f} | {words / ours:,.0f} | {theirs / ours:.1f}× |"
        )


def decode(bundle: Bundle, lines: list[str], pop_limit: int, nbest: int, threads: int = 1) -> str:
    """As `motet decode` does it, from text to text."""
    return "".join(decode_lines(bundle, Decoding("phrase", nbest, pop_limit), [lines], threads))


def best_of(bundle: Bundle, lines: list[str], pop_limit: int) -> list[tuple[float, str]]:
    entries = (
        entry.split(" ||| ") for entry in decode(bundle, lines, pop_limit, 1, 2).splitlines()
    )
    return [(float(score), words) for _, words, _, score in entries]


def mean_score(translations: list[tuple[float, str]]) -> float:
    return fmean(score for score, _ in translations)


def fastest(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


if __name__ == "__main__":
    typer.run(main)
