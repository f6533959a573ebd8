"""`motet rollback`"""

from motet.cli.options import Pair, RequiredModels


def command(models: RequiredModels, pair: Pair) -> None:
    """Go back to a model's previous version. Running servers follow. A second call undoes it."""
    from motet_models.versions.defaults import default_models
    from motet_models.versions.folder import ModelFolder

    name = default_models(models).get(pair, pair)
    print(f"{name} is now version {ModelFolder(models / name).roll_back(undoes_itself=True)}")
