"""`motet import-moses`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    moses_ini: Annotated[Path, Argument(help="The moses.ini of a tuned phrase-based system.")],
    pair: Annotated[str, Option(envvar="MOTET_PAIR", help="Source and target, such as zh-en.")],
    out: Annotated[Path, Option(metavar="DIR", help="Writes DIR/PAIR.")],
) -> None:
    """Make a model from Moses's text tables, ARPA file and weights."""
    from motet.moses.importer import import_moses
    from motet_shared.languages import parse_pair

    bundle = import_moses(moses_ini, "-".join(parse_pair(pair)), out)
    print(f"Wrote {bundle.folder.parent}")
