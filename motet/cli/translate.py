"""`motet translate`"""

import sys
from typing import Annotated

from typer import Option

from motet.cli.options import Models, Threads


def command(
    source: Annotated[str, Option(envvar="MOTET_SOURCE", help="The input's language, such as zh.")],
    target: Annotated[str, Option(envvar="MOTET_TARGET", help="The output's, such as en.")],
    models: Models = None,
    strategy: Annotated[
        str | None, Option(envvar="MOTET_STRATEGY", help="best, fast, a system or a combination.")
    ] = None,
    speech: Annotated[bool, Option("--speech", help="The input is a recogniser's output.")] = False,
    threads: Threads = None,
) -> None:
    """Translate standard input: a line in, a line out."""
    from motet.starter import starter_models
    from motet.streaming import line_batches
    from motet.translator import Translator

    with Translator(models or starter_models(), threads) as translator:
        translator.translate([], source, target, strategy)
        for lines in line_batches(sys.stdin.fileno()):
            translations = translator.translate(lines, source, target, strategy, speech=speech)
            sys.stdout.buffer.write("".join(f"{line}\n" for line in translations).encode())
            sys.stdout.buffer.flush()
