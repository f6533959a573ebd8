"""Chinese: simplified script, read as words and written as characters."""

from collections.abc import Callable, Mapping
from functools import cached_property

from motet_shared.languages.default import Language, Token

_FULL_WIDTH_MARKS = dict(zip(",.．?!;:「」『』", "，。。？！；：“”‘’", strict=True))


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
        return self._simplify(super().unify(text))

    def source_tokens(self, text: str) -> list[Token]:
        import rjieba  # loads its dictionary, which a target language never needs

        return self._cut(text, rjieba.cut)

    def target_tokens(self, text: str) -> list[Token]:
        return self._cut(text, list)

    def _cut(self, text: str, cut: Callable[[str], list[str]]) -> list[Token]:
        tokens = []
        for space, run in self._tokens(text):
            if _is_han(run[0]):
                first, *rest = cut(run)
                tokens += [(space, first), *[("", piece) for piece in rest]]
            else:
                tokens.append((space, run))
        return tokens

    @cached_property
    def _simplify(self) -> Callable[[str], str]:
        from opencc import OpenCC

        convert: Callable[[str], str] = OpenCC("t2s").convert
        return convert


def _is_han(character: str) -> bool:
    return "㐀" <= character <= "鿿" or character in "〇々" or character >= "\U00020000"
