"""How to read and write a language that has no file of its own."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import ClassVar

from motet_shared.languages.catalogue import CATALOGUE, UNSPACED_SCRIPTS, script_class
from motet_shared.text.characters import unify_characters
from motet_shared.text.patterns import LazyPattern

Token = tuple[str, str]
"""The white space before a token, and the token in its own case."""

UNSPACED = rf"[{script_class(UNSPACED_SCRIPTS)}ー]"
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--{UNSPACED}]"

# The start of -5 or .5, but not the dash of a range such as 9点-11点.
_SIGN = r"(?:(?:(?<![^\s(（，：=])[-.]|(?<=\p{Han})(?<!\d\p{Han}{1,3})-)(?=\d))"

_PLAIN_QUOTES = dict.fromkeys("“”„＂", '"') | dict.fromkeys("‘’", "'")
_WESTERN_MARKS = (
    _PLAIN_QUOTES
    | dict(zip("，、。．？！；：（）【】", ",,..?!;:()[]", strict=True))
    | dict.fromkeys("「」『』《》", '"')
    | {"…": "...", "……": "...", "——": "—"}
)


class Language:
    """A language's own file overrides the attributes and steps that it does differently."""

    abbreviations: ClassVar[str] = "dr|mr|mrs|prof|sr|sra"
    """A pattern for the words whose full stop is part of them."""
    initial: ClassVar[str] = r"\p{Lu}\.(?= ?\p{Lu})"
    """A pattern for the initial of a name."""
    apostrophe: ClassVar[str] = "(?!)"
    """A pattern for an apostrophe inside a word."""
    clitic: ClassVar[str] = rf"{LETTER}++'(?={LETTER})"
    """A pattern for a token that an apostrophe joins to its neighbour, like the l' of l'acqua."""
    unspaced_unit: ClassVar[str] = rf"[\p{{Katakana}}ー]+|(?={UNSPACED})\X"
    """A pattern for a token in a script that has no spaces."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.name, self.scripts = CATALOGUE.get(code, (code, ()))
        self.spaced = not set(self.scripts) & set(UNSPACED_SCRIPTS)
        self.bleu_tokenizer = "13a" if self.spaced else "char"

    @cached_property
    def marks(self) -> Mapping[str, str]:
        """The language's own form of each mark that has several."""
        return _WESTERN_MARKS if self.spaced else {}

    def unify(self, text: str) -> str:
        """One spelling for text that reads the same. White space stays as it is."""
        return unify_characters(text)

    def script_named(self, subtags: Collection[str]) -> str:
        """The script that the parts of a code ask for, if the language has a choice of them."""
        return ""

    def in_script(self, text: str, script: str) -> str:
        return text

    def source_tokens(self, text: str) -> list[Token]:
        return self._tokens(text)

    def target_tokens(self, text: str) -> list[Token]:
        return self._tokens(text)

    def _tokens(self, text: str) -> list[Token]:
        own = self.marks.get
        found = self._token.compiled.findall(self.unify(text).rstrip())
        return [(space, own(token, token)) for space, token in found]

    @cached_property
    def _token(self) -> LazyPattern:
        joint = rf"-|{self.apostrophe}|(?<=\d)[.,:/](?=\d)"
        kinds = (
            r"[A-Za-z]++(?=[ ,?!]|$)",  # most words, found without trying the rest
            rf"(?i:{self.abbreviations})\.(?!\.)",
            r"(?:[A-Za-z]\.){2,}+",
            self.initial,
            self.clitic,
            rf"{_SIGN}?{LETTER}++(?:(?:{joint}){LETTER}++)*+(?:(?<=\d)%)?",
            self.unspaced_unit,
            r"\.{2,}|…+|—+|--|\S",
        )
        return LazyPattern(rf"(\s*+)({'|'.join(kinds)})")
