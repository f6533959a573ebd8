"""Where a version is put together before it joins its model, and what a full disk says there."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motet_shared.errors import MotetError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_FULL_BYTES = 1 << 20


@contextmanager
def staging_folder(models: Path, name: str) -> Iterator[Path]:
    """A path that servers do not see, on the models' file system. It leaves no file behind."""
    is_new = not models.exists()
    models.mkdir(parents=True, exist_ok=True)
    try:
        with (
            tempfile.TemporaryDirectory(prefix=f".{name}.", dir=models) as scratch,
            naming_a_full_disk(models),
        ):
            yield Path(scratch, name)
    finally:
        if is_new and not any(models.iterdir()):
            models.rmdir()


@contextmanager
def naming_a_full_disk(folder: Path, remedy: str = "run the command again") -> Iterator[None]:
    """A failed write seldom says where it was, and some libraries do not even say why."""
    try:
        yield
    except MotetError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            place, cause = error.filename or folder, error.strerror
        elif folder.is_dir() and shutil.disk_usage(folder).free < _FULL_BYTES:
            place, cause = folder, os.strerror(errno.ENOSPC)
        else:
            raise
        raise MotetError(
            f"the disk has no room for {place} ({cause}): free some space, and {remedy}"
        ) from error


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
