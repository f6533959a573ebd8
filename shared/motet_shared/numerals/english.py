"""English numbers in words, dates, and times with a.m. or p.m."""

import re
from collections.abc import Iterator
from decimal import Decimal

from motet_shared.numerals.digits import (
    AMOUNT,
    CURRENCY,
    END,
    GAP,
    SIGN,
    START,
    Groups,
    Numerals,
    Rule,
    amount_of,
    is_round,
    rule,
    valid_date,
)
from motet_shared.numerals.values import Date, Number, Ordinal, Time

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_SMALL = (
    {word: value for value, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"), 1)}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split("|"), 2)}
    | {"a": 1}
)
_SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 10**3}
_SCALE = f"(?:{'|'.join(_SCALES)})"

_BELOW_100 = rf"(?:(?:{_TENS})(?:[\-\p{{Zs}}](?:{_UNITS})\b)?|{_TEENS}|{_UNITS})\b"
_AND = r"\p{Zs}(?:and\p{Zs})?"
_BELOW_1000 = (
    rf"(?:(?:a|{_BELOW_100})\p{{Zs}}hundred\b(?:{_AND}{_BELOW_100}(?!\p{{Zs}}hundred))?"
    rf"|{_BELOW_100})"
)
_WORDS = (
    rf"(?i:(?<![\w\-]|(?:half|point|quarter of)\p{{Zs}})"
    rf"(?P<words>(?:a|{_BELOW_1000})\p{{Zs}}{_SCALE}\b"
    rf"(?:\p{{Zs}}{_BELOW_1000}\p{{Zs}}{_SCALE}\b){{0,3}}"
    rf"(?:{_AND}{_BELOW_1000}(?!\p{{Zs}}{_SCALE}))?|{_BELOW_1000})"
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
        yield rule(_read_time, r"\d\s?[AaPp]\.?[Mm]", rf"{START}{_HOUR}{GAP}{_PERIOD}")
        for date in (
            rf"\b{_DATED_MONTH}\p{{Zs}}(?:(?i:the)\p{{Zs}}(?=\d+{_TH}))?{_DAYS}{_YEAR}?",
            rf"(?:\b(?i:the)\p{{Zs}})?{START}{_DAYS}\p{{Zs}}(?:(?i:of)\p{{Zs}})?{_DATED_MONTH}{_YEAR}?",
            rf"\b{_DATED_MONTH}(?:\p{{Zs}}(?i:of))?{_YEAR}",
        ):
            yield rule(_read_date, r"\d", date)
        yield rule(_read_ordinal, rf"\d{_TH}", rf"{START}(?P<rank>\d{{1,9}}){_TH}{END}")

    def number_rules(self) -> Iterator[Rule]:
        amount = rf"{START}{CURRENCY}(?P<amount>{SIGN}?{AMOUNT})"
        scale = rf"\p{{Zs}}(?P<scale>(?i:(?:hundred\p{{Zs}})?{_SCALE}|hundred))\b"
        # The 3 of "3 to 5 million" takes the scale too.
        upper = (
            rf"(?=(?:{GAP}[\-–]{GAP}|\p{{Zs}}(?i:to|or|and)\p{{Zs}})\p{{Sc}}?(?P<upper>{AMOUNT})"
        )
        scale_cue = "(?i)illion|thousand|hundred"
        yield rule(_read_scaled, scale_cue, rf"{amount}(?:{scale}|{upper}{scale}))")
        yield rule(_read_percent, "(?i)per ?cent", rf"{amount}{_PERCENT}")
        yield rule(_read_large_words, rf"{scale_cue}|ty[-\s][efnost]", rf"{_WORDS}{_PERCENT}?")
        yield from super().number_rules()

    def loose_rules(self) -> Iterator[Rule]:
        yield rule(_read_words, "", rf"{_WORDS}{_PERCENT}?")
        yield rule(_read_date, _MONTH_CUE, rf"\b{_MONTH}")

    def _amount(self, amount: Decimal) -> str:
        for name, scale in _SCALES.items():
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


def _read_time(found: Groups) -> Time | None:
    hour, is_late = int(found["hour"]), found["period"] in "Pp"
    if hour > (23 if is_late else 12):
        return None
    return Time(hour % 12 + 12 * is_late, int(found.get("minute", 0)), has_period=True)


def _read_date(found: Groups) -> Date | None:
    if found["month"] in ("may", "march", "mar") and not found.keys() & {"th", "year"}:
        return None  # a verb
    year, day, last = (int(found[key]) if key in found else None for key in ("year", "day", "last"))
    return valid_date(year, _MONTH_NUMBERS[found["month"][:3].casefold()[:3]], day, last)


def _read_ordinal(found: Groups) -> Ordinal:
    return Ordinal(int(found["rank"]))


def _read_scaled(found: Groups) -> Number | None:
    amount = amount_of(found["amount"])
    if "upper" in found and amount >= amount_of(found["upper"]):
        return None
    return Number(amount * _value_of(f"a {found['scale']}"), currency=found.get("currency", ""))


def _read_percent(found: Groups) -> Number:
    return Number(amount_of(found["amount"]), found["amount"], found.get("currency", ""), "%")


def _read_words(found: Groups) -> Number:
    return Number(_value_of(found["words"]), suffix="%" * ("percent" in found))


def _read_large_words(found: Groups) -> Number | None:
    number = _read_words(found)
    return None if is_round(number.amount) else number


def _value_of(words: str) -> Decimal:
    total = group = 0
    for word in re.split(r"[-\s]", words.casefold()):
        if word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _SMALL.get(word, 0)
    return Decimal(total + group)
