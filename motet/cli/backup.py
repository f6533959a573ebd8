"""`motet backup`"""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, BinaryIO

from typer import Argument

from motet.cli.options import StoreAddress
from motet_shared.errors import InputError


def command(
    file: Annotated[Path, Argument(help="A new file, or - for standard output.")],
    store: StoreAddress = None,
) -> None:
    """Write the whole store to a file. Servers can go on running.

    It holds keys, glossaries, memories, experiments and feedback, but no models.
    """
    from motet.admin import with_store
    from motet_gateway.store.backup import write_backup

    with nullcontext(sys.stdout.buffer) if str(file) == "-" else _new_file(file) as out:
        entries = with_store(store, lambda opened: write_backup(opened, out))
    note = "" if entries else " The store is empty: is it the server's --store?"
    print(f"Backed up {entries:,} entries.{note}", file=sys.stderr)


@contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    """Only its owner can read it, and it gets its name once it is whole and on disk."""
    if path.exists():
        raise InputError(f"{path} exists: remove it, or choose another name")
    try:
        with tempfile.TemporaryDirectory(prefix=".motet-backup-", dir=path.parent) as folder:
            (unfinished := Path(folder, path.name)).touch(0o600)
            with unfinished.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            unfinished.rename(path)
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}): choose another place") from None
