"""`motet starter`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def command(
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to keep it. Default: your data folder.")
    ] = None,
    if_empty: Annotated[
        bool, Option("--if-empty", help="Train nothing if --out already holds any model.")
    ] = False,
) -> None:
    """Train the starter model if need be, and print its folder."""
    from motet.starter import starter_if_empty, starter_models

    print(starter_if_empty(out) if out and if_empty else starter_models(out))
