"""Patterns and parsing for numbers in digits, in any language."""

import re
import unicodedata
from decimal import Decimal

GAP = r"\p{Zs}?"
START = r"(?<![\p{Latin}\d]|\d[.,:/．：])"
END = r"(?![\p{Latin}\d]|[.,:/．：]\d)"
SIGN = r"(?:(?<![^\s(（，：=])[\-−.]|(?<=\p{Han})(?<!\d\p{Han}{1,3})[\-−])"
"""The start of -5 or .5, but not the dash of a range such as 9点-11点."""
AMOUNT = r"\d{1,12}(?:,\d{3}){0,4}(?:[.．]\d{1,9})?"
CURRENCY = r"(?P<currency>(?:[A-Z]{1,3})?\p{Sc})?"

_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_ASCII_MARKS = str.maketrans("．：％−٫٬٪", ".:%-.,%")


def ascii_digits(text: str) -> str:
    """Converts full-width, Arabic and other digits, and their separators, to ASCII."""
    if text.isascii():
        return text
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text)
    return text.translate(_ASCII_MARKS)


def parse_digits(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ""))
