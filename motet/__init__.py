"""Motet: self-hosted translation of spoken dialogue."""

from importlib import import_module
from typing import TYPE_CHECKING

from motet_shared.errors import InputError, ModelError, MotetError

if TYPE_CHECKING:
    from motet.memory import Memory
    from motet.translator import Translator
    from motet_gateway.translation.options import Translation
    from motet_shared.speech import Recognized, SpeechOptions, Utterance

__all__ = [
    "InputError",
    "Memory",
    "ModelError",
    "MotetError",
    "Recognized",
    "SpeechOptions",
    "Translation",
    "Translator",
    "Utterance",
]

# Imported on first use, so that the command line starts quickly.
_MODULES = {
    "Memory": "motet.memory",
    "Recognized": "motet_shared.speech",
    "SpeechOptions": "motet_shared.speech",
    "Translation": "motet_gateway.translation.options",
    "Translator": "motet.translator",
    "Utterance": "motet_shared.speech",
}


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
