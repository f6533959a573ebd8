"""English numbers, from words to digits and back.

Each word becomes one letter for its kind, and a number is a pattern over those letters.
"""

import re
from collections.abc import Iterator, Sequence

from motet_shared.speech.rules import Reading, word_list

_SMALL = word_list(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen "
    "fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_ORDINALS = word_list(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth "
    "twentieth"
)
_VALUES = (
    {word: value for value, word in enumerate(_SMALL)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {word: value for value, word in enumerate(_ORDINALS, 1)}
    | {"thirtieth": 30, "a": 1}
)
_CURRENCIES = {"dollar": "$", "dollars": "$", "euro": "€", "euros": "€", "pounds": "£"}
_ANNOUNCERS = ("number", "room", "rooms", "flight", "extension", "gate", "code")

NUMERALS = frozenset([*_SMALL, *_TENS, *_SCALES])

_KINDS = (
    dict.fromkeys("bcdefghjklmnpqrstuvwxyz", "L")
    | dict.fromkeys(_SMALL[1:10], "u")
    | dict.fromkeys(_SMALL[10:], "t")
    | dict.fromkeys(_TENS, "y")
    | dict.fromkeys(_ORDINALS[:9], "f")
    | dict.fromkeys([*_ORDINALS[9:], "thirtieth"], "F")
    | dict.fromkeys(_CURRENCIES, "C")
    | {"zero": "z", "oh": "o", "o": "o", "hundred": "h", "thousand": "k", "million": "m"}
    | {"billion": "m", "a": "A", "and": "a", "point": "p", "dash": "-", "double": "2"}
    | {"triple": "3", "percent": "%", "cent": "c", "cents": "c"}
)

_TO_99 = "(?:yu?|t|u)"
# The "and" of "between two hundred and three hundred" joins nothing.
_TO_999 = f"(?:(?:{_TO_99}|A)h(?:a{_TO_99}(?![uh])|{_TO_99}(?![uh]))?|{_TO_99}|A(?=[km]))"
_LAST = f"(?:a{_TO_99}(?![uhkm])|{_TO_999}(?![uhkm]))?"
_WHOLE = f"(?:(?:{_TO_999}m){{1,2}}(?:{_TO_999}k)?{_LAST}|{_TO_999}k{_LAST}|{_TO_999})"
_GROUP = re.compile(f"{_WHOLE}|[23][uzo]|[zoL-]")
_GROUPS = f"(?:o(?=[uzo]{{2}})|{_WHOLE}|z|[23][uzo])(?:{_WHOLE}|[zo]|[23][uzo])*+"
_NUMBER = re.compile(
    "(?P<ordinal>yf|[fF])"
    f"|(?P<code>(?<!L)L{{1,6}}+(?:{_GROUPS}L{{0,6}})+)"
    f"|(?P<amount>(?:{_WHOLE}|z)(?:p(?:[ty]u?|[uzo]+))?)(?P<unit>%|C(?:a?{_TO_99}c|[ty]u?(?!\\w))?)"
    f"|(?P<decimal>(?:{_WHOLE}|z)p(?:yu?|t|[uzo]+))"
    f"|(?P<groups>{_GROUPS}(?:-{_GROUPS})*+)"
)


def read_numbers(words: Sequence[str]) -> Iterator[Reading]:
    kinds = "".join([_KINDS.get(word, " ") for word in words])
    announced, end = False, 0
    for match in _NUMBER.finditer(kinds):
        continues = announced and words[end : match.start()] in (["to"], ["and"], ["or"])
        start, end = match.span()
        announced = continues or any(
            word in _ANNOUNCERS for word in words[max(start - 2, 0) : start]
        )
        said = words[start:end]
        if match["ordinal"]:
            if said[-1] != "second" or len(said) == 1:  # a thirty second break
                yield Reading(start, end, [f"{_value(said)}{said[-1][-2:]}"])
            else:
                yield Reading(start, end, [f"{_value(said)}nd", f"{_value(said[:-1])} second"])
        elif match["code"]:
            yield Reading(start, end, ["".join(_groups(said)).upper()])
        elif match["unit"]:
            split = match.start("unit")
            yield Reading(start, end, _amounts(_decimal(words[start:split]), words[split:end]))
        elif match["decimal"]:
            yield Reading(start, end, [_decimal(said)], certain=said[:2] != ["one", "point"])
        else:
            yield from _read_groups(said, start, announced)


def _read_groups(said: Sequence[str], start: int, announced: bool) -> Iterator[Reading]:
    """Whole numbers in a row: one number, a time, a year, a range, or a string of digits."""
    if said[-1] in ("oh", "o") and len(said) == 2:
        said = said[:1]
    groups, end = _groups(said), start + len(said)
    joined = "".join(groups)
    if len(groups) == 1 and said[0] not in ("double", "triple"):
        if said[0] != "a" or len(said) > 2:
            yield Reading(start, end, [_whole(said)], certain=len(said) > 3)
        return
    minutes = "".join(groups[1:])
    is_time = len(minutes) == 2 and (len(groups) == 2 or groups[1] == "0") and minutes.isdigit()
    if is_time and int(groups[0]) <= 24 and int(minutes) < 60:
        forms = [f"{groups[0]}:{minutes}", joined]
        yield Reading(start, end, forms[::-1] if announced else forms, certain=len(groups) > 2)
    elif len(groups) > 2 or announced or said[0] in ("double", "triple"):
        yield Reading(start, end, [joined], certain=len(joined) > 2)
    elif len(groups[0]) <= 2 and len(groups[1]) == 2:
        yield Reading(start, end, [joined, " ".join(groups)])


def _groups(words: Sequence[str]) -> list[str]:
    groups = []
    for match in _GROUP.finditer("".join(_KINDS[word] for word in words)):
        kind, said = match[0][0], words[match.start() : match.end()]
        if kind in "23":
            groups.append(str(_value(said[1:])) * int(kind))
        else:
            groups.append({"L": said[0], "-": "-"}.get(kind) or str(_value(said)))
    return groups


def _value(words: Sequence[str]) -> int:
    total = group = 0
    for word in words:
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group


def _whole(words: Sequence[str]) -> str:
    if _KINDS[words[-1]] == "m" and _value(words[:-1]) < 1000:
        return f"{_value(words[:-1])} {words[-1]}"
    value = _value(words)
    return f"{value:,}" if value >= 10_000 else str(value)


def _decimal(words: Sequence[str]) -> str:
    if "point" not in words:
        return _whole(words)
    point = words.index("point")
    return f"{_value(words[:point])}.{''.join(_groups(words[point + 1 :]))}"


def _amounts(number: str, unit: Sequence[str]) -> list[str]:
    if unit[0] == "percent":
        return [f"{number}%", f"{number} percent"]
    if len(unit) > 1:
        cents = _value(unit[1:])
        if number.replace(",", "").isdigit():
            return [f"{_CURRENCIES[unit[0]]}{number}.{cents:02}"]
    spelled = " ".join([number, *unit])
    # Pounds are also a weight.
    return (
        [spelled] if unit[0] == "pounds" or unit[1:] else [_CURRENCIES[unit[0]] + number, spelled]
    )


def say_number(word: str) -> list[str]:
    if ordinal := re.fullmatch(r"(1?[1-9]|[12]0)(?:st|nd|rd|th)", word):
        return [_ORDINALS[int(ordinal[1]) - 1]]
    said: list[str] = []
    for part in re.findall(r"\.\d+|:00|\d+|[a-z]+|-", word.replace(",", "")):
        if part[0] == ".":
            said += ["point", *(_SMALL[int(digit)] for digit in part[1:])]
        elif part.isdecimal() and (len(part) > 6 or part[0] == "0"):
            said += [_SMALL[int(digit)] for digit in part]
        elif part.isdecimal():
            said += _say(int(part))
        elif part != ":00":
            said += ["dash"] if part == "-" else [*part] if len(part) < 3 else [part]
    return said


def _say(value: int) -> list[str]:
    for name, scale in _SCALES.items():
        if value >= scale:
            rest = value % scale
            tail = ["and"] * (rest < 100) + _say(rest) if rest else []
            return [*_say(value // scale), name, *tail]
    if value < 20:
        return [_SMALL[value]]
    return [_TENS[value // 10 - 2], *(_say(value % 10) if value % 10 else [])]
