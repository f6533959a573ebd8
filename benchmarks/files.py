"""CPU milliseconds for a small and a large file of each format, through each interface.

    python -m benchmarks.files MODELS TEXT_TSV

Then the latency of short requests, alone and while the server works on a large file.
"""

import html
import io
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import docx
import httpx
import polib
import typer

from benchmarks.fleet.servers import NO_CACHE, cpu_seconds, running
from motet import Translator

Work = Callable[[Path], object]


def main(
    models: Path,
    text: Path,
    pair: str = "zh-en",
    lines: int = 1000,
    strategy: str = "fast",
    only: str = "",
) -> None:
    said = [line.partition("\t")[0] for line in text.read_text("utf-8").splitlines()[:lines]]
    source, target = pair.split("-")
    with (
        Translator(models) as translator,
        running("serve", models, NO_CACHE) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=None) as client,
        tempfile.TemporaryDirectory() as scratch,
    ):
        fields = {"source": source, "target": target, "strategy": strategy}
        command = [sys.executable, "-m", "motet", "translate", f"--models={models}"]
        command += [f"--{name}={value}" for name, value in fields.items()]
        served = partial(cpu_seconds, server.processes()[0][1])
        interfaces: dict[str, tuple[Work, Callable[[], float]]] = {
            "Python": (
                lambda file: translator.translate_file(file, source, target, strategy),
                time.process_time,
            ),
            "`/translate_file`": (partial(_libretranslate, client, fields), served),
            "`/v2/document`": (partial(_deepl, client, fields), served),
            "Command": (
                lambda file: subprocess.run([*command, file], capture_output=True, check=True),
                _children,
            ),
        }
        translator.translate(said, source, target, strategy)  # fills the normalizer's caches
        client.post("/translate", json=fields | {"q": said[:1000]}).raise_for_status()
        print("| Format", *interfaces, sep=" | ", end=" |\n")
        for suffix, content in _FORMATS.items():
            if only not in suffix:
                continue
            small, large = Path(scratch, f"small.{suffix}"), Path(scratch, f"large.{suffix}")
            small.write_bytes(content(said[:1]))
            large.write_bytes(content(said))
            cells = []
            for name, (work, clock) in interfaces.items():
                runs = 1 if name == "Command" else 10
                if runs > 1:
                    work(small)  # imports the format's library
                figures = _cost(work, clock, small, runs), _cost(work, clock, large, 1)
                cells.append(" / ".join(f"{each:,.0f}" for each in figures))
            print(f"| {suffix}", *cells, sep=" | ", end=" |\n", flush=True)
        large = Path(scratch, "larger.md")
        large.write_bytes(_FORMATS["md"]([f"{line}{at}" for at in range(5) for line in said]))
        _report_latency(
            client, fields | {"q": said[0]}, partial(_libretranslate, client, fields, large)
        )


def _cost(work: Work, clock: Callable[[], float], file: Path, runs: int) -> float:
    started = clock()
    for _ in range(runs):
        work(file)
    return 1000 * (clock() - started) / runs


def _children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _report_latency(
    client: httpx.Client, request: dict[str, str], work: Callable[[], None]
) -> None:
    def latency() -> float:
        time.sleep(0.02)
        return 1000 * client.post("/translate", json=request).elapsed.total_seconds()

    alone, beside = [latency() for _ in range(100)], []
    with ThreadPoolExecutor() as threads:
        file = threads.submit(work)
        while not file.done():
            beside.append(latency())
        file.result()
    for name, times in ("Alone", alone), ("Beside a file", beside):
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


def _libretranslate(client: httpx.Client, fields: dict[str, str], file: Path) -> None:
    reply = client.post(
        "/translate_file", data=fields, files={"file": (file.name, file.read_bytes())}
    )
    client.get(reply.raise_for_status().json()["translatedFileUrl"]).raise_for_status()


def _deepl(client: httpx.Client, fields: dict[str, str], file: Path) -> None:
    form = fields | {"source_lang": fields["source"], "target_lang": fields["target"]}
    reply = client.post("/v2/document", data=form, files={"file": (file.name, file.read_bytes())})
    handle = reply.raise_for_status().json()
    url = f"/v2/document/{handle['document_id']}"
    while client.post(url, json=handle).json()["status"] == "translating":
        time.sleep(0.5)
    client.post(f"{url}/result", json=handle).raise_for_status()


def _each_line(
    form: str, head: str = "", tail: str = "", escape: Callable[[str], str] = str
) -> Callable[[Sequence[str]], bytes]:
    def content(lines: Sequence[str]) -> bytes:
        starts = (time.strftime("%H:%M:%S", time.gmtime(3 * at)) for at in range(len(lines)))
        return "".join([head, *map(form.format, map(escape, lines), starts), tail]).encode()

    return content


def _whisper(lines: Sequence[str]) -> bytes:
    segments = [{"start": 3 * at, "end": 3 * at + 2, "text": line} for at, line in enumerate(lines)]
    return json.dumps({"text": "".join(lines), "segments": segments}).encode()


def _docx(lines: Sequence[str]) -> bytes:
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(file := io.BytesIO())
    return file.getvalue()


_FORMATS: dict[str, Callable[[Sequence[str]], bytes]] = {
    "txt": _each_line("{0}\n"),
    "md": _each_line("- {0}\n"),
    "html": _each_line("<p>{0}</p>\n", escape=html.escape),
    "srt": _each_line("{1},000 --> {1},900\n{0}\n\n"),
    "vtt": _each_line("{1}.000 --> {1}.900\n{0}\n\n", "WEBVTT\n\n"),
    "ass": _each_line("Dialogue: 0,{1}.00,{1}.90,Main,,0,0,0,,{0}\n", "[Events]\n"),
    "whisper.json": _whisper,
    "json": lambda lines: json.dumps(dict(enumerate(lines))).encode(),
    "po": _each_line('msgid "{0}"\nmsgstr ""\n\n', escape=polib.escape),
    "xliff": _each_line(
        "<trans-unit id='{1}'><source>{0}</source></trans-unit>",
        "<xliff version='1.2'><file><body>",
        "</body></file></xliff>",
        html.escape,
    ),
    "docx": _docx,
}

if __name__ == "__main__":
    typer.run(main)
