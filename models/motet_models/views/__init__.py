"""Views of the source. `phrase@pinyin` is the decoder `phrase`, trained on the view `pinyin`."""

import pkgutil

from motet_models.views.view import View

# Imported by name, so that no process loads the libraries of a view that it does not use.
VIEWS = {
    "characters": "characters:Characters",
    "given": "given:GivenSegmentation",
    "hyphens": "hyphens:Hyphens",
    "smr": "reordered:Reordered",
    "bandore": "reordered:ReorderedByType",
    "pinyin": "pinyin:Pinyin",
    "pinyin-tones": "pinyin:TonalPinyin",
    "char-pinyin": "pinyin:CharacterPinyin",
    "char-pinyin-tones": "pinyin:TonalCharacterPinyin",
    "unpunctuated": "unpunctuated:Unpunctuated",
}


def view_class(name: str) -> type[View]:
    found: type[View] = pkgutil.resolve_name(f"{__name__}.{VIEWS[name]}")
    return found
