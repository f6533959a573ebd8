"""Views of the source. `phrase@pinyin` is the decoder `phrase`, trained on the view `pinyin`."""

import pkgutil

from motet_models.bundle import Bundle
from motet_models.views.view import View

# Imported by name, so that no process loads the libraries of a view that it does not use.
VIEWS = {
    "characters": "characters:Characters",
    "digits": "digits:Digits",
    "given": "given:GivenSegmentation",
    "hyphens": "hyphens:Hyphens",
    "smr": "smr:MachineReordering",
    "bandore": "bandore:ReorderedByType",
    "pinyin": "pinyin:Pinyin",
    "pinyin-tones": "pinyin:TonalPinyin",
    "char-pinyin": "pinyin:CharacterPinyin",
    "char-pinyin-tones": "pinyin:TonalCharacterPinyin",
    "unpunctuated": "unpunctuated:Unpunctuated",
}
OLDER_REORDERING = "reordering-kinds"
"""The part that only an older `smr` or `bandore` has: the sentence types with a translator."""


def view_class(name: str) -> type[View]:
    found: type[View] = pkgutil.resolve_name(f"{__name__}.{VIEWS[name]}")
    return found


def open_view(scope: Bundle, name: str) -> View:
    """A stored view, from its own scope."""
    if OLDER_REORDERING in scope:
        older: type[View] = pkgutil.resolve_name(f"{__name__}.older_reordering:OlderReordering")
        return older(scope)
    return view_class(name)(scope)
