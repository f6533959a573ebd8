"""Runs a moses2 that was built elsewhere, on binarised copies of a model's tables."""

import gzip
import re
import socket
import subprocess
import time
import xmlrpc.client
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.fleet.servers import is_listening
from motet.moses.config import read_config


class Moses2:
    """`CreateProbingPT` and `build_binary` have to lie beside the program."""

    def __init__(self, program: Path, ini: Path, scratch: Path) -> None:
        self.program, self.scratch, self.ini = program, scratch, scratch / "moses2.ini"
        config = read_config(ini)
        files = {
            feature.kind: config.file_of(feature)
            for feature in config.features
            if "path" in feature.arguments
        }
        _join_tables(
            files["PhraseDictionaryMemory"], files["LexicalReordering"], scratch / "joined"
        )
        table = f"--num-scores 4 --num-lex-scores 6 --log-prob --output-dir {scratch}/table".split()
        _run(program.with_name("CreateProbingPT"), *table, "--input-pt", scratch / "joined")
        _run(program.with_name("build_binary"), files["KENLM"], scratch / "lm")
        text = re.sub(r"(LexicalReordering .*)path=\S+", r"\1property-index=0", ini.read_text())
        text = re.sub(r"PhraseDictionaryMemory(.*path=)\S+", rf"ProbingPT\1{scratch}/table", text)
        self.ini.write_text(re.sub(r"(KENLM .*path=)\S+", rf"\1{scratch}/lm", text))

    def options(self, pop_limit: int, threads: int = 1) -> list[str]:
        limits = f"-threads {threads} -search-algorithm 1 -cube-pruning-pop-limit {pop_limit}"
        return [str(self.program), "-f", str(self.ini), *limits.split()]

    def decode(self, lines: list[str], pop_limit: int, nbest: int = 1) -> list[tuple[float, str]]:
        """The score and text of each line's best translation."""
        listing = ["-n-best-list", f"{self.scratch}/nbest", f"{nbest}", "distinct"] * (nbest > 1)
        text = "".join(f"{line}\n" for line in lines)
        output = _run(*self.options(pop_limit), "-output-hypo-score", *listing, text=text)
        fields = (line.partition(" ") for line in output.splitlines())
        return [(float(score), words.strip()) for score, _, words in fields]

    @contextmanager
    def serving(self, pop_limit: int, threads: int) -> Iterator[int]:
        """Its server, by port. That listens on every interface, so check `is_confined` first."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        limits = f"--server-port {port} --server-maxconn 100 --server-keepalive-maxconn 1000000"
        command = [*self.options(pop_limit, threads), "--server", *limits.split()]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                while not is_listening(server):
                    if server.poll() is not None:
                        raise RuntimeError("moses2's server did not start")
                    time.sleep(0.1)
                yield port
            finally:
                server.kill()

    def loading_seconds(self) -> float:
        started = time.perf_counter()
        self.decode([], 1)
        return time.perf_counter() - started


def is_confined() -> bool:
    """Whether loopback is the only interface that is up, as under `unshare --net`."""
    return [name for name, state in psutil.net_if_stats().items() if state.isup] == ["lo"]


def call(line: str) -> str:
    return xmlrpc.client.dumps(({"text": line},), "translate")


def _join_tables(phrases: Path, reordering: Path, joined: Path) -> None:
    with gzip.open(phrases, "rt") as rules, gzip.open(reordering, "rt") as orientations:
        lines = (
            f"{rule.rstrip()} {{{{LexRO {scores.split('|||')[2].strip()}}}}}\n"
            for rule, scores in zip(rules, orientations, strict=True)
        )
        joined.write_text("".join(lines))


def _run(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
