"""English: contractions are tokens of their own, as in `don 't` and `Tom 's`."""

from re import Match

from motet_shared.languages.base import AMID_LOWER_CASE, LETTER, Language, Token
from motet_shared.numerals.english.typed import EnglishNumerals
from motet_shared.text.patterns import LazyPattern

_CONTRACTED = rf"(?i:s|t|d|m|re|ve|ll)(?!{LETTER})"
_OPENERS = "a|an|the|i|you|he|she|it|we|they|this|that|there|what|how|do|is|can|and|but|please"
"""Words that follow "plan B." as a new sentence, and never as a surname."""
_COUNTRY = LazyPattern(rf"\bUS\b(?:{AMID_LOWER_CASE}|(?<=\bTHE\sUS|^US)(?<!^US(?!$)))(\.)?")


class English(Language):
    abbreviations = (
        r"mrs?|ms|dr|prof|st|mt|jr|sr|rd|ave|blvd|vs|etc|inc|ltd|corp|dept|approx|capt|lt|sgt|ph\.d"
        r"|(?:no|nos|vol|fig|pp?|tel|ext|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?=\. ?\d)"
    )
    initial = rf"(?!I|.\. (?i:{_OPENERS})\b(?!\.)){Language.initial}"
    apostrophe = f"'(?!{_CONTRACTED})"
    clitic = rf"(?<=\S)'{_CONTRACTED}"
    acronyms = ("US", "IT", "WHO")
    endings = (
        *(("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", "e"), ("ed", "")),
        *(("ing", "e"), ("ing", ""), ("ly", ""), ("ily", "y"), ("est", ""), ("ness", "")),
    )
    numerals = EnglishNumerals()

    def source_tokens(self, text: str) -> list[Token]:
        return self._tokens(_COUNTRY.compiled.sub(_spell_country, text) if "US" in text else text)


def _spell_country(match: Match[str]) -> str:
    return "U.S.．" if match[1] else "U.S."  # a wide full stop is a token of its own
