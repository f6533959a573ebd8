"""The command line.

Each module's `command`, a function or a Typer group, goes by the module's name. It imports what is
slow inside itself.
"""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from motet_shared.errors import InputError, MotetError

_GC_THRESHOLD = 100_000
"""By default, Python scans a corpus's millions of lists for cycles again and again."""


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"motet {version('motet')}")
        raise typer.Exit


def _motet(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Self-hosted translation of spoken dialogue, trained on your own text on a CPU."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_motet,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # importing Rich would double the time to print help
        pretty_exceptions_enable=False,
    )
    for module in iter_modules(__path__):
        name = module.name.replace("_", "-")
        command = getattr(import_module(f"{__name__}.{module.name}"), "command", None)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        elif command:
            app.command(name)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    gc.set_threshold(_GC_THRESHOLD)
    try:
        build_app()(arguments, prog_name="motet")
    except (MotetError, OSError) as error:
        print(f"motet: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
