"""What a child process does on Linux between the fork and its command."""

import ctypes
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NoReturn

_PR_SET_PDEATHSIG, _PR_SET_NAME = 1, 15


def end_with_parent() -> None:
    """Has Linux end the child even when the parent is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def run_in_fork(name: str, main: Callable[[], object], variables: Mapping[str, str]) -> NoReturn:
    """As a Popen's `preexec_fn`, runs `main` in place of the command, as a new program would.

    The parent's objects are never collected or finalised here: their files are the parent's.
    """
    status = 1
    try:
        end_with_parent()
        gc.freeze()  # which also keeps the collector from writing to the pages that are shared
        gc.enable()
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        os.environ.update(variables)
        ctypes.CDLL(None).prctl(_PR_SET_NAME, name.encode())
        # Popen returns once its own pipe, which is among these, has closed.
        os.closerange(3, max(int(each.name) for each in Path("/proc/self/fd").iterdir()) + 1)
        main()
        status = 0
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)
