"""Finds and writes numbers, dates and times in typed English."""

import re
from collections.abc import Iterator
from decimal import Decimal

from motet_shared.numerals.base import Groups, Numerals, Rule, parse_ordinal, parse_percent
from motet_shared.numerals.digits import AMOUNT, CURRENCY, END, GAP, SIGN, START, parse_digits
from motet_shared.numerals.english import cardinals
from motet_shared.numerals.english.cardinals import SCALES, TEENS, TENS, UNITS
from motet_shared.numerals.values import Date, Number, Time

_UNIT, _TEEN, _TENS, _SCALE = (f"(?:{'|'.join(words)})" for words in (UNITS, TEENS, TENS, SCALES))
_CARDINAL = cardinals.cardinal_pattern(
    below_100=rf"(?:{_TENS}(?:[\-\p{{Zs}}]{_UNIT}\b)?|{_TEEN}|{_UNIT})\b",
    a="a",
    hundred=r"\p{Zs}hundred\b",
    scale=rf"\p{{Zs}}{_SCALE}\b",
    and_=r"\p{Zs}(?:and\p{Zs})?",
    gap=r"\p{Zs}",
)
_WORDS = (
    rf"(?i:(?<![\w\-]|(?:half|point|quarter of)\p{{Zs}})(?P<words>{_CARDINAL})"
    r"(?!-(?:first|second|third|\w+th)\b))"
)
_PERCENT = r"(?P<percent>\p{Zs}(?i:per ?cent)\b)"

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(_MONTHS, 1)}
_MONTH_CUE = f"(?i){'|'.join(_MONTH_NUMBERS)}"
_MONTH = rf"(?P<month>(?i:{'|'.join(_MONTHS)}|sept|{'|'.join(_MONTH_NUMBERS)}))\b"
_DATED_MONTH = rf"{_MONTH}(?:(?<=\b\w{{3,4}})(?<!(?i:may|june|july))\.(?=\p{{Zs}}\d))?"
_TH = "(?i:st|nd|rd|th)"
_DAYS = rf"(?P<day>\d\d?)(?P<th>{_TH})?(?:[\-–](?P<last>\d\d?){_TH}?)?{END}(?![%％])"
_YEAR = rf"(?:,?\p{{Zs}}(?P<year>[12]\d{{3}}){END})"

_HOUR = r"(?P<hour>\d\d?)(?:[:.：](?P<minute>[0-5]\d))?"
# The last full stop of "p.m." stays in the text if it also ends the sentence.
_PERIOD = (
    r"(?P<period>[AaPp])(?:[Mm]\b|\.[Mm]\b"
    r"(?:\.(?!\s*+$|\p{Zs}*+[\r\n]|\p{Zs}++(?:\p{Lu}\p{Ll}(?!\w*day\b)|I\b)))?)"
)


class EnglishNumerals(Numerals):
    cue = r"(?i)\d|hundred|thousand|illion|[nrfxh]ty[-\s]|per ?cent"
    has_calendar = True
    has_decimal_comma = False

    def calendar_rules(self) -> Iterator[Rule]:
        yield Rule(_parse_time, r"\d\s?[AaPp]\.?[Mm]", rf"{START}{_HOUR}{GAP}{_PERIOD}")
        for date in (
            rf"\b{_DATED_MONTH}\p{{Zs}}(?:(?i:the)\p{{Zs}}(?=\d+{_TH}))?{_DAYS}{_YEAR}?",
            rf"(?:\b(?i:the)\p{{Zs}})?{START}{_DAYS}\p{{Zs}}(?:(?i:of)\p{{Zs}})?{_DATED_MONTH}{_YEAR}?",
            rf"\b{_DATED_MONTH}(?:\p{{Zs}}(?i:of))?{_YEAR}",
        ):
            yield Rule(_parse_date, r"\d", date)
        yield Rule(parse_ordinal, rf"\d{_TH}", rf"{START}(?P<rank>\d{{1,9}}){_TH}{END}")

    def number_rules(self) -> Iterator[Rule]:
        amount = rf"{START}{CURRENCY}(?P<amount>{SIGN}?{AMOUNT})"
        scale = rf"\p{{Zs}}(?P<scale>(?i:(?:hundred\p{{Zs}})?{_SCALE}|hundred))\b"
        # The 3 of "3 to 5 million" takes the scale too.
        upper = (
            rf"(?=(?:{GAP}[\-–]{GAP}|\p{{Zs}}(?i:to|or|and)\p{{Zs}})\p{{Sc}}?(?P<upper>{AMOUNT})"
        )
        scale_cue = "(?i)illion|thousand|hundred"
        yield Rule(_parse_scaled, scale_cue, rf"{amount}(?:{scale}|{upper}{scale}))")
        yield Rule(parse_percent, "(?i)per ?cent", rf"{amount}{_PERCENT}")
        yield Rule(_parse_large_words, rf"{scale_cue}|ty[-\s][efnost]", rf"{_WORDS}{_PERCENT}?")
        yield from super().number_rules()

    def loose_rules(self) -> Iterator[Rule]:
        yield Rule(_parse_words, "", rf"{_WORDS}{_PERCENT}?")
        yield Rule(_parse_date, _MONTH_CUE, rf"\b{_MONTH}")

    def _amount(self, amount: Decimal) -> str:
        for name, scale in SCALES.items():
            if amount >= scale > 1000 and amount % (scale // 1000) == 0:
                return f"{(amount / scale).normalize():f} {name}"
        return super()._amount(amount)

    def _time(self, time: Time) -> str:
        minutes = f":{time.minute:02}" if time.minute else ""
        return f"{time.hour % 12 or 12}{minutes} {'a.m.' if time.hour < 12 else 'p.m.'}"

    def _date(self, date: Date) -> str:
        days = "-".join(str(day) for day in (date.day, date.last_day) if day)
        text = f"{_MONTHS[date.month - 1]} {days}".rstrip()
        return f"{text}{',' if days else ''} {date.year}" if date.year else text

    def _ordinal(self, rank: int) -> str:
        last = 0 if rank % 100 in (11, 12, 13) else rank % 10
        return str(rank) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")


def _parse_time(found: Groups) -> Time | None:
    hour, is_pm = int(found["hour"]), found["period"] in "Pp"
    if hour > (23 if is_pm else 12):
        return None
    return Time(hour % 12 + 12 * is_pm, int(found.get("minute", 0)), has_period=True)


def _parse_date(found: Groups) -> Date | None:
    if found["month"] in ("may", "march", "mar") and not found.keys() & {"th", "year"}:
        return None  # a verb
    year, day, last = (int(found[key]) if key in found else None for key in ("year", "day", "last"))
    date = Date(year, _MONTH_NUMBERS[found["month"].casefold()[:3]], day, last)
    return date if date.is_valid else None


def _parse_scaled(found: Groups) -> Number | None:
    amount = parse_digits(found["amount"])
    if "upper" in found and amount >= parse_digits(found["upper"]):
        return None
    return Number(amount * _value_of(f"a {found['scale']}"), currency=found.get("currency", ""))


def _parse_words(found: Groups) -> Number:
    return Number(_value_of(found["words"]), suffix="%" * ("percent" in found))


def _parse_large_words(found: Groups) -> Number | None:
    number = _parse_words(found)
    return None if number.is_round else number


def _value_of(words: str) -> Decimal:
    return Decimal(cardinals.parse_cardinal(re.split(r"[-\s]", words.casefold())))
