"""Milliseconds for each strategy, option and format, through each interface, at three sizes.

    python -m benchmarks.wide MODELS TEXT_TSV

The sizes are one word, the first line of the file's first column, and the largest request.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, get_args

import httpx
import typer

from benchmarks.fleet.servers import NO_CACHE, running
from motet import SpeechOptions, Translator
from motet_gateway.api.schemas import MAX_CHARACTERS, MAX_EXPLAINED_CHARACTERS
from motet_shared.speech import CleaningStep

_STEPS = get_args(CleaningStep)
Work = Callable[[str], object]


def main(
    models: Path, text: Path, pair: str = "zh-en", largest: int = MAX_CHARACTERS, only: str = ""
) -> None:
    """`only` is a pattern for the interface and the case, such as "HTTP.*best"."""
    lines = [line.partition("\t")[0] for line in text.read_text("utf-8").splitlines()]
    whole = "\n".join(lines * (1 + largest // sum(map(len, lines))))
    word = lines[0].split()[0] if " " in lines[0][:12] else lines[0][:2]
    print(f"| Interface | Case | One word | {len(lines[0])} characters | {largest:,} |")
    with (
        Translator(models) as translator,
        running("serve", models, NO_CACHE) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=None) as client,
        tempfile.TemporaryDirectory() as scratch,
    ):
        interfaces = {
            "HTTP": _http_cases(client, translator, pair, word),
            "Python": _python_cases(translator, pair),
            "Command": _command_cases(models, pair, Path(scratch)),
        }
        for interface, cases in interfaces.items():
            for name, work in cases:
                if not re.search(only, f"{interface} {name}"):
                    continue
                runs = 1 if interface == "Command" else 3
                small = [min(_time(work, each) for _ in range(runs)) for each in (word, lines[0])]
                figures = (f"{each:,.1f}" for each in (*small, _time(work, whole[:largest])))
                print(f"| {interface} | {name}", *figures, sep=" | ", end=" |\n", flush=True)


def _http_cases(
    client: httpx.Client, translator: Translator, pair: str, word: str
) -> Iterator[tuple[str, Work]]:
    source, target = pair.split("-")

    def post(path: str, text: str, **fields: Any) -> None:
        body = {"q": text, "source": source, "target": target} | fields
        client.post(path, json=body).raise_for_status()

    fast = partial(post, "/translate", strategy="fast")
    for name in translator.card(source, target).strategies:
        yield f"`{name}`", partial(post, "/translate", strategy=name)
    yield "HTML", lambda text: fast(_html(text)[:MAX_CHARACTERS], format="html")
    yield "`speech`", lambda text: fast(_spoken(text), speech=True)
    yield "`source=auto`", partial(fast, source="auto")
    yield "10 alternatives", partial(fast, alternatives=10)
    yield "A glossary", partial(fast, glossary={word: "term"})
    yield "`explain`", lambda text: fast(text[:MAX_EXPLAINED_CHARACTERS], explain=True)
    yield "`/detect`", partial(post, "/detect")
    for step in _STEPS:
        alone = {"skip": [other for other in _STEPS if other != step]}
        clean = partial(post, "/normalize", speech=alone)
        yield f"`/normalize`, {step}", partial(_as_spoken, clean)


def _python_cases(translator: Translator, pair: str) -> Iterator[tuple[str, Work]]:
    source, target = pair.split("-")
    translate = partial(translator.translate, source=source, target=target)
    yield "`fast`", partial(translate, strategy="fast")
    yield "`best`", partial(translate, strategy="best")
    yield "HTML", lambda text: translate(_html(text), strategy="fast", format="html")
    yield "`prepare`", lambda text: translator.prepare(pair, [text])
    yield (
        "`normalize`",
        lambda text: translator.normalize(_spoken(text), source, target, SpeechOptions()),
    )


def _command_cases(models: Path, pair: str, scratch: Path) -> Iterator[tuple[str, Work]]:
    source, target = pair.split("-")

    def run(form: Callable[[str], str], *arguments: str) -> Work:
        def work(text: str) -> None:
            (scratch / "in").write_text(form(text), "utf-8")
            with (scratch / "in").open("rb") as given:
                command = [sys.executable, "-m", "motet", *arguments]
                subprocess.run(command, stdin=given, stdout=subprocess.DEVNULL, check=True)

        return work

    translate = ("translate", f"--models={models}", f"--source={source}", f"--target={target}")
    fast = (*translate, "--strategy=fast")
    yield "`--help`", run(str, "--help")
    yield "`translate`, `best`", run(str, *translate)
    yield "`translate`, `fast`", run(str, *fast)
    yield "`translate --speech`", run(_spoken, *fast, "--speech")
    yield "`translate`, HTML", run(_html, *fast, "--format=html")
    yield "`translate`, SRT", run(partial(_cues, ","), *fast, "--format=srt")
    yield (
        "`translate`, WebVTT",
        run(lambda text: f"WEBVTT\n\n{_cues('.', text)}", *fast, "--format=vtt"),
    )
    yield "`decode`", run(" ".join, "decode", f"--models={models}", f"--pair={pair}")
    yield "`combine`", run(str, "combine", f"--target={source}", *[f"--hyp={scratch / 'in'}"] * 3)
    test = f"--test={scratch / 'in'}"
    evaluate = ("evaluate", f"--models={models}", f"--pair={pair}", test, "--strategy=fast")
    yield "`evaluate`", run(_with_references, *evaluate)


def _html(text: str) -> str:
    return "".join(f"<p><b>{line[:2]}</b>{line[2:]}</p>" for line in text.splitlines())


def _spoken(text: str) -> str:
    return "".join(letter for letter in text.lower() if letter.isalnum() or letter.isspace())


def _as_spoken(work: Work, text: str) -> object:
    return work(_spoken(text))


def _cues(comma: str, text: str) -> str:
    def clock(seconds: int) -> str:
        return f"{time.strftime('%H:%M:%S', time.gmtime(seconds))}{comma}000"

    lines = enumerate(text.splitlines(), 1)
    return "".join(f"{at}\n{clock(at)} --> {clock(at + 1)}\n{line}\n\n" for at, line in lines)


def _with_references(text: str) -> str:
    return "".join(f"{line}\tThis is the reference.\n" for line in text.splitlines())


def _time(work: Work, text: str) -> float:
    started = time.perf_counter()
    work(text)
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    typer.run(main)
