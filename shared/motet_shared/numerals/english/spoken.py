"""Finds the numbers in an English transcript, and spells digits out as a recogniser would.

Each word is replaced by one letter for its class, and a number is a pattern over those letters.
"""

import re
from collections.abc import Iterator, Sequence

from motet_shared.numerals.english import cardinals
from motet_shared.numerals.english.cardinals import ORDINALS, parse_cardinal, spell_cardinal
from motet_shared.numerals.english.groups import Reading, clock_time, reading
from motet_shared.numerals.values import SpokenNumber

_CURRENCIES = {"dollar": "$", "dollars": "$", "euro": "€", "euros": "€", "pounds": "£"}
_CONTEXT = 6

_CLASSES = (
    dict.fromkeys("bcdefghjklmnpqrstuvwxyz", "L")
    | dict.fromkeys(cardinals.UNITS, "u")
    | dict.fromkeys(cardinals.TEENS, "t")
    | dict.fromkeys(cardinals.TENS, "y")
    | dict.fromkeys(cardinals.SCALES, "m")
    | dict.fromkeys(ORDINALS[:9], "f")
    | dict.fromkeys([*ORDINALS[9:], "thirtieth"], "F")
    | dict.fromkeys(_CURRENCIES, "C")
    | {"zero": "z", "oh": "o", "o": "o", "hundred": "h", "thousand": "k", "a": "A", "and": "a"}
    | {"point": "p", "dash": "-", "double": "2", "triple": "3"}
    | {"percent": "%", "cent": "c", "cents": "c"}
)

_TO_99 = "(?:yu?|t|u)"
# "Between a thousand and twelve hundred" and "two thousand three thousand" are two numbers each.
_WHOLE = cardinals.cardinal_pattern(
    _TO_99, "A", "h", "[km]", and_=f"(?:a(?!(?:{_TO_99}|A)h))?", gap="(?<=m)", stop="[uh]"
)
_GROUP = re.compile(f"{_WHOLE}|[23][uzo]|[zoL-]")
_GROUPS = f"(?:o(?=[uzo]{{2}})|{_WHOLE}|z|[23][uzo])(?:{_WHOLE}|[zo]|[23][uzo])*+"
_NUMBER = re.compile(
    "(?P<ordinal>yf|[fF])"
    f"|(?P<code>(?<!L)L{{1,6}}+(?:{_GROUPS}L{{0,6}})+)"
    f"|(?P<amount>(?:{_WHOLE}|z)(?:p(?:[ty]u?|[uzo]+))?)(?P<unit>%|C(?:a?{_TO_99}c|[ty]u?(?!\\w))?)"
    f"|(?P<decimal>(?:{_WHOLE}|z)p(?:yu?|t|[uzo]+))"
    f"|(?P<groups>{_GROUPS}(?:-{_GROUPS})*+)"
)


def find_numbers(words: Sequence[str]) -> Iterator[SpokenNumber]:
    classes = "".join([_CLASSES.get(word, " ") for word in words])
    sense, end = Reading.UNKNOWN, 0
    for match in _NUMBER.finditer(classes):
        is_listed = words[end : match.start()] in (["to"], ["and"], ["or"])
        start, end = match.span()
        before, after = words[max(start - _CONTEXT, 0) : start], words[end : end + 2]
        if not (is_listed and sense in (Reading.IDENTIFIER, Reading.PRICE)):
            sense = reading(" ".join([*before, ""]), " ".join(["", *after]))
        said = [*words[start:end]]
        if said == ["second"] and start and _CLASSES.get(words[start - 1], " ") in "Autyh":
            continue  # a unit of time
        if match["ordinal"]:
            forms = [f"{parse_cardinal(said)}{said[-1][-2:]}"]
            if said[1:] == ["second"]:  # a thirty second break
                forms.append(f"{parse_cardinal(said[:-1])} second")
            yield SpokenNumber(start, end, forms)
        elif match["code"]:
            yield SpokenNumber(start, end, ["".join(_groups(said)).upper()])
        elif match["unit"]:
            split = match.start("unit")
            number = _decimal(words[start:split])
            yield SpokenNumber(start, end, _with_unit(number, words[split:end]))
        elif match["decimal"]:
            yield SpokenNumber(start, end, [_decimal(said)], certain=said[:2] != ["one", "point"])
        else:
            yield from _parse_groups(said, start, sense)


