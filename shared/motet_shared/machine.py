"""What a process may use of its machine, within the limits of its container or service."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def cpu_quota(root: Path = Path("/")) -> float:
    """The cores' worth of time that the process's control groups allow. It may be infinite."""
    quotas = [math.inf]
    for group in _control_groups("cpu", root):
        # A group without a limit has `max` in version 2, and -1 in version 1.
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((group / f).read_text() for f in files).split())
                quotas += [quota / period] if min(quota, period) > 0 else []
    return min(quotas)


def memory_limit(root: Path = Path("/")) -> int:
    """The bytes that the machine has, or that the process's control groups allow if fewer."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _control_groups("memory", root):
        for file in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                limits.append(int((group / file).read_text()))
    return min(limits)


def _control_groups(controller: str, root: Path) -> Iterator[Path]:
    """The folders of the process's group and of all above it, whose limits also bind it."""
    try:
        lines = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:  # as on macOS
        return
    for line in lines:
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):  # version 2 names none
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            own = PurePosixPath(path.lstrip("/"))
            yield from (mount / each for each in (own, *own.parents))
