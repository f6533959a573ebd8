"""English dates, clock times and ordinals."""

import re
from collections.abc import Iterator

from motet_shared.numerals.base import Groups, Rule
from motet_shared.numerals.digits import END, GAP, START
from motet_shared.numerals.english.amounts import (
    BELOW_100,
    NO_NOUN_FOLLOWS,
    TEEN,
    TEN,
    UNIT,
    WORD_START,
    value_of,
)
from motet_shared.numerals.english.cardinals import ORDINALS
from motet_shared.numerals.values import Date, Ordinal, Time

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(_MONTHS, 1)}
_MONTH_CUE = "|".join(_MONTH_NUMBERS)
_MONTH = rf"(?P<month>(?i:{'|'.join(_MONTHS)}|sept|{'|'.join(_MONTH_NUMBERS)}))\b"
_DATED_MONTH = rf"{_MONTH}(?:(?<=\b\w{{3,4}})(?<!(?i:may|june|july))\.(?=\p{{Zs}}\d))?"
_TH = "(?i:st|nd|rd|th)"
_FIRST_TO_NINTH = f"(?:{'|'.join(ORDINALS[:9])})"
_RARE_ORDINAL = "|".join(ORDINALS[8:])
"""From "ninth" on, a corpus has too few of each to learn it."""
_DAY_WORD = (
    rf"(?i:(?:(?:twenty|thirty)[\-\p{{Zs}}])?{_FIRST_TO_NINTH}|{'|'.join(ORDINALS[9:])}|thirtieth)"
)
_THE = r"(?:(?i:the)\p{Zs})?"
_DAY = rf"(?:(?P<day>\d\d?)(?P<th>{_TH})?|(?P<day>{_DAY_WORD}))"
_LAST = rf"(?P<last>\d\d?|{_DAY_WORD}){_TH}?"
_TO_LAST = rf"\p{{Zs}}(?:to|through|until|till)\p{{Zs}}{_THE}{_LAST}"
_YEAR = rf"(?:,?\p{{Zs}}(?P<year>[12]\d{{3}}){END})"
_BEFORE_DATE = re.compile(r"\b(?:on|from|until|till|by|since|before|after|for|is|of) $")

_HOUR = rf"(?:{START}(?P<hour>\d\d?)|{WORD_START}(?P<hour>(?i:{UNIT}|ten|eleven|twelve))\b)"
_MINUTE = (
    r"(?:[:.：](?P<minute>[0-5]\d)"
    rf"|[\-\p{{Zs}}](?P<minute>(?i:oh?[\-\p{{Zs}}]{UNIT}|{TEEN}|{TEN}(?:[\-\p{{Zs}}]{UNIT})?))\b)"
)
_OCLOCK = r"(?P<oclock>\p{Zs}(?i:o['’]?\p{Zs}?clock))"
# The last full stop of "p.m." stays in the text if it also ends the sentence.
_PERIOD = (
    rf"(?:{GAP}(?P<period>[AaPp])(?:[Mm]\b|\.[Mm]\b"
    r"(?:\.(?!\s*+$|\p{Zs}*+[\r\n]|\p{Zs}++(?:\p{Lu}\p{Ll}(?!\w*day\b)|I\b)))?)"
    r"|\p{Zs}(?i:in\p{Zs}the\p{Zs}(?P<part>morning|afternoon|evening)|at\p{Zs}(?P<part>night)"
    r"|(?<=(?:12|twelve|00).)(?P<part>noon|midnight))\b)"
)
_OFFSET = (
    rf"(?:{START}|{WORD_START})(?i:(?P<half>half)|(?:a\p{{Zs}})?(?P<quarter>quarter)"
    rf"|(?P<offset>\d\d?|{BELOW_100})(?P<minutes>\p{{Zs}}minutes?)?)"
    r"[\-\p{Zs}](?i:(?P<past>past|after)|to|till|before)[\-\p{Zs}]"
)
_BEFORE_HOUR = re.compile(
    r"(?:^|[\n'’]s |\b(?:at|by|until|till|from|to|before|after|around|about|since|is|was|nearly) )$"
)
_BEFORE_OFFSET = re.compile(
    r"\b(?:at|until|till|since|it['’]?s|it is|it was|time is|(?P<weak>by|is|for|before|after)|^)"
    r" ?(?:(?:about|around|already|almost|nearly|now|only|just|exactly) )?$"
)
_SCORE = re.compile(r"\b(?:odds|scor|won|win|lost|beat|vot|ratio|bet\b|lead|outnumber|chance)")


