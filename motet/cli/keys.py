"""`motet keys`"""

import sys
from typing import Annotated

from typer import Argument, Option, Typer

from motet.cli.options import StoreAddress

command = Typer(no_args_is_help=True, help="Make, list and revoke API keys.")

Name = Annotated[str, Argument(help="Whose key it is.")]


@command.command()
def create(
    name: Name,
    per_minute: Annotated[
        int | None, Option(min=1, max=10**9, help="Its requests a minute. Default: no limit.")
    ] = None,
    store: StoreAddress = None,
) -> None:
    """Make a key and print it. It cannot be shown again.

    A server asks for keys only if it runs with --require-keys.
    """
    from motet.admin import with_store
    from motet_gateway.store.keys import Keys

    print(with_store(store, lambda opened: Keys(opened).create(name, per_minute)))
    if not store:
        print("It is for `motet serve`. For a fleet's key, give its --store.", file=sys.stderr)


@command.command("list")
def list_keys(store: StoreAddress = None) -> None:
    """List the keys by name."""
    from motet.admin import format_table, format_time, with_store
    from motet_gateway.store.keys import Keys

    keys = with_store(store, lambda opened: Keys(opened).by_digest()).values()
    rows = [[key.name, format_time(key.created), str(key.per_minute or "no limit")] for key in keys]
    print(format_table(["name", "made", "requests a minute"], sorted(rows)) if rows else "No keys.")


@command.command()
def revoke(name: Name, store: StoreAddress = None) -> None:
    """Revoke a key. Every gateway refuses it within about a second."""
    from motet.admin import with_store
    from motet_gateway.store.keys import Keys

    with_store(store, lambda opened: Keys(opened).revoke(name))
    print(f"Revoked {name}.")
