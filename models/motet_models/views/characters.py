"""`characters`: Chinese and Japanese one character at a time, whatever the segmenter thinks."""

from collections.abc import Sequence

import regex

from motet_models.views.view import View, Viewed

_PIECE = regex.compile(r"[\p{Han}\p{Hiragana}]|[^\p{Han}\p{Hiragana}]+")


class Characters(View):
    languages = ("zh", "ja")

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[Viewed]:
        return [
            [(piece, at) for at, token in enumerate(tokens) for piece in _PIECE.findall(token)]
            for tokens in sentences
        ]
