"""`motet keys`"""

import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option, Typer

from motet.cli.memory import api_key
from motet.cli.options import StoreAddress
from motet_shared.errors import InputError

if TYPE_CHECKING:
    from motet_gateway.store import Store
    from motet_gateway.store.keys import Keys

Result = TypeVar("Result")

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
Storage = Annotated[
    int | None,
    Option(min=1, max=10**9, metavar="MIB", help="Room for its glossaries and memories."),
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
    storage: Storage = None,
    model: DefaultModels = None,
    models: Folder = None,
    store: StoreAddress = None,
) -> None:
    """Make a key and print it. It cannot be shown again.

    A server asks for keys only if it runs with --require-keys.
    """
    defaults = _checked(model, models)
    is_heir = any(
        key.name == name and key.owner for key in _run(store, lambda keys: keys.revoked())
    )
    print(_run(store, lambda keys: keys.create(name, per_minute, defaults, storage)))
    if is_heir:
        print(f"It has the glossaries and memories of the revoked {name}.", file=sys.stderr)
    if not store:
        print("It is for `motet serve`. For a fleet's key, give its --store.", file=sys.stderr)


@command.command("set")
def set_options(
    name: Name,
    model: DefaultModels = None,
    no_model: Annotated[bool, Option("--no-model", help="Remove its default models.")] = False,
    storage: Storage = None,
    models: Folder = None,
    store: StoreAddress = None,
) -> None:
    """Replace a key's default models or its storage. Gateways follow within about a second."""
    if (model and no_model) or not (model or no_model or storage):
        raise InputError("say what to set: give --storage, or either --model or --no-model")
    if model or no_model:
        defaults = _checked(model, models)
        _run(store, lambda keys: keys.set_models(name, defaults))
        print(f"{name} now gets {' and '.join(defaults) or 'the default models'}.")
    if storage:
        _run(store, lambda keys: keys.set_storage(name, storage))
        print(f"{name} can now store {storage:,} MiB.")


@command.command("list")
def list_keys(store: StoreAddress = None) -> None:
    """List the keys by name."""
    from motet.admin import format_table, with_store

    header = ["name", "made", "requests a minute", "models", "MiB stored"]
    rows = with_store(store, _rows)
    print(format_table(header, sorted(rows)) if rows else "No keys.")
    if revoked := sorted(key.name for key in _run(store, lambda keys: keys.revoked()) if key.owner):
        print(f"Revoked, with their data kept: {', '.join(revoked)}", file=sys.stderr)


@command.command()
def rotate(name: Name, store: StoreAddress = None) -> None:
    """Give a key a new secret, and print it. Its data and settings stay, and the old one ends."""
    print(_run(store, lambda keys: keys.rotate(name)))


@command.command()
def revoke(name: Name, store: StoreAddress = None) -> None:
    """Revoke a key. Every gateway refuses it within about a second.

    Its data is kept for the next key of that name.
    """
    _run(store, lambda keys: keys.revoke(name))
    print(f"Revoked {name}.")
    if _run(store, lambda keys: keys.named(name)).owner:
        note = f"Its data is kept for the next {name}: `motet keys delete {name}` deletes it."
    else:
        note = (
            "It was not used since the upgrade. To pass its data on, "
            f"run `motet keys rotate {name}` with its old secret in MOTET_API_KEY."
        )
    print(note, file=sys.stderr)


@command.command()
def delete(name: Name, store: StoreAddress = None) -> None:
    """Revoke a key if need be, and delete its glossaries, memories and files."""
    from motet.admin import with_store
    from motet_gateway.store.removal import delete_key

    is_found = _run(store, lambda keys: keys.named(name)).owner
    with_store(store, lambda opened: delete_key(opened, name))
    rest = " and its data." if is_found else ". `motet keys prune` deletes any data that it had."
    print(f"Deleted {name}{rest}")


@command.command()
def prune(
    yes: Annotated[bool, Option("--yes", help="Delete them. Without it, only count.")] = False,
    store: StoreAddress = None,
) -> None:
    """Delete the glossaries and memories of invented keys, and of keys that no longer exist."""
    from motet.admin import with_store
    from motet_gateway.store import removal

    tables = with_store(store, lambda opened: removal.prune(opened, dry_run=not yes))
    what = f"{len(tables):,} tables of glossaries and memories"
    print(f"Deleted {what}." if yes else f"{what} belong to no issued key: --yes deletes them.")


def _run(address: str | None, work: Callable[["Keys"], Awaitable[Result]]) -> Result:
    """A secret in MOTET_API_KEY first links its key, if an earlier release made it, to its data."""
    from motet.admin import with_store
    from motet_gateway.store.keys import Keys

    async def run(store: "Store") -> Result:
        if secret := api_key():
            await Keys(store).link(secret)
        return await work(Keys(store))

    return with_store(address, run)


async def _rows(store: "Store") -> list[list[str]]:
    from motet.admin import format_time
    from motet_gateway.store.keys import Keys
    from motet_gateway.store.quotas import Quotas

    rows = []
    for key in (await Keys(store).by_digest()).values():
        stored = "not used since the upgrade"
        if key.owner:
            used, limit = await Quotas(store).usage(key.owner.id)
            stored = f"{used / (1 << 20):,.1f} of {limit:,}"
        rate = str(key.per_minute or "no limit")
        rows.append([key.name, format_time(key.created), rate, " ".join(key.models), stored])
    return rows


def _checked(references: list[str] | None, models: Path | None) -> list[str]:
    if references and models:
        from motet_models.bundle import open_models
        from motet_shared.catalog import ModelCatalog

        ModelCatalog(bundle.card for bundle in open_models(models)).find_by_pair(references)
    elif references:
        print("--model was not checked: give --models for that.", file=sys.stderr)
    return references or []
