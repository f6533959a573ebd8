"""`motet feedback`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from motet.cli.options import Pair, StoreAddress
from motet_shared.errors import InputError

command = Typer(no_args_is_help=True, help="The corrections that --keep-corrections has kept.")


@command.command()
def export(
    pair: Pair,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file. Default: standard output.")
    ] = None,
    store: StoreAddress = None,
) -> None:
    """Write the corrections as a TSV corpus for `motet train`."""
    from motet.admin import with_store
    from motet_gateway.experiments.corrections import corpus_text, read_corrections

    corrections = with_store(store, lambda opened: read_corrections(opened, pair))
    if not corrections:
        raise InputError(
            f"this store has no corrections for {pair}: "
            "serve with --keep-corrections, and name the server's --store"
        )
    corpus = corpus_text(corrections).encode()
    if out is None:
        sys.stdout.buffer.write(corpus)
    elif out.exists():
        raise InputError(f"{out} exists: remove it, or choose another --out")
    else:
        out.write_bytes(corpus)
        print(f"Wrote {len(corrections):,} corrections to {out}.")


@command.command()
def delete(pair: Pair, store: StoreAddress = None) -> None:
    """Delete all the corrections of a language pair."""
    from motet.admin import with_store
    from motet_gateway.experiments.corrections import delete_corrections

    count = with_store(store, lambda opened: delete_corrections(opened, pair))
    print(f"Deleted {count:,} corrections.")
