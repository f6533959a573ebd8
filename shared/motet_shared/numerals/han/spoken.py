"""Finds the numbers in a Chinese transcript, and spells digits out as a recogniser would."""

import re
from collections.abc import Iterator, Sequence

from motet_shared.numerals.han import cardinals
from motet_shared.numerals.han.cardinals import DIGITS, parse_cardinal, spell_cardinal
from motet_shared.numerals.values import SpokenNumber

NUMERALS = f"{DIGITS}〇幺两十百千万亿"

_NUMERAL = f"[{NUMERALS}]"
_DIGIT = f"[{DIGITS}〇幺]"
_UNIT = "[一二三四五六七八九两]"
_TO_99 = f"(?:[一二三四五六七八九]?十{_UNIT}?|{_UNIT})"
# Stricter than for typed text: without punctuation, 三十五十 is two numbers in a row.
_TO_9999 = f"(?={_UNIT}|十)(?:{_UNIT}千零?)?(?:{_UNIT}百零?)?{_TO_99}?"
_WHOLE = re.compile(f"零|(?:{_TO_9999}亿零?)?(?:{_TO_9999}万零?)?(?:{_TO_9999})?")
_MEASURE = "[个位人天晚夜家分点元块岁年月日号时小星张间次辆趟公米楼层周种条只本件英美欧磅度]"

_WEEKDAY = re.compile("(?:(?<=星期|礼拜)|(?<=周)(?<![一二两三四几]周))[一二三四五六]")
_VERY = re.compile("十分(?![钟之])")

# L stands for a word in Latin letters.
_NUMBER = re.compile(
    f"百分之(?P<percent>{_NUMERAL}+(?:点{_DIGIT}+)?)"
    f"|(?<!{_NUMERAL})(?:"
    f"(?P<code>(?:{_NUMERAL}++L|L{_NUMERAL}{{2}}|L{_NUMERAL}L)(?:L|{_NUMERAL})*+)"
    f"|(?P<hour>{_TO_99}|零)点(?P<minute>零{_UNIT}|[二三四五]?十{_UNIT}?)(?:分(?!钟)|(?!{_NUMERAL}))"
    f"|(?P<decimal>{_NUMERAL}++点{_DIGIT}++)(?![十百千刻点])"
    f"|(?P<clock>{_TO_99})点(?![半钟多一])"
    f"|(?P<run>{_NUMERAL}{{2,}}+|{_NUMERAL}(?={_MEASURE}|$)))"
)


def find_numbers(words: Sequence[str]) -> Iterator[SpokenNumber]:
    text = "".join(["L" if word.isascii() and word.isalpha() else word[0] for word in words])
    for match in _NUMBER.finditer(_WEEKDAY.sub("_", text)):
        start, end = match.span()
        if "一" in (match["hour"], match["clock"]) or _VERY.match(text, start):
            continue  # 一点 is also "a little"
        if match["percent"]:
            if number := _decimal(match["percent"]):
                yield SpokenNumber(start, end, [f"{number}%"])
        elif match["code"]:
            parts = [
                words[start + part.start()] if part[0] == "L" else _digits(part[0])
                for part in re.finditer(f"L|{_NUMERAL}+", match[0])
            ]
            if all(parts):
                yield SpokenNumber(start, end, ["".join(parts)])
        elif match["hour"]:
            hour, minute = map(parse_cardinal, match.group("hour", "minute"))
            if hour <= 24:
                yield SpokenNumber(start, end, [f"{hour}:{minute:02}", f"{hour} 点 {minute} 分"])
            elif number := _decimal(match[0].removesuffix("分")):
                yield SpokenNumber(start, match.end("minute"), [number])
        elif match["clock"]:
            hour = parse_cardinal(match["clock"])
            yield SpokenNumber(start, end, [f"{hour} 点", *[f"{hour}:00"] * (1 < hour <= 24)])
        elif number := _decimal(match[0]):
            yield SpokenNumber(start, end, [number], certain=len(match[0]) > 4 or "幺" in match[0])


def _decimal(said: str) -> str:
    """Empty unless it is a single number: not 三四 (three or four) or 千万 (by all means)."""
    whole, _, fraction = said.partition("点")
    if fraction:
        parts = _digits(whole), _digits(fraction)
        return ".".join(parts) if all(parts) else ""
    if said[-1] in "万亿" and re.fullmatch(_TO_9999, said[:-1]):
        return f"{parse_cardinal(said[:-1])} {said[-1]}"
    return "" if re.fullmatch(f"{_UNIT}{{2}}", said) else _digits(said)


def _digits(said: str) -> str:
    if re.fullmatch(f"{_DIGIT}+", said):
        return cardinals.spelled_digits(said)
    return str(parse_cardinal(said)) if _WHOLE.fullmatch(said) else ""


def spell_number(word: str) -> list[str]:
    said: list[str] = []
    for part in re.findall(r"\.\d+|:\d\d|\d+|[a-z]+", word.replace(",", "")):
        if part[0] == ".":
            said += ["点", *(DIGITS[int(digit)] for digit in part[1:])]
        elif part[0] == ":":
            minute = int(part[1:])
            said += f"点{'零' * (minute < 10)}{spell_cardinal(minute)}分" if minute else "点"
        elif not part.isdecimal():
            said.append(part)
        elif len(part) > 5 or part[0] == "0":
            said += (DIGITS[int(digit)].replace("一", "幺") for digit in part)
        else:
            said += spell_cardinal(int(part))
    return said