def rules() -> Iterator[Rule]:
    for date in (
        rf"\b{_DATED_MONTH}\p{{Zs}}(?:(?i:the)\p{{Zs}}(?!\d+\b))?{_DAY}"
        rf"(?:[\-–]{_LAST}|{_TO_LAST}{NO_NOUN_FOLLOWS}(?!.[ap]\.?m\b))?{END}(?![%％]){_YEAR}?",
        rf"\b{_THE}{START}{_DAY}(?:[\-–]{_LAST}|{_TO_LAST})?\p{{Zs}}(?P<of>(?i:of)\p{{Zs}})?"
        rf"(?(of)|(?<=\d\w*.)){_DATED_MONTH}{_YEAR}?",
        rf"\b{_DATED_MONTH}(?:\p{{Zs}}(?i:of))?{_YEAR}",
    ):
        yield Rule(_parse_date, _MONTH_CUE, date)
    yield Rule(
        _parse_offset_time,
        rf"[\s-](?:past|after|to|till|before)[\s-](?:\d|{UNIT}|ten|eleven|twelve)",
        rf"{_OFFSET}(?P<hour>\d\d?|(?i:{UNIT}|ten|eleven|twelve)){END}"
        rf"(?:{_OCLOCK}?{_PERIOD}|{_OCLOCK}|(?<=(?i:(?:half|quarter).past).\w+)|{NO_NOUN_FOLLOWS})",
    )
    yield Rule(
        _parse_time,
        r"[\d\s][ap]\.?m\b|morning|noon|evening|night",
        rf"{_HOUR}{_MINUTE}?{_OCLOCK}?{_PERIOD}",
    )
    yield Rule(
        _parse_ordinal,
        rf"\d[snrt][tdh]|ty[\s-]{_FIRST_TO_NINTH}|{_RARE_ORDINAL}",
        rf"{START}(?P<rank>\d{{1,9}}){_TH}{END}"
        rf"|(?i:(?<=\b(?:the|my|his|her|our|your|their)\p{{Zs}})"
        rf"(?P<rank>{TEN}[\-\p{{Zs}}]{_FIRST_TO_NINTH}|{_RARE_ORDINAL})\b"
        r"(?<!(?<!twenty).second))",
    )


def loose_rules() -> Iterator[Rule]:
    yield Rule(_parse_time, "clock", rf"{_HOUR}{_OCLOCK}")
    yield Rule(_parse_date, _MONTH_CUE, rf"\b{_MONTH}")


def _parse_date(found: Groups) -> Date | None:
    is_dated = found.keys() & {"th", "year", "of"} or _BEFORE_DATE.search(found["before"])
    if found["month"] in ("may", "march", "mar") and not (
        is_dated and found.keys() & {"day", "year"}
    ):
        return None  # a verb
    year, day, last = (
        int(value_of(found[key])) if key in found else None for key in ("year", "day", "last")
    )
    date = Date(year, _MONTH_NUMBERS[found["month"].casefold()[:3]], day, last)
    return date if date.is_valid else None


def _parse_time(found: Groups) -> Time | None:
    is_bare = "part" in found and not found.keys() & {"minute", "oclock"}
    if is_bare and not _BEFORE_HOUR.search(found["before"]):
        return None  # take two in the morning
    if found["hour"].lower() == "one" and re.match(r" i\b", found["after"]):
        return None  # which one am I
    return _time(found, int(value_of(found.get("minute", "0"))))


def _parse_offset_time(found: Groups) -> Time | None:
    minutes = 30 if "half" in found else int(value_of(found.get("offset", "15")))
    if not 0 < minutes <= 30 or ("offset" in found and not _is_offset(found, minutes)):
        return None
    if "past" in found:
        return _time(found, minutes)
    time = None if "half" in found else _time(found, 0)
    return time and time.earlier(minutes)


def _is_offset(found: Groups, minutes: int) -> bool:
    """Whether "ten to eight" is a time, and not a range or a score."""
    if "minutes" in found or found.get("past", "").lower() == "past":
        return True
    cue = _BEFORE_OFFSET.search(found["before"])
    if minutes % 5 or not cue or _SCORE.search(found["before"]):
        return False
    return minutes > value_of(found["hour"]) or bool(cue[0] and not cue["weak"])


def _time(found: Groups, minute: int) -> Time | None:
    hour, part = (
        int(value_of(found["hour"])),
        (found.get("period") or found.get("part", "")).lower(),
    )
    is_pm = part in ("p", "afternoon", "evening", "noon") or (part == "night" and 5 < hour != 12)
    if hour > (23 if is_pm else 12) or minute > 59:
        return None
    return Time(hour % 12 + 12 * is_pm if part else hour, minute, has_period=bool(part))


def _parse_ordinal(found: Groups) -> Ordinal:
    return Ordinal(int(value_of(found["rank"])))


def write_time(time: Time) -> str:
    minutes = f":{time.minute:02}" if time.minute else ""
    return f"{time.hour % 12 or 12}{minutes} {'a.m.' if time.hour < 12 else 'p.m.'}"


def write_date(date: Date) -> str:
    days = "-".join(str(day) for day in (date.day, date.last_day) if day)
    text = f"{_MONTHS[date.month - 1]} {days}".rstrip()
    return f"{text}{',' if days else ''} {date.year}" if date.year else text


def write_ordinal(rank: int) -> str:
    last = 0 if rank % 100 in (11, 12, 13) else rank % 10
    return str(rank) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")
