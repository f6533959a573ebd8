"""A whole store as one file, which any kind of store can take back.

The file is a line that names its format, and then a gzip stream of MessagePack frames, each after
its length: a heading, the store's records, and an end. It knows nothing of what the tables mean.
"""

import gzip
import re
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import aclosing
from itertools import chain
from typing import BinaryIO

import msgspec
from msgspec import Struct

from motet_gateway import store as stores
from motet_gateway.store import Count, Delete, Drop, Put, Record, Store
from motet_shared.errors import InputError

FORMAT = 1

_FIRST_LINE = re.compile(rb"motet backup, format (\d+)\n")
_LENGTH_BYTES = 4
_FRAME_BYTES = 4 << 20
"""Entries go into another frame from here on."""
_MAX_FRAME_BYTES = 256 << 20
_LAST_RESTORE = "restores", "last"
_DAMAGED = "the backup is damaged or cut short, so nothing was restored: use another copy"


class _Frame(Struct, array_like=True):
    pass


class _Heading(_Frame, tag="heading"):
    store_format: int
    taken: float


class _Put(_Frame, tag="put"):
    table: str
    entries: dict[str, bytes]
    ends: float | None


class _Delete(_Frame, tag="delete"):
    table: str
    key: str


class _Drop(_Frame, tag="drop"):
    table: str


class _Count(_Frame, tag="count"):
    name: str
    total: int
    ends: float


class _End(_Frame, tag="end"):
    pass


_DECODER = msgspec.msgpack.Decoder(_Heading | _Put | _Delete | _Drop | _Count | _End)


async def write_backup(store: Store, file: BinaryIO) -> int:
    """It holds every write that was acknowledged before the call. Returns the entries written."""
    entries = 0
    file.write(b"motet backup, format %d\n" % FORMAT)
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as stream:

        def write(frame: _Frame) -> None:
            content = msgspec.msgpack.encode(frame)
            stream.write(len(content).to_bytes(_LENGTH_BYTES) + content)

        write(_Heading(stores.FORMAT, time.time()))
        async with aclosing(store.snapshot()) as records:
            async for record in records:
                entries += len(record.entries) if isinstance(record, Put) else 0
                for frame in _frames(record):
                    write(frame)
        write(_End())
    return entries


async def restore_backup(store: Store, file: BinaryIO, replace: bool = False) -> float:
    """Changes nothing unless the whole file is sound. Returns when the backup was taken."""
    frames = _read_frames(file)
    if not isinstance(heading := next(frames, None), _Heading):
        raise InputError(_DAMAGED)
    if heading.store_format != stores.FORMAT:
        raise InputError(
            f"the backup is of a store in format {heading.store_format}, and this release reads "
            f"format {stores.FORMAT}: restore it with the release that wrote it"
        )
    if not replace and await store.tables():
        raise InputError(
            "the store is not empty: add --replace to discard what it holds, "
            "or choose another --store"
        )
    table, key = _LAST_RESTORE
    await store.restore(chain(map(_record, frames), [Put(table, {key: secrets.token_bytes(8)})]))
    return heading.taken


async def last_restore(store: Store) -> bytes | None:
    """It changes with each restore, which outdates whatever a gateway remembers of the store."""
    return await store.get(*_LAST_RESTORE)


def _frames(record: Record) -> Iterator[_Frame]:
    match record:
        case Put(table, entries, seconds):
            ends = None if seconds is None else time.time() + seconds
            batch, size = dict[str, bytes](), 0
            for key, value in entries.items():
                if size >= _FRAME_BYTES:
                    yield _Put(table, batch, ends)
                    batch, size = {}, 0
                batch[key], size = value, size + len(value)
            yield _Put(table, batch, ends)
        case Delete(table, key):
            yield _Delete(table, key)
        case Drop(table):
            yield _Drop(table)
        case Count(name, total, seconds):
            yield _Count(name, total, time.time() + seconds)


def _record(frame: _Frame) -> Record:
    match frame:
        case _Put(table, entries, ends):
            return Put(table, entries, None if ends is None else ends - time.time())
        case _Delete(table, key):
            return Delete(table, key)
        case _Drop(table):
            return Drop(table)
        case _Count(name, total, ends):
            return Count(name, total, ends - time.time())
    raise InputError(_DAMAGED)


def _read_frames(file: BinaryIO) -> Iterator[_Frame]:
    if not (found := _FIRST_LINE.fullmatch(file.readline(64))):
        raise InputError("that is not a backup: give a file as `motet backup` wrote it")
    if int(found[1]) != FORMAT:
        raise InputError(
            f"the backup is in format {int(found[1])}, and this release reads format {FORMAT}: "
            "restore it with the release that wrote it"
        )
    try:
        with gzip.GzipFile("", "rb", fileobj=file) as stream:
            while (length := int.from_bytes(stream.read(_LENGTH_BYTES))) <= _MAX_FRAME_BYTES:
                frame = _DECODER.decode(stream.read(length))
                if isinstance(frame, _End) and not stream.read(1):  # which checks gzip's CRC
                    return
                yield frame
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError):
        pass
    raise InputError(_DAMAGED)
