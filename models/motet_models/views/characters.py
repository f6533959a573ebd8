"""`characters`: Chinese and Japanese one character at a time, whatever the segmenter thinks."""

from collections.abc import Sequence

import regex

from motet_models.views.view import Segmentation

_PIECE = regex.compile(r"[\p{Han}\p{Hiragana}]|[^\p{Han}\p{Hiragana}]+")


class Characters(Segmentation):
    languages = ("zh", "ja")

    def cut(self, tokens: Sequence[str]) -> list[str]:
        return [piece for token in tokens for piece in _PIECE.findall(token)]
