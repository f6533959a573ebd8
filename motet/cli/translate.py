"""`motet translate`"""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from motet.cli.options import Models, Threads
from motet_shared.errors import InputError


def command(
    source: Annotated[
        str, Option(envvar="MOTET_SOURCE", help="The input's language, such as zh, or auto.")
    ],
    target: Annotated[str, Option(envvar="MOTET_TARGET", help="The output's, such as en.")],
    file: Annotated[
        Path | None,
        Argument(exists=True, dir_okay=False, allow_dash=True, help="Default: standard input."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", dir_okay=False, help="Default: standard output.")
    ] = None,
    kind: Annotated[
        Literal["text", "html", "srt", "vtt"] | None,
        Option("--format", help="Default: by the file's suffix, or text."),
    ] = None,
    encoding: Annotated[str | None, Option(help="The input's. Default: UTF-8.")] = None,
    models: Models = None,
    strategy: Annotated[
        str | None, Option(envvar="MOTET_STRATEGY", help="best, fast, a system or a combination.")
    ] = None,
    speech: Annotated[bool, Option("--speech", help="The input is a recogniser's output.")] = False,
    glossary: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="A term, a tab and its translation on each line."),
    ] = None,
    drop_unknown: Annotated[
        bool, Option("--drop-unknown", help="Leave out unknown words.")
    ] = False,
    threads: Threads = None,
) -> None:
    """Translate standard input, a line in and a line out, or a text, HTML or subtitle file."""
    from motet.documents.files import atomic_write, format_of, read_text, translate_content
    from motet.documents.streaming import line_batches
    from motet.starter import starter_models
    from motet.translator import TextOptions, Translator

    file = None if file == Path("-") else file
    name, kind = str(file or "standard input"), kind or format_of(file)
    if file and output and output.exists() and output.samefile(file):
        raise InputError(f"--output would overwrite {file}, the input: name another file")
    if speech and kind == "html":
        raise InputError("recogniser output cannot be HTML: leave out --speech")
    terms = _read_glossary(glossary, source, target) if glossary else None
    content = None
    if file or encoding or kind != "text":
        with file.open("rb") if file else sys.stdin.buffer as given:
            content = read_text(given, name, encoding or "UTF-8")

    def translate(texts: Sequence[str], is_html: bool = False) -> list[str]:
        options: TextOptions = {"glossary": terms, "drop_unknown": drop_unknown}
        options |= TextOptions(format="html") if is_html else TextOptions(speech=speech)
        translations = translator.translations(texts, source, target, strategy, **options)
        for each in translations:
            for warning in each.warnings:
                print(f"motet: warning: {warning.message}, in: {each.text[:80]!r}", file=sys.stderr)
        return [each.text for each in translations]

    with (
        Translator(models or starter_models(), threads) as translator,
        atomic_write(output) if output else nullcontext(sys.stdout.buffer) as sink,
    ):
        translate([])  # refuses a wrong language or strategy before it waits for input
        if content is None:
            for lines in line_batches(sys.stdin.fileno()):
                sink.write("".join(f"{line}\n" for line in translate(lines)).encode())
                sink.flush()
        else:
            sink.write(translate_content(content, name, kind, translate).encode())


def _read_glossary(path: Path, source: str, target: str) -> dict[str, str]:
    from motet.corpus import read_corpus
    from motet_shared.languages import resolve_language

    if source.lower() == "auto":
        raise InputError("a glossary file is in one language: name it with --source")
    pair = f"{resolve_language(source)}-{resolve_language(target)}"
    return {entry.source: entry.references[0] for entry in read_corpus(str(path), pair)}
