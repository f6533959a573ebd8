"""An English amount, in digits or in words: its pattern, its value, and how it is written."""

import re
from decimal import Decimal

from motet_shared.numerals import digits
from motet_shared.numerals.base import Groups
from motet_shared.numerals.english import cardinals
from motet_shared.numerals.english.cardinals import SCALES, TEENS, TENS, UNITS, spell_cardinal
from motet_shared.numerals.values import HALF, Amount, Number, Range

UNIT, TEEN, TEN, SCALE = (f"(?:{'|'.join(words)})" for words in (UNITS, TEENS, TENS, SCALES))
BELOW_100 = rf"(?:{TEN}(?:[\-\p{{Zs}}]{UNIT}\b)?|{TEEN}|{UNIT})\b"
# The "and" of "between one thousand and two thousand" joins two numbers.
_AND = (
    rf"and\p{{Zs}}(?!{TEEN}\p{{Zs}}hundred)"
    r"(?:(?<!between\p{Zs}[a-z\-\p{Zs}]{1,30})|(?=[a-z\-\p{Zs}]{1,20}\band\b)"
    r"|(?<=\band\p{Zs}[a-z\-\p{Zs}]{1,30}))"
)
CARDINAL = cardinals.cardinal_pattern(
    below_100="(?&below_100)",
    a="a",
    hundred=r"[\-\p{Zs}]hundred\b",
    scale=rf"\p{{Zs}}{SCALE}\b",
    and_=r"\p{Zs}(?&and)?",
    gap=r"\p{Zs}",
)
PARTS = f"(?(DEFINE)(?P<below_100>(?i:{BELOW_100}))(?P<and>(?i:{_AND})))"
"""Goes with CARDINAL, which is many times quicker to compile if it does not repeat these."""
WORD_START = r"\b(?<![\-'’]|(?i:half|point|quarter of)\p{Zs})"
LARGE_SCALE = rf"(?i:(?:hundred\p{{Zs}})?{SCALE}|hundred)\b"
AMOUNT = (
    rf"{PARTS}(?:(?:(?P<low>{digits.SIGNED_AMOUNT})"
    rf"|{WORD_START}(?<!(?i:hundred|thousand|and)\p{{Zs}})(?P<low>(?&below_100))(?![\-–]))"
    r"(?P<joint>[\-–~]|\p{Zs}(?:to|or)\p{Zs}))?"
    rf"(?:(?P<digits>{digits.SIGNED_AMOUNT})|{WORD_START}(?i:(?P<only_half>half\p{{Zs}}an?)"
    rf"|(?P<words>{CARDINAL}|zero|an?)(?:\p{{Zs}}point(?P<decimals>(?:\p{{Zs}}(?:{UNIT}|zero|oh)){{1,4}}))?)\b)"
    rf"(?P<half>(?i:[\-\p{{Zs}}]and[\-\p{{Zs}}]a[\-\p{{Zs}}]half))?(?:\p{{Zs}}(?P<scale>{LARGE_SCALE}))?"
)
NO_NOUN_FOLLOWS = (
    r"(?=\s*+(?:$|[^\w\s%:]|(?i:in|on|at|and|or|but|so|for|to|if|now|then|please|every|each|this|that"
    r"|today|tonight|tomorrow|yesterday|sharp|already|when|with|from|by|[ap]\.?m|i|we|you|it|is)\b))"
)

_LARGEST_IN_WORDS = 10


def value_of(text: str) -> Decimal:
    """The value of digits, or of number words."""
    if text[-1].isdigit():
        return digits.parse_digits(text)
    return Decimal(cardinals.parse_cardinal(re.split(r"[-\s]", text.casefold())))


def parse_amount(found: Groups) -> Amount:
    """Takes the groups of AMOUNT."""
    said = found.get("digits") or found.get("words", "zero")
    amount = value_of(said) + (HALF if found.keys() & {"half", "only_half"} else 0)
    written = "" if "half" in found else _as_written(said)
    if decimals := found.get("decimals"):
        written = f"{amount}." + "".join(str(value_of(word)) for word in decimals.split())
        amount = Decimal(written)
    lead = amount if written else value_of(said.split()[0])
    if scale := found.get("scale"):
        amount, written = amount * value_of(f"a {scale}"), ""
    high = Number(amount, written)
    if "low" not in found:
        return high
    low = Number(value_of(found["low"]), _as_written(found["low"]))
    if 0 < low.amount < lead and amount >= 100 * lead:  # two or three hundred
        low = Number(low.amount * 10 ** (amount / lead).adjusted())
    joint = found["joint"].strip()
    return Range(low, high, joint if joint.isalpha() else "-")


def _as_written(text: str) -> str:
    return text if text[-1].isdigit() and len(text.split()) == 1 else ""


def write_digits(amount: Decimal) -> str:
    for name, scale in SCALES.items():
        if amount >= scale > 1000 and amount % (scale // 1000) == 0:
            return f"{(amount / scale).normalize():f} {name}"
    return f"{amount.normalize():,f}" if amount >= 10_000 else f"{amount.normalize():f}"


def write_amount(amount: Amount, one: str = "one") -> str:
    """A small number that came in words stays in words."""
    if isinstance(amount, Range):
        joint = "-" if amount.joint == "-" else f" {amount.joint} "
        return write_amount(amount.low) + joint + write_amount(amount.high)
    whole = int(amount.amount)
    if amount.has_half and 0 < whole <= _LARGEST_IN_WORDS:
        text = f"{spell_cardinal(whole)[0]} and a half"
    elif not amount.digits and amount.amount == whole and 0 <= whole <= _LARGEST_IN_WORDS:
        text = one if whole == 1 else spell_cardinal(whole)[0]
    else:
        text = amount.digits or write_digits(amount.amount)
    return {"+": "more than ", "~": "about "}.get(amount.suffix, "") + text
