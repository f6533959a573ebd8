"""Finds and writes values in typed Chinese and Japanese."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import ClassVar

from motet_shared.numerals.base import Groups, Numerals, Rule, parse_percent, with_sign
from motet_shared.numerals.digits import AMOUNT, CURRENCY, END, GAP, SIGN, START, parse_digits
from motet_shared.numerals.han import amounts, calendar, measures, money
from motet_shared.numerals.han.amounts import DIGIT, DIGITS_SCALE, FIRST, GROUP, NUMERAL, SCALE
from motet_shared.numerals.han.cardinals import FINANCIAL, spelled_digits
from motet_shared.numerals.values import Date, Money, Number, Range, Time

_WORDS = (
    rf"{FIRST}(?P<percent>百分之)?"
    rf"(?P<amount>{GROUP}(?:[点點][零〇一二三四五六七八九]{{1,3}}(?(percent)|(?={SCALE})))?"
    rf"(?:[多余餘]?{SCALE}{{1,2}}{GROUP}?){{0,3}}+)(?!{NUMERAL}|[几幾]|分之|[点點]{NUMERAL})"
)
_IDIOMS = "(?![计計]|火急|(?<=八千)里)"
_SPELT = "[零〇幺一二三四五六七八九]"
_BEFORE_IDENTIFIER = re.compile("(?:[号號码碼话話机機间間住拨撥打班])[是为為在]?$")
_AFTER_IDENTIFIER = re.compile("[房号號室路次]")


class HanNumerals(Numerals):
    cue = (
        rf"[\d十百千万萬亿億半零〇幺二两兩三四五六七八九折{FINANCIAL}]"
        "|一(?:[月元块塊毛角点點刻斤米公美英欧歐日港克升磅毫厘平]|[个個天年周岁]多|小[时時])"
    )
    has_calendar = True
    has_units = True
    has_decimal_comma = False
    until = ("至", "到", " 至 ", " 到 ")
    hundred_million: ClassVar[str] = "亿"
    hour: ClassVar[str] = "点"
    noon: ClassVar[int] = 12
    """How the first hour of each half of the day is written: 12 or 0."""
    periods: ClassVar[dict[int, str]] = {
        **{0: "凌晨", 5: "早上", 9: "上午"},
        **{12: "中午", 13: "下午", 18: "晚上"},
    }
    """The parts of the day, by their first hour."""

    _discount = staticmethod(money.write_discount)
    _measure = staticmethod(measures.write_measure)
    _fraction = staticmethod(measures.write_fraction)

    def calendar_rules(self) -> Iterator[Rule]:
        return calendar.rules()

    def unit_rules(self) -> Iterator[Rule]:
        yield from money.rules()
        yield from measures.rules()

    def number_rules(self) -> Iterator[Rule]:
        amount = rf"{CURRENCY}(?P<amount>{SIGN}?{START}{AMOUNT}"
        # The 3 of 3到5万 takes the scale too.
        upper = rf"{GAP}[\-–~～至到]{GAP}(?P<upper>{AMOUNT})(?P<scale>{DIGITS_SCALE})"
        rest = rf"(?:{AMOUNT}{DIGITS_SCALE}){{0,3}}(?:(?<={SCALE}|千)\d{{1,4}}{END})?"
        yield Rule(
            _parse_scaled,
            r"\d\s?[多余餘]?[十百千万萬亿億]",
            rf"{amount}{DIGITS_SCALE}{rest})|{amount})(?={upper})",
        )
        yield Rule(parse_percent, r"百分之\s?\d", rf"百分之{GAP}(?P<amount>{AMOUNT}){END}")
        yield Rule(
            _parse_spelt,
            f"{_SPELT}{{3}}",
            rf"{FIRST}(?<![周週期拜幺])(?P<digits>{_SPELT}{{3,30}}+)(?!{NUMERAL}|[点點折月])",
        )
        yield Rule(_parse_large_words, "[十百千万萬亿億]", rf"(?<!第|分之){_WORDS}{_IDIOMS}")
        yield Rule(_parse_words, "十.[号號]", rf"{FIRST}(?P<amount>十{DIGIT})(?=[号號])")
        yield from super().number_rules()

    def loose_rules(self) -> Iterator[Rule]:
        yield from calendar.loose_rules()
        yield Rule(_parse_words, "", rf"(?<!星期|[周週]|礼拜|禮拜){_WORDS}")

    def _amount(self, amount: Decimal) -> str:
        return amounts.write_digits(amount, self.hundred_million)

    def _range(self, both: Range) -> str:
        return amounts.write_amount(both)

    def _money(self, value: Money) -> str:
        return money.write_money(value) if self.has_units else super()._money(value)

    def _time(self, time: Time) -> str:
        period = [name for first, name in self.periods.items() if first <= time.hour][-1]
        minutes = f":{time.minute:02}" if time.minute else self.hour
        return f"{period}{time.hour % 12 or self.noon}{minutes}"

    def _date(self, date: Date) -> str:
        days = "至".join(f"{day}日" for day in (date.day, date.last_day) if day)
        return f"{f'{date.year}年' if date.year else ''}{date.month}月{days}"

    def _ordinal(self, rank: int) -> str:
        return f"第{rank}"


def _parse_spelt(found: Groups) -> Number | None:
    """Digits read one by one, as in a year or a room's number, but not 三六九等."""
    digits = spelled_digits(found["digits"])
    is_year = len(digits) == 4 and found["after"].lstrip().startswith("年")
    is_named = _BEFORE_IDENTIFIER.search(found["before"]) or _AFTER_IDENTIFIER.match(found["after"])
    is_spelt = (
        "0" in digits or "幺" in found["digits"] or (len(digits) > 4 and digits not in "123456789")
    )
    return Number(Decimal(digits), digits) if is_year or is_named or is_spelt else None


def _parse_scaled(found: Groups) -> Number | Money | None:
    if "upper" in found and parse_digits(found["amount"]) >= parse_digits(found["upper"]):
        return None
    return with_sign(_parse_words(found), found)


def _parse_words(found: Groups) -> Number:
    number = amounts.parse_number(found["amount"] + found.get("scale", ""))
    return Number(number.amount, suffix="%" if "percent" in found else number.suffix)


def _parse_large_words(found: Groups) -> Number | None:
    number = _parse_words(found)
    return number if number.suffix or not number.is_round else None
