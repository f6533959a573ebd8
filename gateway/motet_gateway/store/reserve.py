"""Disk space that is set aside for a SQLite store, which needs some even to delete."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_MAX_LOG_BYTES = 40 << 20
"""Deleting a value writes zeros of its size to the log. The largest is a translated file."""
_STEP_BYTES = 128 << 10


class DiskReserve:
    """A file of zeros beside the database, which is deleted when the disk is full."""

    def __init__(self, database: Path) -> None:
        self.is_in_use = False
        self._database = database
        self._path = Path(f"{database}.reserve")

    def cover(self, database_bytes: int) -> None:
        """Sets aside enough to empty the log into a database of that size, and then to delete."""
        still_in_log = max(database_bytes - self._database.stat().st_size, 0)
        self._resize(still_in_log + min(database_bytes, _MAX_LOG_BYTES))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Frees the space, and afterwards takes back what it can."""
        self._path.unlink(missing_ok=True)
        self.is_in_use = True
        try:
            yield
        finally:
            self.is_in_use = False
            with suppress(OSError):
                self.cover(self._database.stat().st_size)

    def _resize(self, size: int) -> None:
        with self._path.open("ab", buffering=0) as file:
            if file.tell() > size + _MAX_LOG_BYTES:
                file.truncate(size)
            while file.tell() < size:
                file.write(bytes(_STEP_BYTES))
