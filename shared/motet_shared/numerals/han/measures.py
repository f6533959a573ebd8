"""Chinese weights, lengths, speeds, temperatures, durations, fractions and guesses."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from motet_shared.numerals.base import Groups, Rule, below_zero, in_digits, upper_end
from motet_shared.numerals.digits import END, GAP
from motet_shared.numerals.han.amounts import (
    AMOUNT,
    BELOW_100,
    DIGIT,
    FIRST,
    GROUP,
    MEASURE_WORD,
    NUMERAL,
    STANDS_ALONE,
    parse_amount,
    parse_number,
    starts_with_noun,
    write_amount,
)
from motet_shared.numerals.han.cardinals import parse_cardinal, spell_cardinal, spelled_digits
from motet_shared.numerals.units import (
    COMMON_UNITS,
    DURATIONS,
    SUBSTANCE_UNITS,
    SUBUNITS,
    TEMPERATURES,
    UNIT_SYMBOLS,
    any_of,
    by_word,
)
from motet_shared.numerals.values import HALF, Amount, Fraction, Measure, Number, Range

# The first word is the one written.
_UNITS = {
    "kilogram": "公斤|千克",
    "gram": "克|公克",
    "milligram": "毫克",
    "jin": "斤",
    "pound": "磅",
    "ounce": "盎司",
    "litre": "升|公升",
    "millilitre": "毫升",
    "kilometre": "公里|千米",
    "metre": "米|公尺",
    "centimetre": "厘米|公分",
    "millimetre": "毫米",
    "mile": "英里",
    "foot": "英尺",
    "inch": "英寸",
    "square metre": "平方米|平米",
    "km/h": "公里/小时|公里每小时|千米/小时|千米每小时",
    "mph": "英里/小时|英里每小时",
    "degree": "度",
    "celsius": "摄氏度|攝氏度",
    "fahrenheit": "华氏度|華氏度",
    "minute": "分钟|分鐘",
    "hour": "小时|小時|钟头|鐘頭",
    "day": "天",
    "week": "周|週|星期|礼拜|禮拜",
    "month": "月",
    "year": "年",
    "age": "岁|歲",
    "age in months": "个月大",
}
_UNIT_OF = by_word(_UNITS) | UNIT_SYMBOLS
_CUE = r"[半多斤克磅盎升米尺寸度℃℉°]|公分|[小每]小?[时時][零\d一二三四五十]|/小|每小|[kcm][gmlp]"
_OTHER_WORDS = (
    "克[拉服制隆]|升[级級职職高起到值学學]|米[饭飯粉线線其]"
    "|度[假过過电電]|斤[斤八]|磅礴|[周週][年岁歲末]"
)


def rules() -> Iterator[Rule]:
    whole = rf"(?:\d{{1,9}}|{GROUP})"
    yield Rule(
        _parse_fraction,
        "分之",
        rf"{FIRST}(?P<parts>{whole}[万萬]?|[千万萬])分之(?P<count>{whole}){END}(?!{NUMERAL}|[点點])",
    )
    yield Rule(
        lambda found: Measure(Number(15 * parse_cardinal(found["count"])), "minute"),
        "刻[钟鐘]",
        rf"{FIRST}(?P<count>[一三13])刻[钟鐘]",
    )
    unit = rf"(?!{_OTHER_WORDS})(?P<unit>{any_of(_UNIT_OF)})(?![A-Za-z/²³])"
    rest = (
        rf"(?<=[时時头頭])[零又]?(?P<rest>{BELOW_100})分[钟鐘]?|(?<=英尺)(?P<rest>{BELOW_100})英寸"
        rf"|(?<=斤)(?P<decimals>\d|{DIGIT})[两兩]"
        rf"|(?<=(?<![厘毫平方千])米|度)(?P<decimals>\d\d?|[零一二三四五六七八九]{{1,2}}){END}"
        + STANDS_ALONE
    )
    yield Rule(
        _parse_measure,
        _CUE,
        r"(?P<minus>零下)?(?:(?P<scale>[摄攝华華]氏)\p{Zs}?)?"
        rf"(?:{AMOUNT}{GAP}(?:(?P<counted>[个個])(?:(?P<half>半)|(?P<more>多))?)?"
        rf"|(?<![前后後上下大多一点點夜另这這那])(?P<only_half>半)(?P<counted>[个個])?){unit}"
        rf"(?:(?P<half>半)(?![夜导導岛島价價天个個小路途决決])|(?P<more>多)(?![少久么麼长長大远遠了次亏虧喝吃])|{rest})?",
    )
    yield Rule(
        _parse_guess,
        rf"{DIGIT}{{2}}|[十百千万萬0]\s?[多余餘来來几幾]",
        rf"(?<![周週期拜初]){AMOUNT}(?={MEASURE_WORD}|[点點]|(?<=[十百千万萬亿億多几幾])(?!{NUMERAL}|[少么麼]))",
    )


def _parse_measure(found: Groups) -> Measure | None:
    unit = _UNIT_OF[found["unit"]]
    amount = Number(HALF) if "only_half" in found else parse_amount(found)
    if not _is_measure(found, unit, amount):
        return None
    if unit == "degree" and "scale" in found:
        unit = "celsius" if found["scale"][0] in "摄攝" else "fahrenheit"
    if isinstance(amount, Number):
        amount = _with_extras(amount, found)
    elif found.keys() & {"half", "more", "decimals"}:
        return None
    if "minus" in found:
        amount = below_zero(amount)
    rest = Measure(parse_number(found["rest"]), SUBUNITS[unit]) if "rest" in found else None
    is_partitive = unit in SUBSTANCE_UNITS and starts_with_noun(found["after"])
    return Measure(amount, unit, rest, is_partitive)


def _is_measure(found: Groups, unit: str, amount: Amount) -> bool:
    if "counted" in found and unit not in ("hour", "week", "month"):
        return False
    if unit == "month" and "counted" not in found:
        return False  # the name of a month
    if "only_half" in found:
        return unit not in ("day", "degree") and found["unit"] not in "周週"  # 半天 is "for ages"
    last = upper_end(amount)
    if unit == "year" and last.amount > 1000:
        return False
    if "more" in found and "counted" not in found and found["before"].endswith(("每", "比", "这")):
        return False
    if found.keys() & {"half", "more", "rest", "decimals", "minus", "scale"}:
        return True
    if unit == "degree":
        return last.amount >= 4 or bool(last.digits)  # 一度 is "once"
    return unit not in COMMON_UNITS or found["unit"] in UNIT_SYMBOLS


def _with_extras(number: Number, found: Groups) -> Number:
    """Adds what stands apart from the number: the 半 of 两天半, or the 八五 of 一米八五."""
    if "half" in found:
        number = Number(number.amount + HALF)
    elif "more" in found:
        number = replace(number, suffix="+")
    elif "decimals" in found:
        number = in_digits(number.amount + Decimal(f"0.{spelled_digits(found['decimals'])}"))
    return number


def _parse_guess(found: Groups) -> Amount | None:
    if "low" in found or not found.keys() & {"guess", "vague"} or found["after"].startswith("年级"):
        return None
    amount = parse_amount(found)
    return amount if isinstance(amount, Range) or amount.amount >= 10 else None


def _parse_fraction(found: Groups) -> Fraction | Number | None:
    count, parts = (parse_cardinal(found[key]) for key in ("count", "parts"))
    if re.match("[前后後内內间間]|[决決][赛賽]", found["after"]):
        return None
    return Number(count, suffix="%") if parts == 100 else Fraction(int(count), int(parts))


def write_measure(measure: Measure) -> str:
    amount, unit = measure.amount, measure.unit
    name, last = _UNITS[unit].partition("|")[0], upper_end(amount)
    if last is amount and last.amount < 0 and unit in TEMPERATURES:
        return "零下" + write_measure(replace(measure, amount=in_digits(-last.amount)))
    if last is amount and last.has_half and (unit in DURATIONS or last.amount == HALF):
        whole = write_amount(Number(last.amount - HALF))
        if last.amount == HALF:
            return "半" + {"month": "个月", "week": "个星期"}.get(unit, name)
        return f"{whole}个半{name}" if unit in ("hour", "month") else f"{whole}{name}半"
    text = write_amount(amount) + "个" * (unit == "month") + name
    return text + write_measure(measure.rest) if measure.rest else text


def write_fraction(fraction: Fraction) -> str:
    return f"{spell_cardinal(fraction.denominator)}分之{spell_cardinal(fraction.numerator)}"
