"""Unicode normalisation that suits every language."""

import re
import unicodedata

from motet_shared.text.patterns import LazyPattern

# Joiners stay, since Persian and Indic spelling needs them.
_INVISIBLE = LazyPattern(r"[[\p{Cc}\p{Cf}\p{Cs}\p{Variation_Selector}]--[\s\u200c\u200d]]+")
_COMPATIBLE = re.compile(r"[０-９Ａ-Ｚａ-ｚ％ｦ-ﾟﬀ-ﬆ]+|[：．](?<=\d.)(?=\d)")
_APOSTROPHE = re.compile(r"[’‘´ʼ＇](?<=[A-Za-zÀ-ɏ\d\ufffc].)(?=[A-Za-zÀ-ɏ])")


def unify_characters(text: str) -> str:
    """Composes accents, narrows full-width letters and digits, and drops invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    text = unicodedata.normalize("NFC", _INVISIBLE.compiled.sub("", text))
    text = _COMPATIBLE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _APOSTROPHE.sub("'", text).replace("\u2010", "-").replace("\u2011", "-")
