"""Cutting text in a script without spaces into other words."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import regex

from motet_shared.languages import Language

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
UNSPACED_RUN = regex.compile(f"{UNSPACED}+")


def cut_runs(tokens: Sequence[str], cut: Callable[[str], Iterable[str]]) -> list[str]:
    """Joins each run of tokens in a script without spaces, and cuts it afresh."""
    runs = groupby(tokens, lambda token: bool(UNSPACED_RUN.fullmatch(token)))
    return [
        piece for is_unspaced, run in runs for piece in (cut("".join(run)) if is_unspaced else run)
    ]


def segmenter_words(language: Language, tokens: Sequence[str]) -> list[str]:
    """The same text as the language's own segmenter cuts it."""

    def cut(run: str) -> list[str]:
        words = [word for _, word in language.source_tokens(run)]
        return words if sum(map(len, words)) == len(run) else [run]

    return cut_runs(tokens, cut)
