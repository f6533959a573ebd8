"""Finds and writes values in typed English."""

from collections.abc import Iterator

from motet_shared.numerals.base import Groups, Numerals, Rule, parse_percent, with_sign
from motet_shared.numerals.digits import AMOUNT, CURRENCY, GAP, SIGN, START, parse_digits
from motet_shared.numerals.english import amounts, calendar, measures, money
from motet_shared.numerals.english.amounts import CARDINAL, LARGE_SCALE, PARTS, WORD_START, value_of
from motet_shared.numerals.english.groups import GROUPS
from motet_shared.numerals.values import Money, Number, Range

_WORDS = rf"{PARTS}(?i:{WORD_START}(?P<words>{CARDINAL})(?!-(?:first|second|third|\w+th)\b))"
_PERCENT = r"(?P<percent>\p{Zs}(?i:per ?cent)\b)"


class EnglishNumerals(Numerals):
    cue = (
        r"\d|\b(?:one[\s-]|t(?:wo|hree|en|hir|we|housand)|f(?:our|i[fvr]|ort)|s(?:ix|even|econd)"
        r"|e(?:igh|leven)|nin|zero|h(?:alf|undred)|quarter|dollar|euro|[mb]illion|trillion)"
    )
    has_calendar = True
    has_units = True
    has_decimal_comma = False
    until = (" to ", " until ", " till ", " through ")

    _amount = staticmethod(amounts.write_digits)
    _money = staticmethod(money.write_money)
    _discount = staticmethod(money.write_discount)
    _measure = staticmethod(measures.write_measure)
    _fraction = staticmethod(measures.write_fraction)
    _time = staticmethod(calendar.write_time)
    _date = staticmethod(calendar.write_date)
    _ordinal = staticmethod(calendar.write_ordinal)

    def calendar_rules(self) -> Iterator[Rule]:
        yield from calendar.rules()
        yield GROUPS

    def unit_rules(self) -> Iterator[Rule]:
        yield from money.rules()
        yield from measures.rules()

    def number_rules(self) -> Iterator[Rule]:
        amount = rf"{START}{CURRENCY}(?P<amount>{SIGN}?{AMOUNT})"
        scale = rf"\p{{Zs}}(?P<scale>{LARGE_SCALE})"
        # The 3 of "3 to 5 million" takes the scale too.
        upper = (
            rf"(?=(?:{GAP}[\-–]{GAP}|\p{{Zs}}(?i:to|or|and)\p{{Zs}})\p{{Sc}}?(?P<upper>{AMOUNT})"
        )
        scale_cue = "illion|thousand|hundred"
        yield Rule(_parse_scaled, scale_cue, rf"{amount}(?:{scale}|{upper}{scale}))")
        yield Rule(parse_percent, "per ?cent", rf"{amount}{_PERCENT}")
        yield Rule(
            _parse_large_words, rf"{scale_cue}|ty[-\s][efnost]|per ?cent", rf"{_WORDS}{_PERCENT}?"
        )
        yield from super().number_rules()

    def loose_rules(self) -> Iterator[Rule]:
        yield from calendar.loose_rules()
        yield Rule(
            _parse_more_than,
            "more than|over",
            rf"\b(?i:more than|over)\p{{Zs}}{amounts.AMOUNT}",
        )
        yield Rule(amounts.parse_amount, " or ", rf"(?=[\w\-]+ or ){amounts.AMOUNT}")
        yield Rule(_parse_words, "", rf"{_WORDS}{_PERCENT}?")

    def _number(self, number: Number) -> str:
        is_guess = number.suffix in ("+", "~") or number.has_half
        return (
            amounts.write_amount(number)
            if is_guess and number.suffix != "%"
            else super()._number(number)
        )

    def _range(self, both: Range) -> str:
        return amounts.write_amount(both)


def _parse_scaled(found: Groups) -> Number | Money | None:
    amount = parse_digits(found["amount"])
    if "upper" in found and amount >= parse_digits(found["upper"]):
        return None
    return with_sign(Number(amount * value_of(f"a {found['scale']}")), found)


def _parse_words(found: Groups) -> Number:
    return Number(value_of(found["words"]), suffix="%" * ("percent" in found))


def _parse_large_words(found: Groups) -> Number | None:
    number = _parse_words(found)
    return None if number.is_round and not number.suffix else number


def _parse_more_than(found: Groups) -> Number | None:
    amount = amounts.parse_amount(found)
    return Number(amount.amount, suffix="+") if isinstance(amount, Number) else None
