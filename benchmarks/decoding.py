"""`phrase` beside moses2, on moses2's own model: agreement, and speed at equal model score.

python -m benchmarks.decoding MOSES2 MOSES_INI TOKENISED_TEXT...
"""

import tempfile
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import typer

from benchmarks.moses2 import Moses2
from motet.moses.importer import import_moses
from motet.moses.lines import decode_lines
from motet_models.bundle import Bundle
from motet_shared.strategy import Decoding

RUNS = 2
WIDE_POP_LIMIT = 1000
PEER_POP_LIMITS = (30, 100, 400)
POP_LIMITS = [round(10 * 1.05**step) for step in range(90)]
TOLERANCE = 0.002


class Point(NamedTuple):
    pop_limit: int
    score: float
    speed: float


Curves = dict[str, list[Point]]
"""By decoder."""


def main(moses2: Path, moses_ini: Path, texts: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        peer = Moses2(moses2, moses_ini, Path(scratch))
        bundle = import_moses(moses_ini, "zh-en", Path(scratch))
        for text in texts:
            report(peer, bundle, text)
            report_agreement(peer, bundle, text.read_text("utf-8").splitlines())


def report(peer: Moses2, bundle: Bundle, text: Path) -> Curves:
    lines, curves = text.read_text("utf-8").splitlines(), defaultdict(list)
    print(f"\n{text.name}: pop limit, list size, score and words a second: moses2's, then Motet's")
    for pop_limit in PEER_POP_LIMITS:
        theirs, ours = report_speed(peer, bundle, lines, pop_limit)
        curves["moses2"].append(theirs)
        curves["Motet"].append(ours)
    one, two = (fastest(partial(decode, bundle, lines, 100, 1, threads)) for threads in (1, 2))
    print(f"Two threads against one: {one / two:.2f}×", flush=True)
    return curves


def report_alone(bundle: Bundle, lines: list[str]) -> Curves:
    print("\n| Pop limit | Mean score | Words a second |")
    points = []
    for pop_limit in PEER_POP_LIMITS:
        score = mean_score(best_of(bundle, lines, pop_limit))
        speed = word_count(lines) / fastest(partial(decode, bundle, lines, pop_limit, 1))
        print(f"| {pop_limit} | {score:.3f} | {speed:,.0f} |")
        points.append(Point(pop_limit, score, speed))
    return {"Motet": points}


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


def report_speed(
    peer: Moses2, bundle: Bundle, lines: list[str], pop_limit: int
) -> tuple[Point, Point]:
    """Motet takes the lowest pop limit that reaches the peer's score. The points are 1-best."""

    @cache
    def score_at(own_limit: int) -> float:
        return mean_score(best_of(bundle, lines, own_limit))

    words, goal = word_count(lines), mean_score(peer.decode(lines, pop_limit))
    own_limit = POP_LIMITS[bisect_left(POP_LIMITS, goal, hi=len(POP_LIMITS) - 1, key=score_at)]
    points = []
    for nbest in (1, 100):
        theirs = fastest(partial(peer.decode, lines, pop_limit, nbest)) - peer.loading_seconds()
        ours = fastest(partial(decode, bundle, lines, own_limit, nbest))
        print(
            f"| {pop_limit} | {nbest} | {goal:.3f} | {words / theirs:,.0f} | {own_limit} "
            f"| {score_at(own_limit):.3f} | {words / ours:,.0f} | {theirs / ours:.1f}× |"
        )
        mine = Point(own_limit, score_at(own_limit), words / ours)
        points.append((Point(pop_limit, goal, words / theirs), mine))
    return points[0]


def word_count(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def decode(bundle: Bundle, lines: list[str], pop_limit: int, nbest: int, threads: int = 1) -> bytes:
    """As `motet decode` does it, from text to text."""
    return b"".join(decode_lines(bundle, Decoding("phrase", nbest, pop_limit), [lines], threads))


def best_of(bundle: Bundle, lines: list[str], pop_limit: int) -> list[tuple[float, str]]:
    output = decode(bundle, lines, pop_limit, 1, 2).decode()
    entries = (entry.split(" ||| ") for entry in output.splitlines())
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
