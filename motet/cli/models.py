"""`motet models`"""

from typing import Annotated

from typer import Argument, Option, Typer

from motet.cli.options import RequiredModels

command = Typer(no_args_is_help=True, help="List, promote, roll back and delete models' versions.")

Note = Annotated[str, Option(help="Why, for the history.")]


@command.command()
def promote(
    model: Annotated[str, Argument(metavar="NAME@VERSION", help="As `motet models list` shows.")],
    models: RequiredModels,
    note: Note = "",
) -> None:
    """Make a version the one that is served. Running servers follow."""
    from motet_models.versions.folder import ModelFolder

    name, _, version = model.partition("@")
    print(f"{name} is now version {ModelFolder(models / name).promote(version, note)}")
