"""`motet corpus`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

command = Typer(no_args_is_help=True, help="Download public corpora.")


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
