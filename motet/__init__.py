"""Motet: self-hosted translation of spoken dialogue."""

from typing import TYPE_CHECKING

from motet_shared.errors import InputError, ModelError, MotetError

if TYPE_CHECKING:
    from motet.translator import Translator

__all__ = ["InputError", "ModelError", "MotetError", "Translator"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts quickly.
    if name == "Translator":
        from motet.translator import Translator

        return Translator
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
