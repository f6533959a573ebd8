"""`motet export-moses`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from motet.cli.options import Pair, RequiredModels


def command(
    models: RequiredModels,
    pair: Pair,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write the files in.")],
) -> None:
    """Write the system `phrase` as Moses's text tables, an ARPA file, moses.ini and credits."""
    from motet.moses.exporter import export_moses
    from motet_models.bundle import Bundle

    if left_out := export_moses(Bundle.open(models / pair), out):
        print(f"Left out {', '.join(left_out)}: tune the weights again in Moses", file=sys.stderr)
    print(f"Wrote {out / 'moses.ini'}")
