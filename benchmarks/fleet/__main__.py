"""python -m benchmarks.fleet MEASUREMENT MODELS TEST_TSV

The first column of TEST_TSV has the sentences, in the source language of --pair.
"""

import select
import signal
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.fleet.largest import largest_requests
from benchmarks.fleet.load import closed_loop, complete_per_second, open_loop, requests
from benchmarks.fleet.servers import (
    NO_CACHE,
    Server,
    cpu_seconds,
    cpu_seconds_with_children,
    is_listening,
    megabytes,
    running,
    throttled,
)
from benchmarks.serving import CONNECTIONS
from motet import Translator
from motet.cli.options import TIMEOUT

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Commands = Annotated[list[str] | None, typer.Option(help="serve or fleet. Default: both.")]
Kinds = Annotated[list[str] | None, typer.Option(help="Only these kinds of request.")]
Share = Annotated[float, typer.Option(help="Of the largest size that is allowed.")]

_WATCHED_SECONDS, _STEP_SECONDS = 1.5, 0.05
_NOISE_CPU_SECONDS = 0.05


def sentences(test: Path) -> list[str]:
    return [line.partition("\t")[0] for line in test.read_text("utf-8").splitlines()]


def capacity(server: Server, messages: Iterator[bytes], seconds: float) -> float:
    return complete_per_second(closed_loop(server.port, messages, CONNECTIONS, seconds))


@app.command()
def throughput(models: Path, test: Path, pair: str = "zh-en", seconds: float = 6) -> None:
    """One sentence a request over 64 connections, beside all sentences at once in one process."""
    texts = sentences(test)
    source, target = pair.split("-")
    with Translator(models) as translator:
        for strategy in ("fast", "best"):
            translator.translate(texts[:200], source, target, strategy)
            start = time.monotonic()
            translator.translate(texts, source, target, strategy)
            print(f"Translator {strategy}: {len(texts) / (time.monotonic() - start):.0f} a second")
    for command in ("serve", "fleet"):
        with running(command, models, NO_CACHE) as server:
            for strategy in ("fast", "best"):
                messages = requests(texts, pair, strategy)
                alone = median(each.seconds for each in closed_loop(server.port, messages, 1, 1))
                before = [cpu_seconds(process) for _, process in server.processes()]
                replies = closed_loop(server.port, messages, CONNECTIONS, seconds)
                costs = ", ".join(
                    f"{name} {1000 * (cpu_seconds(process) - used) / len(replies):.2f}"
                    for (name, process), used in zip(server.processes(), before, strict=True)
                )
                print(
                    f"{command} {strategy}: {complete_per_second(replies):.0f} a second, "
                    f"{1000 * alone:.1f} ms when idle. CPU ms a request: {costs}"
                )


@app.command()
def failures(models: Path, test: Path, pair: str = "zh-en", rate: float = 20) -> None:
    """Kills, and then stops for 4 s, one process of each kind, under a steady load of `best`."""
    # Every text is new, so that no cached answer hides an outage.
    texts = [f"{text} {number}" for number, text in enumerate(sentences(test) * 4)]
    messages = requests(texts, pair, "best")

    def disturb(server: Server, name: str, fault: signal.Signals) -> float:
        """Returns when the process answers again, and tells when that was."""
        time.sleep(0.5)
        process = server.named(name)[0]
        process.send_signal(fault)
        if fault == signal.SIGSTOP:
            time.sleep(4)
            process.resume()
        else:
            deadline = time.monotonic() + 120
            while server.named(name)[0] == process or not is_listening(server.named(name)[0]):
                assert time.monotonic() < deadline
                time.sleep(0.05)
        recovered = time.monotonic()
        time.sleep(3)
        return recovered

    with running("fleet", models, "--scale=normalizer=2") as server, ThreadPoolExecutor() as side:
        for name in dict(server.processes()):
            for fault in (signal.SIGKILL, signal.SIGSTOP) if name != "gateway" else ():
                outage = side.submit(disturb, server, name, fault)
                replies = open_loop(server.port, messages, rate, 150, outage.done)
                failed = sum(reply.status != 200 for reply in replies)
                partial = [reply.sent for reply in replies if not reply.is_complete]
                print(
                    f"{name:<24} {fault.name}: {failed} of {len(replies)} failed, "
                    f"{len(partial) - failed} degraded, the last "
                    f"{max([0, *(sent - outage.result() for sent in partial)]):.1f} s after "
                    f"recovery; slowest {max(reply.seconds for reply in replies):.1f} s"
                )


