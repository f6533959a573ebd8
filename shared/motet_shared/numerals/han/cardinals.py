"""Han numerals, which count in ten thousands: their values, and how to spell a value out."""

from decimal import Decimal

from motet_shared.numerals.digits import parse_digits

DIGITS = "零一二三四五六七八九"
NUMERALS = DIGITS + "〇两兩十百千万萬亿億"
"""Every character of a whole number, in either script."""
FINANCIAL = "壹贰叁肆伍陆柒捌玖貳參陸拾佰仟"
"""The numerals of cheques and receipts."""
_FROM_FINANCIAL = str.maketrans(FINANCIAL + "〇", "一二三四五六七八九二三六十百千零")
_TO_ASCII = str.maketrans(f"{DIGITS}〇幺两兩点點", "01234567890122..", "-多余餘")
_MULTIPLIERS = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10, "億": 10**8, "萬": 10**4}


def spelled_digits(text: str) -> str:
    """Replaces each Han digit by its ASCII digit: 一九九零 is 1990."""
    return text.translate(_TO_ASCII)


def parse_cardinal(text: str) -> Decimal:
    """The unsigned value of numerals, digits or both: 三万五千, 3.5亿, or 两万五 (25,000)."""
    parts: list[Decimal] = []  # each is smaller than the one before
    pending, unit = "", 1
    for piece in spelled_digits(text.translate(_FROM_FINANCIAL).replace("零十", "一十")):
        if piece in _MULTIPLIERS:
            unit, group = _MULTIPLIERS[piece], parse_digits(pending or "0")
            while parts and parts[-1] < unit:
                group += parts.pop()
            parts.append((group or Decimal(not pending)) * unit)
            pending = ""
        else:
            pending += piece.strip()
    last = parse_digits(pending or "0")
    return sum(parts, last * unit / 10 if parts and len(pending) == 1 else last)


def spell_cardinal(value: int) -> str:
    for name, scale in _MULTIPLIERS.items():
        if value >= scale:
            rest = value % scale
            tail = "零" * (rest < scale // 10) + spell_cardinal(rest) if rest else ""
            return ("" if value < 20 else spell_cardinal(value // scale)) + name + tail
    return DIGITS[value]
