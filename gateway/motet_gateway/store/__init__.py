"""What gateways share and must not lose: keys, glossaries, experiments and feedback."""

from pathlib import Path

from motet_gateway.store.interface import Change, Delete, Drop, Put, Store, Window
from motet_shared.errors import InputError

__all__ = ["Change", "Delete", "Drop", "Put", "Store", "Window", "open_store"]


def open_store(address: str | None) -> Store:
    """The store at a Redis URL or in a SQLite file: by default, one in the user's data folder.

    Nothing is touched before its first use, so a gateway can start while its store is down.
    """
    if address and address.startswith(("redis://", "rediss://", "unix://")):
        from motet_gateway.store.redis import RedisStore

        return RedisStore(address)
    if address and "://" in address:
        raise InputError("the store's address is not usable: give a redis:// URL or a file's path")
    from platformdirs import user_data_path

    from motet_gateway.store.sqlite import SqliteStore

    return SqliteStore(Path(address) if address else user_data_path("motet") / "store.sqlite")
