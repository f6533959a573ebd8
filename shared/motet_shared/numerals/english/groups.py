"""Numbers said in groups, as in "two fifty": a time, a price or a room, by the words around."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto

from motet_shared.numerals.base import Groups, Rule, in_digits
from motet_shared.numerals.english.amounts import SCALE, TEEN, TEN, UNIT, WORD_START
from motet_shared.numerals.english.cardinals import TENS, UNITS, parse_cardinal
from motet_shared.numerals.values import Number, Time


class Reading(Enum):
    IDENTIFIER = auto()
    HUNDREDS = auto()
    """As in "two fifty yuan"."""
    COUNT = auto()
    """Two numbers, as in "two twenty dollar bills"."""
    TIME = auto()
    PRICE = auto()
    UNKNOWN = auto()


_IDENTIFIER = re.compile(
    r"\b(?:numbers?|rooms?|suite|flight|extension|gate|code|pin|bus|route|dial|call"
    r"|ends? (?:in|with))(?: is|'s|:)? $"
)
_PLURAL_UNIT = re.compile(r" (?:yuan|yen|rmb|(?:dollar|euro|pound|buck|mile|meter|metre|gram)s)\b")
_SINGULAR_UNIT = re.compile(
    r"[ -](?:dollar|euro|pound|cent|minutes?|hours?|days?|year|inch|foot|mile|lit(?:er|re)"
    r"|gram|ml|mg|\w+ (?:bills|notes|coins))\b"
)
_BEFORE_TIME = re.compile(r"\b(?:at|by|until|till|before|after|since|past) (?:about |around )?$")
_AFTER_TIME = re.compile(r" (?:[ap]\.?m\b|in the (?:morning|afternoon|evening)|tonight|sharp)")
_BEFORE_PRICE = re.compile(
    r"\b(?:costs?|prices?|pay|paid|charged?|charges|total|fare|fee|owes?|worth|spen[dt]|bill|tip"
    r"|change|deposit|balance|refund|comes to|that(?:'ll| will) be)\b(?: [\w']+){0,4} $"
)
_AFTER_PRICE = re.compile(r" (?:each|apiece|per|a (?:night|day|kilo|pound|person|bottle|head))\b")

_DIGIT = f"(?:{UNIT}|zero|oh)"
_GROUP = rf"(?:{TEN}|{TEEN}|(?:(?:double|triple)\p{{Zs}})?{_DIGIT})\b"
_REPEATS = {"double": 2, "triple": 3}


def reading(before: str, after: str) -> Reading:
    """Takes the lower-case text on each side."""
    if _IDENTIFIER.search(before):
        return Reading.IDENTIFIER
    if _SINGULAR_UNIT.match(after):
        return Reading.COUNT
    if _PLURAL_UNIT.match(after):
        return Reading.HUNDREDS
    if _BEFORE_TIME.search(before) or _AFTER_TIME.match(after):
        return Reading.TIME
    if _BEFORE_PRICE.search(before) or _AFTER_PRICE.match(after):
        return Reading.PRICE
    return Reading.UNKNOWN


def clock_time(groups: Sequence[str]) -> Time | None:
    """The time that groups such as 7, 30 or 7, 0, 5 can be."""
    minutes = "".join(groups[1:])
    is_time = len(minutes) == 2 and (len(groups) == 2 or groups[1] == "0") and minutes.isdigit()
    if is_time and int(groups[0]) <= 24 and int(minutes) < 60:
        return Time(int(groups[0]), int(minutes))
    return None


def _split(words: Sequence[str]) -> list[str]:
    groups: list[str] = []
    for previous, word in zip(["", *words], words, strict=False):
        if previous in TENS and word in UNITS:
            groups[-1] = str(parse_cardinal([previous, word]))
        elif word not in _REPEATS:
            groups += [str(parse_cardinal([word]))] * _REPEATS.get(previous, 1)
    return groups


def _parse(found: Groups) -> Number | Time | None:
    groups = _split(re.split(r"[-\s]", found["groups"].lower()))
    joined, sense = "".join(groups), reading(found["before"], found["after"])
    if len(groups) == 1 or len(joined) < 3 or sense is Reading.COUNT:
        return None
    is_pair = len(groups) == 2 and len(groups[1]) == 2
    if time := clock_time(groups):
        is_usual = time.hour <= 12 and time.minute % 5 == 0 and is_pair
        if sense is Reading.TIME or (sense is Reading.UNKNOWN and is_usual):
            return time
    if sense is Reading.PRICE and is_pair:
        return in_digits(Decimal(".".join(groups)))
    is_year = len(joined) == 4 and groups[0] in ("19", "20")
    is_spelt = len(groups) > 3 or "0" in groups[1:-1]
    if (
        sense is Reading.IDENTIFIER
        or is_year
        or is_spelt
        or (sense is Reading.HUNDREDS and is_pair)
    ):
        return Number(Decimal(joined), joined)
    return None


GROUPS = Rule(
    _parse,
    rf"(?:ne|wo|ee|ur|ve|ix|en|ht|ty|oh|ro|le)[\s-](?:{_DIGIT}|t[ehw]|f[io]|ele|dou)",
    rf"(?i){WORD_START}(?<!(?:hundred|{SCALE})(?:\p{{Zs}}and)?\p{{Zs}})(?!oh\p{{Zs}}\w+\b(?!.{_DIGIT}))"
    rf"(?P<groups>{_GROUP}(?:[\-\p{{Zs}}]{_GROUP}){{1,30}}+)(?!\p{{Zs}}(?:hundred|{SCALE}|point))",
)
