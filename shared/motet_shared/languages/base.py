"""The base class for a language's tokenisation. It also serves languages without a subclass."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import ClassVar

from motet_shared.languages.catalogue import CATALOGUE, UNSPACED_SCRIPTS, script_class
from motet_shared.numerals.base import Numerals
from motet_shared.numerals.digits import SIGN
from motet_shared.text.characters import unify_characters
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spans import MASK

Token = tuple[str, str]
"""The white space before a token, and the token in its own case."""

UNSPACED = rf"[{script_class(UNSPACED_SCRIPTS)}ー]"
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--{UNSPACED}]"
AMID_LOWER_CASE = r"(?:(?<=\p{Ll}\W{1,3}\w{1,9})|(?=\W{1,3}\p{Ll}))"
"""Matches after a word in capitals if its neighbours are not in capitals too."""

_SHORTEST_STEM = 4

_WESTERN_MARKS = (
    dict.fromkeys("“”„＂「」『』《》", '"')
    | dict.fromkeys("‘’", "'")
    | dict(zip("，、。．？！；：（）【】", ",,..?!;:()[]", strict=True))
    | {"…": "...", "……": "...", "——": "—"}
)


class Language:
    """A subclass overrides the attributes and steps in which its language differs."""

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
    acronyms: ClassVar[tuple[str, ...]] = ()
    """Names that lower case would turn into ordinary words."""
    definite_article: ClassVar[str] = ""
    endings: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Inflectional suffixes, each with its replacement in the word's dictionary form."""
    numerals: ClassVar[Numerals] = Numerals()

    def __init__(self, code: str) -> None:
        self.code = code
        self.name, self.scripts = CATALOGUE.get(code, (code, ()))
        self.spaced = not set(self.scripts) & set(UNSPACED_SCRIPTS)
        self.bleu_tokenizer = "13a" if self.spaced else "char"

    @cached_property
    def marks(self) -> Mapping[str, str]:
        """Maps punctuation to the form that this language uses."""
        return _WESTERN_MARKS if self.spaced else {}

    def unify(self, text: str) -> str:
        """Normalises characters that have several forms. White space stays as it is."""
        return unify_characters(text)

    def script_for(self, subtags: Collection[str]) -> str:
        """The script that a language code's subtags ask for, if the language has several."""
        return ""

    def to_script(self, text: str, script: str, sources: Sequence[str] = ()) -> str:
        """`sources` may give the source word that each character translates."""
        return text

    def regional_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start and end of each word of another region, and the standard word for it."""
        return iter(())

    def word_edges(self, text: str) -> Container[int] | None:
        """Where words start and end, if spaces do not show it."""
        return None

    def source_tokens(self, text: str) -> list[Token]:
        return self._tokens(text)

    def target_tokens(self, text: str) -> list[Token]:
        return self._tokens(text)

    def split_unknown(self, word: str, is_known: Callable[[str], bool]) -> list[str]:
        """Smaller words to translate in place of an unknown one, or none."""
        parts = [self._known_form(part, is_known) for part in word.split("-") if part]
        return parts if all(parts) else []

    def _known_form(self, word: str, is_known: Callable[[str], bool]) -> str:
        return next(filter(is_known, (word, *self._stems(word))), "")

    def _stems(self, word: str) -> Iterator[str]:
        stems = (word[: -len(old)] + new for old, new in self.endings if word.endswith(old))
        return (stem for stem in stems if len(stem) >= _SHORTEST_STEM)

    def is_particle(self, word: str) -> bool:
        """Whether a word only marks grammar or tone, so that it is better left out than copied."""
        return False

    def is_name(self, word: str) -> bool:
        """Whether an unknown word is better romanised than translated letter by letter."""
        return False

    def romanise(self, word: str) -> str:
        """A word as a name in Latin letters. Empty if there is no rule, or it cannot be a name."""
        return ""

    def _split_tokens(
        self, text: str, needs_split: Callable[[str], object], cut: Callable[[str], Iterable[str]]
    ) -> list[Token]:
        """Tokenises, then cuts up each token whose first character `needs_split`."""
        tokens: list[Token] = []
        for space, run in self._tokens(text):
            if needs_split(run[0]):
                tokens += zip_longest((space,), cut(run), fillvalue="")
            else:
                tokens.append((space, run))
        return tokens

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
            # A hyphen beside a span stays with its word, as in "4-star" and "mid-2020".
            rf"(?:{SIGN}(?=\d)|(?<={MASK})-)?{LETTER}++(?:(?:{joint}){LETTER}++)*+"
            rf"(?:(?<=\d)%|-(?={MASK}))?",
            self.unspaced_unit,
            r"\.{2,}|…+|—+|--|\S",
        )
        return LazyPattern(rf"(\s*+)({'|'.join(kinds)})")
