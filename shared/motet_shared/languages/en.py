"""English: contractions are tokens of their own, as in `don 't` and `Tom 's`."""

from motet_shared.languages.default import LETTER, Language

_CONTRACTED = rf"(?i:s|t|d|m|re|ve|ll)(?!{LETTER})"
_OPENERS = "a|an|the|i|you|he|she|it|we|they|this|that|there|what|how|do|is|can|and|but|please"
"""Words that follow "plan B." as a new sentence, and never as a surname."""


class English(Language):
    abbreviations = (
        r"mrs?|ms|dr|prof|st|mt|jr|sr|rd|ave|blvd|vs|etc|inc|ltd|corp|dept|approx|capt|lt|sgt|ph\.d"
        r"|(?:no|nos|vol|fig|pp?|tel|ext|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?=\. ?\d)"
    )
    initial = rf"(?!I|.\. (?i:{_OPENERS})\b(?!\.)){Language.initial}"
    apostrophe = f"'(?!{_CONTRACTED})"
    clitic = rf"(?<=\S)'{_CONTRACTED}"
