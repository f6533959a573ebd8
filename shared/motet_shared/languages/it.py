"""Italian: a decimal comma, and elisions that keep their apostrophe, as in `l' acqua`."""

from motet_shared.languages.base import Language
from motet_shared.numerals.base import DecimalCommaNumerals


class Italian(Language):
    abbreviations = r"sig|sig\.ra|sig\.na|dott|dott\.ssa|dr|prof|prof\.ssa|ing|avv|ecc|pag|tel"
    endings = (
        *(("i", "o"), ("i", "e"), ("e", "a"), ("a", "o"), ("e", "o"), ("mente", "")),
        *((f"r{pronoun}", "re") for pronoun in ("mi", "ti", "si", "ci", "vi", "lo", "la", "ne")),
    )
    numerals = DecimalCommaNumerals()
