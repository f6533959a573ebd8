"""Finds the word that each token comes from, where the two spell a sentence differently."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from motet_shared.languages import language

_PLACEHOLDER = re.compile(r"<\w+>")
_UNMATCHED = "\0"


def token_origins(tokens: Sequence[str], words: Sequence[str]) -> list[int]:
    """The index of the word in which each token starts.

    The two are aligned by their characters, so a token that is spelled otherwise moves no other.
    """
    if "".join(tokens) != "".join(words):
        # A placeholder's own letters must not match those of the text that it stands for.
        tokens = [_UNMATCHED if _PLACEHOLDER.fullmatch(each) else _folded(each) for each in tokens]
        words = [*map(_folded, words)]
    token_starts, word_starts = ([0, *accumulate(map(len, each))][:-1] for each in (tokens, words))
    origins: list[int] = []
    for start, end, word_start, word_end in _stretches("".join(tokens), "".join(words)):
        offsets = token_starts[len(origins) : bisect_left(token_starts, end)]
        inside = range(bisect_left(word_starts, word_start), bisect_left(word_starts, word_end))
        if end - start != word_end - word_start and len(offsets) == len(inside):
            origins += inside
        else:
            scaled = ((at - start) * (word_end - word_start) // (end - start) for at in offsets)
            origins += [bisect_right(word_starts, word_start + at) - 1 for at in scaled]
    return origins + [len(words) - 1] * (len(tokens) - len(origins))


def _stretches(one: str, other: str) -> list[tuple[int, ...]]:
    """The spans of the two texts that correspond, whether or not they are equal."""
    if one == other:
        return [(0, len(one), 0, len(other))]
    return [spans[1:] for spans in SequenceMatcher(None, one, other, autojunk=False).get_opcodes()]


def _folded(word: str) -> str:
    """Without the differences of case, width, script and punctuation that tokenising makes."""
    if not word.isascii():
        word = "".join(language("en").marks.get(letter, letter) for letter in word)
        word = language("zh").to_script(unicodedata.normalize("NFKC", word), "Hans")
    return "".join(word.lower().split())
