"""Japanese: a source is split into words by fugashi, and a target into characters."""

from collections.abc import Callable, Mapping
from functools import cached_property
from threading import Lock
from typing import ClassVar

from motet_shared.errors import InputError
from motet_shared.languages.base import UNSPACED, Language, Token
from motet_shared.numerals.han.typed import HanNumerals
from motet_shared.text.patterns import LazyPattern

_IS_JAPANESE = LazyPattern(UNSPACED)


class JapaneseNumerals(HanNumerals):
    has_units = False
    hundred_million = "億"
    hour = "時"
    noon = 0
    periods: ClassVar = {0: "午前", 12: "午後"}


class Japanese(Language):
    unspaced_unit = rf"[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー]{{1,500}}|{Language.unspaced_unit}"
    numerals = JapaneseNumerals()

    @cached_property
    def marks(self) -> Mapping[str, str]:
        return dict(zip(",，.．?!“”", "、、。。？！「」", strict=True))

    def source_tokens(self, text: str) -> list[Token]:
        return self._split_tokens(text, _IS_JAPANESE.compiled.match, self._segment)

    def target_tokens(self, text: str) -> list[Token]:
        return self._split_tokens(text, _IS_JAPANESE.compiled.match, list)

    @cached_property
    def _segment(self) -> Callable[[str], list[str]]:
        try:
            from fugashi import Tagger  # type: ignore[import-untyped,unused-ignore]
        except ImportError:
            raise InputError("reading Japanese needs an extra: pip install 'motet[ja]'") from None
        tagger, lock = Tagger(), Lock()

        def segment(run: str) -> list[str]:
            with lock:  # its next call overwrites the words
                return [word.surface for word in tagger(run)]

        return segment
