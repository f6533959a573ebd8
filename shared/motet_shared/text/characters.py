"""Unicode normalisation that suits every language."""

import re
import unicodedata

from motet_shared.text.patterns import LazyPattern

# Joiners stay, since Persian and Indic spelling needs them.
_INVISIBLE = LazyPattern(r"[[\p{Cc}\p{Cf}\p{Cs}\p{Variation_Selector}]--[\s\u200c\u200d]]+")
# Sorting a run of marks takes quadratic time, so it is cut as in Unicode's stream-safe format.
_MANY_MARKS = LazyPattern(r"\p{M}{30}(?=\p{M})")
_LONGEST_UNCUT = 200
_COMPATIBLE = re.compile(r"[０-９Ａ-Ｚａ-ｚ％ｦ-ﾟﬀ-ﬆ]+|[：．](?<=\d.)(?=\d)")
_APOSTROPHE = re.compile(r"[’‘´ʼ＇](?<=[A-Za-zÀ-ɏ\d\ufffc].)(?=[A-Za-zÀ-ɏ])")


def unify_characters(text: str) -> str:
    """Composes accents, narrows full-width letters and digits, and drops invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    text = _compose(_INVISIBLE.compiled.sub("", text))
    text = _COMPATIBLE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _APOSTROPHE.sub("'", text).replace("\u2010", "-").replace("\u2011", "-")


def _compose(text: str) -> str:
    if len(text) <= _LONGEST_UNCUT:
        return unicodedata.normalize("NFC", text)
    pieces = _MANY_MARKS.compiled.sub("\\g<0>\0", text).split("\0")
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)
