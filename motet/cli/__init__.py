"""The command line. Each module defines one `command`, and imports what is slow inside it."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from motet_shared.errors import InputError, MotetError

COMMANDS = [
    "train",
    "translate",
    "evaluate",
    "decode",
    "import_moses",
    "serve",
    "fleet",
    "gateway",
    "service",
    "starter",
]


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
    for name in COMMANDS:
        app.command(name.replace("_", "-"))(import_module(f"motet.cli.{name}").command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="motet")
    except (MotetError, OSError) as error:
        print(f"motet: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
