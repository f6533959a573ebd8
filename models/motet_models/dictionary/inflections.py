"""The regular inflections of an English gloss, which a dictionary lists only in its base form."""

import re
from collections.abc import Iterator

from motet_models.arrays.vocabulary import Vocabulary

_Y = re.compile("(?<=[^aeiou])y$")
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o", "i")


def inflected(
    words: tuple[str, ...], is_verb: bool, known: Vocabulary
) -> Iterator[tuple[str, ...]]:
    """A verb's first word or a noun's last, in each other form that is `known`."""
    head = 0 if is_verb else len(words) - 1
    for form in _forms(words[head], is_verb):
        if form in known:
            yield (*words[:head], form, *words[head + 1 :])


def _forms(word: str, is_verb: bool) -> list[str]:
    stem = _Y.sub("i", word)
    forms = [word + "s", *([stem + "es"] if stem.endswith(_TAKES_ES) else [])]
    if is_verb:
        forms += [stem.removesuffix("e") + "ed", word.removesuffix("e") + "ing"]
        forms += [word + word[-1] + ending for ending in ("ed", "ing")]
    return forms
