"""`motet memory`"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from motet.cli.options import Pair, StoreAddress
from motet_shared.errors import InputError

if TYPE_CHECKING:
    from motet.memory import Memory

command = Typer(
    no_args_is_help=True,
    help="Keep translation memories. They belong to the key in MOTET_API_KEY, or else to no key.",
)

Name = Annotated[str, Argument(help="The memory's name.")]


def api_key() -> str | None:
    return os.environ.get("MOTET_API_KEY", "").strip() or None  # a flag would show in `ps`


@contextmanager
def _opened(name: str, address: str | None) -> Iterator["Memory"]:
    import asyncio

    from motet.memory import Memory
    from motet_gateway.memories.library import MemoryLibrary
    from motet_gateway.store import open_store
    from motet_gateway.store.keys import Keys
    from motet_gateway.store.memories import MemoryId

    store = open_store(address)
    with asyncio.Runner() as runner:
        try:
            identity = MemoryId.of(runner.run(Keys(store).owner(api_key())), name)
            yield Memory(MemoryLibrary(store), identity, runner.run)
        finally:
            runner.run(store.aclose())


@command.command("list")
def list_memories(store: StoreAddress = None) -> None:
    """List the memories, with their sizes."""
    from motet.admin import format_table, with_store
    from motet_gateway.store.keys import Keys
    from motet_gateway.store.memories import MemoryStore

    owner = with_store(store, lambda opened: Keys(opened).owner(api_key()))
    headers = with_store(store, lambda opened: MemoryStore(opened).headers(owner))
    rows = [
        [name, direction, f"{size:,}"]
        for name, header in headers.items()
        for direction, size in (header.sizes or {"-": 0}).items()
    ]
    print(format_table(["name", "direction", "pairs"], rows) if rows else "No memories.")


@command.command()
def add(
    name: Name,
    source: Annotated[str, Argument(help="A text.")],
    translation: Annotated[str, Argument(help="Its translation.")],
    pair: Pair,
    store: StoreAddress = None,
) -> None:
    """Add one pair, and print its id. It replaces any with the same source."""
    with _opened(name, store) as memory:
        print(*memory.add([(source, translation)], *pair.split("-")))


@command.command("import")
def import_file(
    name: Name,
    file: Annotated[str, Argument(help="TMX, TSV, or any other corpus that training reads.")],
    pair: Pair,
    columns: Annotated[
        str | None, Option(help="Each column's language, such as zh,en. Default: as in --pair.")
    ] = None,
    store: StoreAddress = None,
) -> None:
    """Add the pairs of a file, and make the memory if need be."""
    source, target = pair.split("-")
    with _opened(name, store) as memory:
        ids = memory.import_file(file, source, target, columns)
        size = memory.sizes().get(pair, 0)
    repeats = len(ids) - len(set(ids))
    note = f" {repeats:,} replaced an earlier one with the same source." if repeats else ""
    print(f"Imported {len(ids):,} pairs.{note} {name} now has {size:,} for {pair}.")


@command.command()
def export(
    name: Name,
    file: Annotated[Path, Argument(help="A new file, whose name ends in .tmx or .tsv.")],
    pair: Pair,
    store: StoreAddress = None,
) -> None:
    """Write the pairs of one direction to a file, which `motet train` can read too."""
    source, target = pair.split("-")
    with _opened(name, store) as memory:
        if pair not in (sizes := memory.sizes()):
            raise InputError(f"{name} has no pairs for {pair}: it has {', '.join(sizes) or 'none'}")
        print(f"Wrote {memory.export_file(file, source, target):,} pairs to {file}.")


@command.command()
def search(
    name: Name,
    text: Annotated[str, Argument(help="What either side must have. Default: anything.")] = "",
    pair: Annotated[str | None, Option(help="Only this direction, such as zh-en.")] = None,
    limit: Annotated[int, Option(min=1, max=10**9, help="The most pairs to show.")] = 20,
    store: StoreAddress = None,
) -> None:
    """Show pairs with their ids, newest first."""
    with _opened(name, store) as memory:
        found = memory.search(text, pair, limit)
    for each in found:
        cells = each.id, each.direction, each.source, each.target
        print(*("".join(c if c.isprintable() else " " for c in cell) for cell in cells), sep="\t")


@command.command()
def remove(
    name: Name,
    ids: Annotated[list[str], Argument(help="As `motet memory search` shows them.")],
    store: StoreAddress = None,
) -> None:
    """Delete pairs."""
    with _opened(name, store) as memory:
        if not (count := memory.remove(ids)):
            raise InputError(f"{name} has no such pair: `motet memory search {name}` shows the ids")
    print(f"Deleted {count:,} of {len(set(ids)):,} pairs.")


@command.command()
def delete(name: Name, store: StoreAddress = None) -> None:
    """Delete a whole memory."""
    with _opened(name, store) as memory:
        memory.delete()
    print(f"Deleted {name}.")
