"""python -m benchmarks.fuzz MODELS [PARSER…]

Prints each input that crashes a parser, passes a cap, or takes time that grows faster than its
size. Times are CPU times. It exits with 1 if it found any. It needs Linux.
"""

import gc
import resource
import signal
import tempfile
import time
import traceback
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.fuzz.inputs import Shape, long_numbers, random_shapes
from benchmarks.fuzz.parsers import Parser, parsers
from motet_shared.errors import InputError

_FIRST_SIZE = 1_000
_SUSPECT_GROWTH, _FAULTY_GROWTH = 14, 30
"""For ten times the size. Linear time grows 10 times, and quadratic time 100 times."""
_NOISE_SECONDS = 0.004
_FAULTY_SECONDS, _LOADING_SECONDS = 0.25, 2


class _OverTime(BaseException):
    pass


def _raise_over_time(*_: object) -> None:
    raise _OverTime


def _seconds(parser: Parser, text: str, cap: float) -> float:
    started = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, cap)
    try:
        with suppress(InputError, _OverTime):
            parser.parse(text)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - started


def _fault(parser: Parser, shape: Shape, largest: int, is_thorough: bool) -> str | None:
    """Tries ten times the size for as long as the growth is suspect, or always if thorough."""
    size = _FIRST_SIZE
    try:
        seconds = min(_seconds(parser, shape.text(size), 10) for _ in range(2))
        while (size := size * 10) <= largest:
            cap = max(_FAULTY_GROWTH * seconds, _FAULTY_SECONDS)
            before, seconds = seconds, _seconds(parser, shape.text(size), cap)
            if seconds >= cap:  # unless something was only being loaded
                _seconds(parser, shape.text(size), cap + _LOADING_SECONDS)
                seconds = _seconds(parser, shape.text(size), cap)
            if seconds >= cap:
                return f"over {cap:.2f} s for {size:,} characters, after {before:.3f} s for a tenth"
            if not is_thorough and seconds < max(_SUSPECT_GROWTH * before, _NOISE_SECONDS):
                break
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        return f"{type(error).__name__} at {place} for {size:,} characters"
    return None


def main(
    models: Path,
    names: Annotated[list[str] | None, typer.Argument(help="Starts of parsers' names.")] = None,
    seconds: Annotated[float, typer.Option(help="For each parser.")] = 5,
    characters: Annotated[int, typer.Option(help="The largest input.")] = 1_000_000,
    megabytes: Annotated[int, typer.Option(help="The cap on a parser's memory.")] = 1000,
    thorough: Annotated[bool, typer.Option(help="Try every input at the largest size.")] = False,
    seed: int = 0,
) -> None:
    signal.signal(signal.SIGPROF, _raise_over_time)
    faults = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, parser in parsers(models, Path(scratch)).items():
            if not name.startswith(tuple(names or [""])):
                continue
            parser.parse(parser.sample)  # it is valid, and loads what the parser needs
            gc.freeze()  # as in a server, or each collection would scan the models
            cap = psutil.Process().memory_info().vms + (megabytes << 20)
            resource.setrlimit(resource.RLIMIT_AS, (cap, resource.RLIM_INFINITY))
            end, tried = time.process_time() + seconds, 0
            for shape in chain(long_numbers(parser.sample), random_shapes(parser.sample, seed)):
                if fault := _fault(parser, shape, characters, thorough):
                    faults += 1
                    print(f"{name}: {shape}: {fault}", flush=True)
                tried += 1
                if time.process_time() > end:
                    break
            print(f"{name}: tried {tried} inputs", flush=True)
    raise typer.Exit(bool(faults))


typer.run(main)