@app.command()
def overload(
    models: Path, test: Path, pair: str = "zh-en", seconds: float = 30, command: str = "fleet"
) -> None:
    """Offers `best` at five times the rate that the server can answer."""
    messages = requests(sentences(test), pair, "best")
    with running(command, models, NO_CACHE) as server, ThreadPoolExecutor() as side:
        capacity(server, messages, seconds / 10)
        full = capacity(server, messages, seconds / 4)
        start, own_cpu = time.monotonic(), time.process_time()
        load = side.submit(open_loop, server.port, messages, 5 * full, seconds)
        memory = [server.megabytes("rss")]
        for _ in range(5):
            time.sleep(seconds / 5)
            memory.append(server.megabytes("rss"))
        replies, own_cpu = load.result(), time.process_time() - own_cpu
        afterwards = capacity(server, messages, seconds / 6)
    timely = [each for each in replies if each.is_complete and each.seconds <= TIMEOUT]
    rate = sum(each.sent + each.seconds <= start + seconds for each in timely) / seconds
    print(f"Capacity {full:.0f} a second, and {afterwards:.0f} afterwards")
    print(f"Offered {len(replies) / seconds:.0f}, which took {own_cpu / seconds:.0%} of a core")
    print(f"Whole and in time: {rate:.0f} a second, {rate / full:.0%} of capacity")
    print(f"Slowest answer: {max(each.seconds for each in replies if each.status == 200):.1f} s")
    if refused := [each.seconds for each in replies if each.status == 503]:
        print(f"{len(refused)} got 503, after a median of {1000 * median(refused):.0f} ms")
    print(f"Other replies: {sum(not each.is_complete and each.status != 503 for each in replies)}")
    print("MB resident, at even intervals:", *map(round, memory))


@app.command()
def soak(
    models: Path, test: Path, pair: str = "zh-en", strategy: str = "fast", count: int = 200_000
) -> None:
    """Memory over many requests, after a first 10,000 have touched the model's pages."""
    messages = requests(sentences(test), pair, strategy)
    with running("fleet", models, NO_CACHE) as server:
        closed_loop(server.port, messages, CONNECTIONS, 600, 10_000)
        before = [megabytes(process, "rss") for _, process in server.processes()]
        replies = closed_loop(server.port, messages, CONNECTIONS, 3600, count)
        print(f"{sum(reply.is_complete for reply in replies)} of {len(replies)} answers were whole")
        for (name, process), was in zip(server.processes(), before, strict=True):
            now = megabytes(process, "rss")
            print(f"{name:<24} {was:.1f} to {now:.1f} MB resident ({now / was - 1:+.1%})")


@app.command()
def scaling(
    models: Path, test: Path, pair: str = "zh-en", share: float = 0.15, seconds: float = 10
) -> None:
    """One replica of `phrase` and then two, each held to a share of a core."""
    messages = requests(sentences(test), pair, "phrase")
    rates = []
    for count in (1, 2):
        with running("fleet", models, NO_CACHE, f"--scale=phrase={count}") as server:
            replicas = server.named("decoder:phrase")
            capacity(server, messages, 2)
            with throttled(replicas, share):
                rates.append(capacity(server, messages, seconds))
            maps = [
                each
                for each in replicas[0].memory_maps()
                if each.path.startswith(str(models.resolve()))
            ]
            print(
                f"{count}: {rates[-1]:.0f} a second. A replica has "
                f"{megabytes(replicas[0], 'rss'):.0f} MB resident, of which the models are "
                f"{sum(each.rss for each in maps) / 1e6:.0f} MB, and "
                f"{sum(each.private_clean + each.private_dirty for each in maps) / 1e6:.0f} MB "
                "of those are not shared"
            )
    print(f"Two give {rates[1] / rates[0]:.2f} times one")


