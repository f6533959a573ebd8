"""`motet starter`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def command(
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to keep it. Default: your data folder.")
    ] = None,
) -> None:
    """Train the starter model if need be, and print its folder."""
    from motet.starter import starter_models

    print(starter_models(out))
