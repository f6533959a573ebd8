"""`motet rollback`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def command(
    models: Annotated[
        Path, Option(envvar="MOTET_MODELS", metavar="DIR", help="The folder of models.")
    ],
    pair: Annotated[str, Option(envvar="MOTET_PAIR", help="Source and target, such as zh-en.")],
) -> None:
    """Go back to a model's previous version. Running servers follow. A second call undoes it."""
    from motet_models.bundle import roll_back
    from motet_shared.languages import parse_pair

    card = roll_back(models / "-".join(parse_pair(pair))).card
    print(f"{card.pair} is now version {card.version}")
