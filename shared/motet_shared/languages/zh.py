"""Chinese: simplified script, read as words and written as characters."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from itertools import zip_longest

from motet_shared.languages.default import Language, Token

_FULL_WIDTH_MARKS = dict(zip(",.．?!;:「」『』", "，。。？！；：“”‘’", strict=True))

# Taiwanese spellings that OpenCC leaves, since simplified text has those characters too.
_VARIANTS = {"著": "着", "妳": "你", "牠": "它", "甚": "什"}
_VARIANT = re.compile("著(?<![显名土原专巨编卓昭论译合所].)(?![名作称述])|[妳牠]|甚(?=么)")
_HAN_RUN = re.compile("[㐀-鿿\U00020000-\U0003ffff]+")
_TRADITIONAL_TAGS = frozenset(("zt", "hant", "tw", "hk", "mo"))


class Chinese(Language):
    apostrophe = "'"
    clitic = "(?!)"
    unspaced_unit = rf"\p{{Han}}+|{Language.unspaced_unit}"

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.bleu_tokenizer = "zh"

    @cached_property
    def marks(self) -> Mapping[str, str]:
        return _FULL_WIDTH_MARKS | {"＂": '"', "...": "……"}

    def unify(self, text: str) -> str:
        return _simplify(super().unify(text))

    def script_named(self, subtags: Collection[str]) -> str:
        is_traditional = "hans" not in subtags and not _TRADITIONAL_TAGS.isdisjoint(subtags)
        return "Hant" if is_traditional else "Hans"

    def in_script(self, text: str, script: str) -> str:
        """One character for each, and nothing but Han characters changes."""
        convert = _converter("s2tw") if script == "Hant" else _simplify
        return _HAN_RUN.sub(lambda run: convert(run[0]), text) if script else text

    def source_tokens(self, text: str) -> list[Token]:
        import rjieba  # loads its dictionary, which a target language never needs

        return self._cut(text, rjieba.cut)

    def target_tokens(self, text: str) -> list[Token]:
        return self._cut(text, list)

    def _cut(self, text: str, cut: Callable[[str], list[str]]) -> list[Token]:
        tokens: list[Token] = []
        for space, run in self._tokens(text):
            if _is_han(run[0]):
                tokens += zip_longest((space,), cut(run), fillvalue="")
            else:
                tokens.append((space, run))
        return tokens


def _simplify(text: str) -> str:
    return _VARIANT.sub(lambda variant: _VARIANTS[variant[0]], _converter("t2s")(text))


@cache
def _converter(name: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(name).convert
    return convert


def _is_han(character: str) -> bool:
    return "㐀" <= character <= "鿿" or character in "〇々" or character >= "\U00020000"
