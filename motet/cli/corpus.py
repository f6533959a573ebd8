"""`motet corpus`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

command = Typer(no_args_is_help=True, help="Check your corpora, and download public ones.")


@command.command()
def check(
    file: Annotated[
        str, Argument(metavar="FILE", help="A file of pairs, or aligned files joined by commas.")
    ],
    pair: Annotated[
        str | None, Option(help="The languages, such as zh-en. Default: guessed from the file.")
    ] = None,
    columns: Annotated[
        str | None,
        Option(help="The languages of a table's columns, such as en,zh, if not the pair's order."),
    ] = None,
    encoding: Annotated[str, Option(help="Such as gb18030.")] = "utf-8",
) -> None:
    """Read a corpus as training would. Show what is read, what is left out, and why."""
    from motet.training.corpus_check import check_corpus

    for line in check_corpus(file, pair, columns, encoding):
        print(line, flush=True)


@command.command()
def tatoeba(
    pair: Annotated[str, Option(help="The languages, such as es-en.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The TSV to write. Default: tatoeba.PAIR.tsv.")
    ] = None,
    exports: Annotated[
        str | None, Option(metavar="URL", help="A mirror of Tatoeba's exports.")
    ] = None,
) -> None:
    """Download every Tatoeba sentence pair in two languages, and print the file's name."""
    from motet.corpus.tatoeba import CREDIT, EXPORTS, download_pairs

    out = out or Path(f"tatoeba.{pair}.tsv")
    count = download_pairs(pair, out, exports or EXPORTS)
    print(f"Wrote {count:,} pairs. {CREDIT}", file=sys.stderr)
    print(out)
