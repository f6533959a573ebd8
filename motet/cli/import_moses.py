"""`motet import-moses`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from motet.cli.options import Pair


def command(
    moses_ini: Annotated[Path, Argument(help="The moses.ini of a tuned phrase-based system.")],
    pair: Pair,
    out: Annotated[Path, Option(metavar="DIR", help="Writes DIR/PAIR.")],
) -> None:
    """Make a model from Moses's text tables, ARPA file and weights."""
    from motet.moses.importer import import_moses

    bundle = import_moses(moses_ini, pair, out, print)
    print(f"Wrote {bundle.folder.parent}")
