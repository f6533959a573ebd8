"""`motet export-moses`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option


def command(
    models: Annotated[
        Path, Option(metavar="DIR", envvar="MOTET_MODELS", help="The folder of models.")
    ],
    pair: Annotated[str, Option(envvar="MOTET_PAIR", help="Source and target, such as zh-en.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write the four files in.")],
) -> None:
    """Write the system `phrase` as Moses's text tables, an ARPA file and moses.ini."""
    from motet.moses.exporter import export_moses
    from motet_models.bundle import Bundle
    from motet_shared.languages import parse_pair

    if left_out := export_moses(Bundle.open(models / "-".join(parse_pair(pair))), out):
        print(f"Left out {', '.join(left_out)}: tune the weights again in Moses", file=sys.stderr)
    print(f"Wrote {out / 'moses.ini'}")
