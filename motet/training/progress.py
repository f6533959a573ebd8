"""Reports the progress of training."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.status import Status
from rich.text import Text


class Progress:
    """Receives progress reports. This base class discards them."""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        yield

    def detail(self, text: str) -> None:
        """Reports what the current stage is doing."""

    def note(self, text: str) -> None:
        """Reports a result that should stay on the screen."""


class ConsoleProgress(Progress):
    """A line on standard error for each stage, and on a terminal a spinner for the current one."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._spinner = Status("", console=self._console)
        self._stage = ""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._stage, started = name, time.monotonic()
        self._spinner.update(Text(name))
        with self._spinner:
            yield
        self._console.print(f"{name}: {time.monotonic() - started:.1f} s")

    def detail(self, text: str) -> None:
        if self._console.is_terminal:
            self._spinner.update(Text(f"{self._stage}: {text}"))
        else:
            self.note(text)

    def note(self, text: str) -> None:
        self._console.print(f"  {text}", style="dim")
