"""`motet rollback`"""

from motet.cli.options import Pair, RequiredModels


def command(models: RequiredModels, pair: Pair) -> None:
    """Go back to a model's previous version. Running servers follow. A second call undoes it."""
    from motet_models.bundle import roll_back

    card = roll_back(models / pair).card
    print(f"{card.pair} is now version {card.version}")