def _parse_groups(said: Sequence[str], start: int, sense: Reading) -> Iterator[SpokenNumber]:
    """Consecutive whole numbers: one number, a time, a year, a range, or a string of digits."""
    if said[-1] in ("oh", "o") and len(said) == 2:
        said = said[:1]
    groups, end = _groups(said), start + len(said)
    joined = "".join(groups)
    if len(groups) == 1 and said[0] not in ("double", "triple"):
        if said[0] != "a" or len(said) > 2:
            yield SpokenNumber(start, end, [_whole(said)], certain=len(said) > 3)
        return
    is_id, is_pair = sense is Reading.IDENTIFIER, len(groups) == 2 and len(groups[1]) == 2
    if is_pair and len(groups[0]) <= 2 and sense in (Reading.PRICE, Reading.HUNDREDS):
        yield SpokenNumber(start, end, [("." * (sense is Reading.PRICE)).join(groups)], True)
    elif sense is Reading.COUNT and len(groups) == 2:
        return
    elif clock_time(groups) and sense in (Reading.TIME, Reading.UNKNOWN, Reading.IDENTIFIER):
        forms = [f"{groups[0]}:{''.join(groups[1:])}", joined]
        yield SpokenNumber(start, end, forms[is_id:], certain=len(groups) > 2)
    elif len(groups) > 2 or is_id or said[0] in ("double", "triple"):
        yield SpokenNumber(start, end, [joined], certain=len(joined) > 2)
    elif is_pair and len(groups[0]) <= 2:
        yield SpokenNumber(start, end, [joined, " ".join(groups)])


def _groups(words: Sequence[str]) -> list[str]:
    groups = []
    for match in _GROUP.finditer("".join(_CLASSES[word] for word in words)):
        kind, said = match[0][0], words[match.start() : match.end()]
        if kind in "23":
            groups.append(str(parse_cardinal(said[1:])) * int(kind))
        else:
            groups.append({"L": said[0], "-": "-"}.get(kind) or str(parse_cardinal(said)))
    return groups


def _whole(words: Sequence[str]) -> str:
    if _CLASSES[words[-1]] == "m" and parse_cardinal(words[:-1]) < 1000:
        return f"{parse_cardinal(words[:-1])} {words[-1]}"
    value = parse_cardinal(words)
    return f"{value:,}" if value >= 10_000 else str(value)


def _decimal(words: Sequence[str]) -> str:
    if "point" not in words:
        return _whole(words)
    point = words.index("point")
    return f"{parse_cardinal(words[:point])}.{''.join(_groups(words[point + 1 :]))}"


def _with_unit(number: str, unit: Sequence[str]) -> list[str]:
    if unit[0] == "percent":
        return [f"{number}%", f"{number} percent"]
    if len(unit) > 1 and number.replace(",", "").isdigit():
        return [f"{_CURRENCIES[unit[0]]}{number}.{parse_cardinal(unit[1:]):02}"]
    spelled = " ".join([number, *unit])
    if unit[0] == "pounds" or unit[1:]:  # pounds are also a weight
        return [spelled]
    return [_CURRENCIES[unit[0]] + number, spelled]


def spell_number(word: str) -> list[str]:
    if ordinal := re.fullmatch(r"(1?[1-9]|[12]0)(?:st|nd|rd|th)", word):
        return [ORDINALS[int(ordinal[1]) - 1]]
    said: list[str] = []
    for part in re.findall(r"\.\d+|:00|\d+|[a-z]+|-", word.replace(",", "")):
        if part[0] == "." or (part.isdecimal() and (len(part) > 6 or part[0] == "0")):
            said += ["point" if one == "." else spell_cardinal(int(one))[0] for one in part]
        elif part.isdecimal():
            said += spell_cardinal(int(part))
        elif part != ":00":
            said += ["dash"] if part == "-" else [*part] if len(part) < 3 else [part]
    return said
