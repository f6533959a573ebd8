"""Patterns and parsing for numbers in digits, in any language."""

import re
import unicodedata
from decimal import Decimal

GAP = r"\p{Zs}?"
START = r"(?<![\p{Latin}\d]|\d[.,:/．：])"
END = r"(?![\p{Latin}\d]|[.,:/．：]\d)"
SIGN = r"(?:(?<![^\s(（，：=])[\-−.]|(?<=\p{Han})(?<!\d\p{Han}{1,3})[\-−])"
"""The start of -5 or .5, but not the dash of a range such as 9点-11点."""
SPACED_THOUSANDS = (
    r"[1-9]\d{0,2}(?:(?:[\u00a0\u2009\u202f]\d{3}){1,4}|(?: \d{3}){0,3} 000)(?!\p{Zs}?\d)"
)
"""150 000. With a plain space and no final 000, the groups may be two numbers."""
AMOUNT = rf"(?:{SPACED_THOUSANDS}|\d{{1,12}}(?:,\d{{3}}){{0,4}})(?:[.．]\d{{1,9}})?"
SIGNED_AMOUNT = rf"{SIGN}?{START}{AMOUNT}"
CURRENCY_SIGN = r"(?:[A-Z]{1,3})?\p{Sc}"
CURRENCY = rf"(?P<currency>{CURRENCY_SIGN})?"

_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_ASCII_MARKS = str.maketrans("．：％−٫٬٪", ".:%-.,%")


def ascii_digits(text: str) -> str:
    """Converts full-width, Arabic and other digits, and their separators, to ASCII."""
    if text.isascii():
        return text
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text)
    return text.translate(_ASCII_MARKS)


def parse_digits(digits: str) -> Decimal:
    return Decimal("".join(digits.replace(",", "").split()))
