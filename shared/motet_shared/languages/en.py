"""English: contractions are tokens of their own, as in `don 't` and `Tom 's`."""

import re
from collections.abc import Callable, Iterator

from motet_shared.languages.base import AMID_LOWER_CASE, LETTER, Language, Token
from motet_shared.numerals.english.typed import EnglishNumerals
from motet_shared.text.patterns import LazyPattern

_CONTRACTED = rf"(?i:s|t|d|m|re|ve|ll)(?!{LETTER})"
_OPENERS = "a|an|the|i|you|he|she|it|we|they|this|that|there|what|how|do|is|can|and|but|please"
"""Words that follow "plan B." as a new sentence, and never as a surname."""
_COUNTRY = LazyPattern(rf"\bUS\b(?:{AMID_LOWER_CASE}|(?<=\bTHE\sUS|^US)(?<!^US(?!$)))(\.)?")
_SHORT_STEM = re.compile(r"(\w*[aeiou]([bdglmnprt]))\2(?:ed|ing|est)|(\w\w[^s])s")
"""Stems that are safe however short: the mop of "mopped" and "mops"."""
_NEGATED = re.compile(
    r"non-?([a-z]{4,})|un(?!der|i[tvof])([a-z]{2,}(?:[ai]ble|ed|ful|al|ive|[ae]nt|ous|y)|safe|clean)"
)
"""Adjectives only: the "un" of "unplug" negates nothing."""
AVOIDED = "gluten|nut|peanut|dairy|lactose|sugar|egg|soy|alcohol|caffeine|smoke"
"""After these, "free" means "without", even if the hyphen is left out."""
_MISSING_HYPHEN = re.compile(rf"(?i)\b({AVOIDED}) (?=free\b)")


class English(Language):
    abbreviations = (
        r"mrs?|ms|dr|prof|st|mt|jr|sr|rd|ave|blvd|vs|etc|inc|ltd|corp|dept|approx|capt|lt|sgt|ph\.d"
        r"|(?:no|nos|vol|fig|pp?|tel|ext|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?=\. ?\d)"
    )
    initial = rf"(?!I|.\. (?i:{_OPENERS})\b(?!\.)){Language.initial}"
    apostrophe = f"'(?!{_CONTRACTED})"
    clitic = rf"(?<=\S)'{_CONTRACTED}"
    definite_article = "the"
    acronyms = ("US", "IT", "WHO")
    endings = (
        *(("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", "e"), ("ed", "")),
        *(("ing", "e"), ("ing", ""), ("ly", ""), ("ily", "y"), ("est", ""), ("ness", "")),
        *(("ier", "y"), ("iest", "y"), ("est", "e"), ("ves", "f"), ("ves", "fe"), ("men", "man")),
    )
    numerals = EnglishNumerals()

    def source_tokens(self, text: str) -> list[Token]:
        if "free" in text.lower():
            text = _MISSING_HYPHEN.sub(r"\1-", text)
        return self._tokens(_COUNTRY.compiled.sub(_spell_country, text) if "US" in text else text)

    def split_unknown(self, word: str, is_known: Callable[[str], bool]) -> list[str]:
        """A negative affix becomes a word, so that it is neither lost nor left in English."""
        if word.endswith("-free") and is_known(stem := word.removesuffix("-free")):
            return ["without", stem]
        if negated := _NEGATED.fullmatch(word):
            rest = super().split_unknown(negated[1] or negated[2], is_known)
            return ["not", *rest] if rest else []
        return super().split_unknown(word, is_known)

    def _stems(self, word: str) -> Iterator[str]:
        yield from super()._stems(word)
        if short := _SHORT_STEM.fullmatch(word):
            yield short[1] or short[3]


def _spell_country(match: re.Match[str]) -> str:
    return "U.S.．" if match[1] else "U.S."  # a wide full stop is a token of its own
