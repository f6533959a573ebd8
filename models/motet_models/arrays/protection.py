"""Keeps a server's mapped arrays whole when their files are written over.

`cp` truncates a file before it writes, and reading a mapped page that is gone ends a process with
SIGBUS. No file mode stops root. A lease does: Linux makes the writer wait until the lease's holder
has mapped a copy of the file at the same address. A file that cannot be leased is copied at once.
"""

import ctypes
import fcntl
import hashlib
import logging
import mmap
import os
import shutil
import signal
import struct
import sys
import threading
import weakref
from contextlib import suppress
from functools import cache
from io import BufferedRandom
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from filelock import FileLock

from motet_shared.errors import ModelError
from motet_shared.files import cache_folder, sha256_of

_COPIES, _LOCK = "mapped", ".lock"
_MAP_FIXED, _F_SETOWN_EX, _F_OWNER_TID = 0x10, 15, 0  # Python 3.11 has no names for these
_LEASE_SIGNAL = signal.SIGURG  # unlike the usual SIGIO, it ends no process

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_void_p
_libc.mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64

log = logging.getLogger("motet.models")


def protect(array: np.memmap[Any, Any], checksum: str) -> None:
    """From now on, writing to the array's file does not change the array."""
    mapped = _MappedFile(array, checksum)
    if sys.platform == "linux" and _leases().add(mapped):
        return
    try:
        mapped.move_to(_shared_copy(mapped))
    except OSError as error:
        _report_unprotected(error.strerror)
    mapped.file.close()


def remove_unused_copies() -> None:
    """Each process holds a shared lock on the copies that it maps."""
    folder = cache_folder(_COPIES)
    if folder.is_dir():
        with suppress(OSError), FileLock(folder / _LOCK, blocking=False):
            for path in folder.glob("[!.]*"):
                with suppress(BlockingIOError), path.open("rb+") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    path.unlink()


class _MappedFile:
    """It keeps its files open for as long as the array lives, and no longer."""

    def __init__(self, array: np.memmap[Any, Any], checksum: str) -> None:
        mapping = cast(mmap.mmap, array.base)
        self.path, self.checksum = Path(str(array.filename)), checksum
        self.file: BinaryIO = self.path.open("rb", buffering=0)
        self._mapping = weakref.ref(mapping)
        self._start = array.offset - array.offset % mmap.ALLOCATIONGRANULARITY
        self._end = self._start + len(mapping)
        weakref.finalize(mapping, self.file.close)

    @property
    def is_whole(self) -> bool:
        return os.fstat(self.file.fileno()).st_size >= self._end

    def write_to(self, copy: BufferedRandom) -> None:
        self.file.seek(0)
        shutil.copyfileobj(self.file, copy, 1 << 20)
        copy.seek(0)
        if hashlib.file_digest(copy, "sha256").hexdigest() != self.checksum:
            raise ModelError(f"{self.path} changed while it was read: let the copying end")

    def move_to(self, copy: BinaryIO) -> None:
        """Swaps the pages in one step, so kernels that are reading them go on."""
        if (mapping := self._mapping()) is None:
            copy.close()
            return
        weakref.finalize(mapping, copy.close)
        address, flags = np.frombuffer(mapping, np.uint8).ctypes.data, mmap.MAP_SHARED | _MAP_FIXED
        moved = _libc.mmap(address, len(mapping), mmap.PROT_READ, flags, copy.fileno(), self._start)
        if moved != address:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


class _Leases:
    """This process's leases, and the thread that gives one up when a writer asks."""

    def __init__(self) -> None:
        self._held: list[_MappedFile] = []
        self._lock = threading.Lock()
        # The thread inherits the mask, so no signal is lost before it waits.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [_LEASE_SIGNAL])
        self._thread = threading.Thread(target=self._watch, name="leases", daemon=True)
        self._thread.start()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def add(self, mapped: _MappedFile) -> bool:
        """False if the file is another user's, is being written, or is on a network."""
        owner = struct.pack("ii", _F_OWNER_TID, self._thread.native_id)
        with self._lock, suppress(OSError):
            fcntl.fcntl(mapped.file, _F_SETOWN_EX, owner)
            fcntl.fcntl(mapped.file, fcntl.F_SETSIG, _LEASE_SIGNAL)
            fcntl.fcntl(mapped.file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            if mapped.is_whole:
                self._held = [*(each for each in self._held if not each.file.closed), mapped]
                return True
        return False

    def _watch(self) -> None:
        while signal.sigwait([_LEASE_SIGNAL]):
            with self._lock:
                held = self._held
            for mapped in held:
                with suppress(ValueError, OSError):  # its array is gone, and its file closed
                    if fcntl.fcntl(mapped.file, fcntl.F_GETLEASE) != fcntl.F_RDLCK:
                        _give_up(mapped)


@cache
def _leases() -> _Leases:
    return _Leases()


def _give_up(mapped: _MappedFile) -> None:
    try:
        try:
            copy = _shared_copy(mapped)
        except OSError:
            copy = _copy_in_memory(mapped)
        mapped.move_to(copy)
        log.info("%s is being written over, so a copy of it is served", mapped.path)
    except (OSError, ModelError) as error:
        log.error("%s is being written over, and no copy could be made: %s", mapped.path, error)
    finally:
        fcntl.fcntl(mapped.file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        mapped.file.close()


def _shared_copy(mapped: _MappedFile) -> BinaryIO:
    """One copy serves every process, so that they go on sharing its pages."""
    path = cache_folder(_COPIES) / mapped.checksum
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name(_LOCK)):
        if not (path.exists() and sha256_of(path) == mapped.checksum):
            path.unlink(missing_ok=True)
            try:
                with path.open("xb+") as file:
                    mapped.write_to(file)
            except BaseException:
                path.unlink(missing_ok=True)
                raise
        copy = path.open("rb", buffering=0)
        fcntl.flock(copy, fcntl.LOCK_SH)
    return copy


def _copy_in_memory(mapped: _MappedFile) -> BinaryIO:
    mapped.write_to(copy := os.fdopen(os.memfd_create("motet"), "rb+"))
    return copy


@cache
def _report_unprotected(cause: str) -> None:
    log.warning(
        "Cannot keep copies of the models' arrays in %s (%s), so copying over a model in use "
        "would end this process: set MOTET_CACHE_DIR to a folder with room for them",
        *(cache_folder(_COPIES), cause),
    )
