"""English: contractions are tokens of their own, as in `don 't` and `Tom 's`."""

from motet_shared.languages.default import LETTER, Language

_CONTRACTED = rf"(?i:s|t|d|m|re|ve|ll)(?!{LETTER})"


class English(Language):
    abbreviations = (
        r"mrs?|ms|dr|prof|st|mt|jr|sr|rd|ave|blvd|vs|etc|inc|ltd|corp|dept|approx|capt|lt|sgt|ph\.d"
        r"|(?:no|nos|vol|fig|pp?|tel|ext|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?=\. ?\d)"
    )
    apostrophe = f"'(?!{_CONTRACTED})"
    clitic = rf"(?<=\S)'{_CONTRACTED}"
