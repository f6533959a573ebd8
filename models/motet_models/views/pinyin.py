"""The Pinyin views: Chinese by its sound, so that a word still translates as its homophone."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

from pypinyin import Style, lazy_pinyin

from motet_models.views.view import View, ViewTokens


@lru_cache(1 << 17)
def _syllables(word: str, tones: bool) -> list[str]:
    """Whatever is no Chinese character stays as it is."""
    style = Style.TONE3 if tones else Style.NORMAL
    return lazy_pinyin(word, style, neutral_tone_with_five=True)


class Pinyin(View):
    """A token for each word: `yinhang`."""

    languages = ("zh",)
    tones: ClassVar[bool] = False

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        return [
            [(piece, at) for at, word in enumerate(words) for piece in self._pieces(word)]
            for words in sentences
        ]

    def _pieces(self, word: str) -> list[str]:
        return ["".join(_syllables(word, self.tones))]


class TonalPinyin(Pinyin):
    """`yin2hang2`"""

    tones = True


class CharacterPinyin(Pinyin):
    """A token for each character, `yin hang`, since a wrong one also misleads the segmenter."""

    def _pieces(self, word: str) -> list[str]:
        return _syllables(word, self.tones)


class TonalCharacterPinyin(CharacterPinyin):
    """`yin2 hang2`"""

    tones = True
