"""`motet restore`"""

from typing import Annotated

from typer import Argument, FileBinaryRead, Option

from motet.cli.options import StoreAddress


def command(
    file: Annotated[
        FileBinaryRead, Argument(help="What `motet backup` wrote, or - for standard input.")
    ],
    replace: Annotated[
        bool,
        Option("--replace", help="Discard what the store holds. Without it, it must be empty."),
    ] = False,
    store: StoreAddress = None,
) -> None:
    """Put a backup into a store of either kind. Servers can go on running."""
    from motet.admin import format_time, with_store
    from motet_gateway.store.backup import restore_backup

    taken = with_store(store, lambda opened: restore_backup(opened, file, replace))
    print(f"Restored the backup of {format_time(taken)}.")
