"""`motet translate`"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from motet.cli.memory import api_key
from motet.cli.options import Models, StoreAddress, Threads
from motet_gateway.documents.formats import Format, format_of, read_document
from motet_shared.errors import InputError

if TYPE_CHECKING:
    from motet_gateway.documents.batches import Batch
    from motet_gateway.translation.service import Input

_LATTICE_SUFFIXES = (".plf", ".plf.gz")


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
        Literal[Format, "plf"] | None,
        Option(
            "--format", help="Default: by the file's suffix. plf is a recogniser's lattice a line."
        ),
    ] = None,
    encoding: Annotated[str | None, Option(help="The input's. Default: UTF-8.")] = None,
    models: Models = None,
    model: Annotated[
        str | None, Option(metavar="NAME[@VERSION]", help="Default: the pair's default model.")
    ] = None,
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
    memory: Annotated[
        str | None, Option(help="A memory in --store, of the key in MOTET_API_KEY or of no key.")
    ] = None,
    store: StoreAddress = None,
    threads: Threads = None,
) -> None:
    """Translate standard input, a line in and a line out, or a whole file."""
    from motet.documents.files import atomic_write, check_output, read_bounded, translate_document
    from motet.documents.streaming import line_batches
    from motet.speech.lattices import lattice_batches
    from motet.starter import starter_models
    from motet.translator import TextOptions, Translator
    from motet_gateway.documents.document import SourceFile

    file = None if file == Path("-") else file
    name = str(file or "standard input")
    kind = kind or ("plf" if name.lower().endswith(_LATTICE_SUFFIXES) else format_of(name, source))
    check_output(file, output)
    if kind == "docx" and not output and sys.stdout.isatty():
        raise InputError("a DOCX file cannot be shown: name a file to write with --output")
    if speech and kind == "html":
        raise InputError("recogniser output cannot be HTML: leave out --speech")
    terms = _read_glossary(glossary, source, target) if glossary else None
    document, main = None, None
    if kind != "plf" and (file or encoding or kind != "text"):
        with file.open("rb") if file else sys.stdin.buffer as given:
            content = read_bounded(given, name)
        document = read_document(SourceFile(name, content, source, target, encoding), kind)

    def translate(texts: Sequence["Input"], is_html: bool = False) -> list[str]:
        options: TextOptions = {"glossary": terms, "drop_unknown": drop_unknown, "model": model}
        options["memory"] = translator.memory(memory, store, api_key()) if memory else None
        options |= TextOptions(format="html") if is_html else TextOptions(speech=speech)
        translations = translator.translations(
            texts, source, target, strategy, main_language=main, **options
        )
        for each in translations:
            for warning in each.warnings:
                print(f"motet: warning: {warning.message}, in: {each.text[:80]!r}", file=sys.stderr)
        return [each.text for each in translations]

    with (
        Translator(models or starter_models(), threads) as translator,
        atomic_write(output) if output else nullcontext(sys.stdout.buffer) as sink,
    ):
        translate([])  # refuses a wrong language, model or strategy before it waits for input
        if document is None:
            batches: Iterator[Sequence[Input]] = (
                lattice_batches(file, encoding)
                if kind == "plf"
                else line_batches(sys.stdin.fileno())
            )
            for lines in batches:
                sink.write("".join(f"{line}\n" for line in translate(lines)).encode())
                sink.flush()
        else:
            main = translator.main_language(document.segments, source, target, name)
            sink.write(translate_document(document, translate, partial(_with_progress, name)))


def _with_progress(name: str, batches: Sequence["Batch"]) -> Iterator["Batch"]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    yield from track(batches, escape(Path(name).name), console=Console(stderr=True))


def _read_glossary(path: Path, source: str, target: str) -> dict[str, str]:
    from motet.corpus.reader import read_with_warning
    from motet_shared.languages import resolve_language

    if source.lower() == "auto":
        raise InputError("a glossary file is in one language: name it with --source")
    pair = f"{resolve_language(source)}-{resolve_language(target)}"
    return {entry.source: entry.references[0] for entry in read_with_warning(str(path), pair)}
