"""Chinese, in simplified script: a source is split into words, and a target into characters."""

import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from functools import cache, cached_property

from motet_shared.languages.base import Language, Token
from motet_shared.languages.mainland import REGIONAL_WORDS, TRADITIONAL_WORDS
from motet_shared.languages.pinyin import to_pinyin
from motet_shared.languages.segmenter import word_edges
from motet_shared.languages.traditional import choose_forms
from motet_shared.numerals.han.cardinals import NUMERALS
from motet_shared.numerals.han.typed import HanNumerals

_FULL_WIDTH_MARKS = dict(zip(",.．?!;:「」『』", "，。。？！；：“”‘’", strict=True))

# Taiwanese spellings that OpenCC leaves, since simplified text has those characters too.
_VARIANTS = {"著": "着", "妳": "你", "牠": "它", "甚": "什"}
_VARIANT = re.compile("著(?<![显名土原专巨编卓昭论译合所].)(?![名作称述])|[妳牠]|甚(?=么)")
_HAN_RUN = re.compile("[㐀-鿿\U00020000-\U0003ffff]+")
_PARTICLES = "吗呢吧啊呀啦嘛哦噢喔哟呦呗咯喽嘞哇哒嗯呃么的了着过得地之们个把被"
_FUNCTION_WORD = re.compile(
    "[不没别我你您他她它这那哪谁是在有和与或也都就还很太又再给让从对向为会能要请]+|[哈呵嘿嘻]{2,}"
    "|.*[吗呢吧啊呀啦嘛哦噢喔哟呦呗咯喽嘞嗯呃么的了们这].*"
)
_BOUND_VERB = re.compile("[喝吃买卖穿坐订]")
"""The segmenter takes these verbs and their objects for one word, as in 喝茶."""
_NAME_TAGS = frozenset(("nr", "nrt", "nrfg", "ns", "nt", "nz", "x"))  # x: new to the segmenter
_LONGEST_WORD = 6
_TRADITIONAL_TAGS = frozenset(("zt", "hant", "tw", "hk", "mo"))


class Chinese(Language):
    apostrophe = "'"
    clitic = "(?!)"
    unspaced_unit = rf"\p{{Han}}+|{Language.unspaced_unit}"
    numerals = HanNumerals()

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.bleu_tokenizer = "zh"

    @cached_property
    def marks(self) -> Mapping[str, str]:
        return _FULL_WIDTH_MARKS | {"＂": '"', "...": "……"}

    def unify(self, text: str) -> str:
        return REGIONAL_WORDS.apply(_simplify(TRADITIONAL_WORDS.apply(super().unify(text))))

    def script_for(self, subtags: Collection[str]) -> str:
        is_traditional = "hans" not in subtags and not _TRADITIONAL_TAGS.isdisjoint(subtags)
        return "Hant" if is_traditional else "Hans"

    def to_script(self, text: str, script: str, sources: Sequence[str] = ()) -> str:
        """Converts Han characters one for one, and changes nothing else."""
        convert = _converter("s2tw") if script == "Hant" else _simplify
        converted = _HAN_RUN.sub(lambda run: convert(run[0]), text) if script else text
        return choose_forms(text, converted, sources) if script == "Hant" else converted

    def regional_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        return REGIONAL_WORDS.find(text)

    def word_edges(self, text: str) -> Container[int]:
        edges = set(word_edges(text))
        return edges | {verb.end() for verb in _BOUND_VERB.finditer(text) if verb.start() in edges}

    def source_tokens(self, text: str) -> list[Token]:
        import rjieba  # loads its dictionary, which a target language never needs

        return self._split_tokens(text, _is_han, rjieba.cut)

    def target_tokens(self, text: str) -> list[Token]:
        return self._split_tokens(text, _is_han, list)

    def split_unknown(self, word: str, is_known: Callable[[str], bool]) -> list[str]:
        """Splits into the fewest known words, falling back on single characters."""
        if not _is_han(word[0]):
            return []
        best: list[list[str]] = [[]]
        for end in range(1, len(word) + 1):
            starts = range(max(0, end - _LONGEST_WORD), end)
            usable = [start for start in starts if start == end - 1 or is_known(word[start:end])]
            start = min(usable, key=lambda start: (_cuts_number(word, start), len(best[start])))
            best.append([*best[start], word[start:end]])
        return best[-1]

    def is_name(self, word: str) -> bool:
        import rjieba

        return any(tag in _NAME_TAGS for _, tag in rjieba.tag(word))

    def is_particle(self, word: str) -> bool:
        return not word.strip(_PARTICLES)

    def romanise(self, word: str) -> str:
        is_grammar = self.is_particle(word) or _FUNCTION_WORD.fullmatch(word)
        return to_pinyin(word) if _is_han(word[0]) and not is_grammar else ""


def _cuts_number(word: str, at: int) -> bool:
    """十二楼 is 十二 and 楼, although 二楼 is a word too."""
    return at > 0 and word[at - 1] in NUMERALS and word[at] in NUMERALS


def _simplify(text: str) -> str:
    return _VARIANT.sub(lambda variant: _VARIANTS[variant[0]], _converter("t2s")(text))


@cache
def _converter(name: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(name).convert
    return convert


def _is_han(character: str) -> bool:
    return "㐀" <= character <= "鿿" or character in "〇々" or character >= "\U00020000"
