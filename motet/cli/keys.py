"""`motet keys`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from motet.cli.options import StoreAddress
from motet_shared.errors import InputError

command = Typer(no_args_is_help=True, help="Make, list, change and revoke API keys.")

Name = Annotated[str, Argument(help="Whose key it is.")]
DefaultModels = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME[@VERSION]",
        help="Its default model for that model's pair. Repeat it for other pairs.",
    ),
]
Folder = Annotated[
    Path | None,
    Option(envvar="MOTET_MODELS", metavar="DIR", help="A folder of models to check --model in."),
]


@command.command()
def create(
    name: Name,
    per_minute: Annotated[
        int | None, Option(min=1, max=10**9, help="Its requests a minute. Default: no limit.")
    ] = None,
    model: DefaultModels = None,
    models: Folder = None,
    store: StoreAddress = None,
) -> None:
    """Make a key and print it. It cannot be shown again.

    A server asks for keys only if it runs with --require-keys.
    """
    from motet.admin import with_store
    from motet_gateway.store.keys import Keys

    defaults = _checked(model, models)
    print(with_store(store, lambda opened: Keys(opened).create(name, per_minute, defaults)))
    if not store:
        print("It is for `motet serve`. For a fleet's key, give its --store.", file=sys.stderr)


@command.command("set")
def set_models(
    name: Name,
    model: DefaultModels = None,
    no_model: Annotated[bool, Option("--no-model", help="Remove its default models.")] = False,
    models: Folder = None,
    store: StoreAddress = None,
) -> None:
    """Replace a key's default models. Every gateway follows within about a second."""
    from motet.admin import with_store
    from motet_gateway.store.keys import Keys

    if bool(model) == no_model:
        raise InputError("say what to set: give either --model or --no-model")
    defaults = _checked(model, models)
    with_store(store, lambda opened: Keys(opened).set_models(name, defaults))
    print(f"{name} now gets {' and '.join(defaults) or 'the default models'}.")


@command.command("list")
def list_keys(store: StoreAddress = None) -> None:
    """List the keys by name."""
    from motet.admin import format_table, format_time, with_store
    from motet_gateway.store.keys import Keys

    keys = with_store(store, lambda opened: Keys(opened).by_digest()).values()
    rows = [
        [
            key.name,
            format_time(key.created),
            str(key.per_minute or "no limit"),
            " ".join(key.models),
        ]
        for key in keys
    ]
    header = ["name", "made", "requests a minute", "models"]
    print(format_table(header, sorted(rows)) if rows else "No keys.")


@command.command()
def revoke(name: Name, store: StoreAddress = None) -> None:
    """Revoke a key. Every gateway refuses it within about a second."""
    from motet.admin import with_store
    from motet_gateway.store.keys import Keys

    with_store(store, lambda opened: Keys(opened).revoke(name))
    print(f"Revoked {name}.")


def _checked(references: list[str] | None, models: Path | None) -> list[str]:
    if references and models:
        from motet_models.bundle import open_models
        from motet_shared.catalog import ModelCatalog

        ModelCatalog(bundle.card for bundle in open_models(models)).find_by_pair(references)
    elif references:
        print("--model was not checked: give --models for that.", file=sys.stderr)
    return references or []