@app.command()
def largest(
    models: Path,
    test: Path,
    pair: str = "zh-en",
    command: Commands = None,
    kind: Kinds = None,
    share: Share = 1,
) -> None:
    """Each of the largest requests in turn, while 20 short ones arrive a second."""
    short = requests(sentences(test), pair, "best")
    with ThreadPoolExecutor() as side:
        for name, server, message in _each_largest(models, test, pair, command, kind, share):
            large = side.submit(closed_loop, server.port, iter([message]), 1, 1500, 1)
            small = open_loop(server.port, short, 20, 1500, large.done)
            [reply], waits = large.result(), [each.seconds for each in small] or [0]
            print(
                f"{name} {'whole' if reply.is_complete else f'NOT WHOLE ({reply.status})'} "
                f"in {reply.seconds:5.1f} s. "
                f"Short ones: {sum(each.is_complete for each in small)} of {len(small)} whole, "
                f"median {median(waits):.3f} s, slowest {max(waits):.2f} s",
                flush=True,
            )


@app.command()
def abandoned(
    models: Path,
    test: Path,
    pair: str = "zh-en",
    command: Commands = None,
    kind: Kinds = None,
    share: Share = 1,
    after: Annotated[list[float] | None, typer.Option(help="Seconds. Default: 0.3, 3.")] = None,
) -> None:
    """Hangs up on each of the largest requests, and shows how long the server goes on working."""
    idle_rates: dict[Server, float] = {}
    for name, server, message in _each_largest(models, test, pair, command, kind, share):
        if server not in idle_rates:
            idle_rates[server] = _cpu_left(server)[0] / _WATCHED_SECONDS
        for seconds in after or (0.3, 3):
            with socket.create_connection(("127.0.0.1", server.port)) as connection:
                connection.sendall(message)
                if select.select([connection], [], [], seconds)[0]:
                    print(f"{name} was answered within {seconds} s", flush=True)
                    break
            work = [
                used - idle_rates[server] * (_WATCHED_SECONDS - step * _STEP_SECONDS)
                for step, used in enumerate(_cpu_left(server))
            ]
            busy = _STEP_SECONDS * sum(left > _NOISE_CPU_SECONDS for left in work)
            stop = f"stopped in {busy:.2f} s" if busy < _WATCHED_SECONDS - 0.3 else "WENT ON"
            print(
                f"{name} left after {seconds} s: {stop}, using {work[0]:.2f} s of CPU", flush=True
            )


def _cpu_left(server: Server) -> list[float]:
    """Watches a server. For each step, the CPU time that it used from then to the end."""
    used = []
    for _ in range(round(_WATCHED_SECONDS / _STEP_SECONDS) + 1):
        used.append(sum(cpu_seconds_with_children(each) for _, each in server.processes()))
        time.sleep(_STEP_SECONDS)
    return [used[-1] - each for each in used]


def _each_largest(
    models: Path, test: Path, pair: str, commands: Commands, kinds: Kinds, share: float
) -> Iterator[tuple[str, Server, bytes]]:
    """A small request of each kind goes first, so that nothing is left to load or compile."""
    small, large = (largest_requests(sentences(test), pair, each) for each in (0.002, share))
    if unknown := set(kinds or ()) - large.keys():
        raise typer.BadParameter(f"there is no kind {min(unknown)}: choose from {', '.join(large)}")
    for command in commands or ("serve", "fleet"):
        with running(command, models, NO_CACHE) as server:
            for kind in kinds or large:
                closed_loop(server.port, iter([small[kind]]), 1, 600, 1)
                yield f"{command} {kind + ':':<20}", server, large[kind]


app()
