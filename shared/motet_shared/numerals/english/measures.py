"""English weights, lengths, speeds, temperatures, durations and fractions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from motet_shared.numerals.base import Groups, Rule, below_zero, in_digits, upper_end
from motet_shared.numerals.digits import END, START
from motet_shared.numerals.english.amounts import (
    AMOUNT,
    NO_NOUN_FOLLOWS,
    UNIT,
    WORD_START,
    parse_amount,
    value_of,
    write_amount,
)
from motet_shared.numerals.english.cardinals import ORDINALS, spell_cardinal
from motet_shared.numerals.english.money import is_weight
from motet_shared.numerals.units import (
    COMMON_UNITS,
    SUBSTANCE_UNITS,
    SUBUNITS,
    TEMPERATURES,
    UNIT_SYMBOLS,
    any_of,
    by_word,
)
from motet_shared.numerals.values import HALF, Amount, Fraction, Measure, Number

# The singular, the plural, then other wordings.
_UNITS = {
    "kilogram": "kilo|kilos|kilogram|kilograms|kgs",
    "gram": "gram|grams",
    "milligram": "milligram|milligrams",
    "jin": "jin|jin",
    "pound": "pound|pounds|lb|lbs",
    "ounce": "ounce|ounces|oz",
    "litre": "liter|liters|litre|litres",
    "millilitre": "milliliter|milliliters|millilitre|millilitres",
    "kilometre": "kilometer|kilometers|kilometre|kilometres",
    "metre": "meter|meters|metre|metres",
    "centimetre": "centimeter|centimeters|centimetre|centimetres",
    "millimetre": "millimeter|millimeters|millimetre|millimetres",
    "mile": "mile|miles",
    "foot": "foot|feet|ft",
    "inch": "inch|inches",
    "square metre": "square meter|square meters|square metre|square metres",
    "km/h": "km/h|km/h|kph|km per hour|km an hour|kilometers per hour|kilometres per hour"
    "|kilometers an hour|kilometres an hour",
    "mph": "mph|mph|miles per hour|miles an hour",
    "degree": "degree|degrees",
    "celsius": "degree Celsius|degrees Celsius|degrees centigrade|degrees C",
    "fahrenheit": "degree Fahrenheit|degrees Fahrenheit|degrees F",
    "minute": "minute|minutes",
    "hour": "hour|hours",
    "day": "day|days",
    "week": "week|weeks",
    "month": "month|months",
    "year": "year|years",
    "age": "year old|years old",
    "age in months": "month old|months old",
}
_SHORT_FORMS = {name: symbol for symbol, name in UNIT_SYMBOLS.items() if symbol in "kg mg ml cm mm"}
UNIT_WORDS = {word.lower(): name for word, name in (by_word(_UNITS) | UNIT_SYMBOLS).items()}
_CUE = (
    r"half|months? old|kilo|gram|jin\b|pound|ounce|lit[er]{2}|met[er]{2}|f[eo]{2}t|inch"
    r"|degree|[°℃℉]|hours?,? (?:and )?[\w-]+ minute|miles (?:per|an)"
    r"|k[gmp]|m[glmp]h?\b|cm|lb|oz|ft\b"
)
_DENOMINATORS = {word: rank for rank, word in enumerate(ORDINALS[2:], 3)} | {"quarter": 4}
_BODY = re.compile(r"\b(?:own|my|your|his|her|their|has|have|on|with) $")


def rules() -> Iterator[Rule]:
    yield Rule(
        _parse_quarter_hours,
        "quarters? of an hour",
        rf"(?i){WORD_START}(?P<count>a|one|three)[\-\p{{Zs}}]quarters? of an hour\b",
    )
    yield Rule(
        lambda _: Measure(Number(Decimal(2)), "week"),
        "fortnight",
        r"(?i)\b(?:a|one) fortnight\b",
    )
    yield Rule(
        _parse_height,
        "['′’]\\s?\\d",
        rf"{START}(?P<digits>[3-7])['′’]\p{{Zs}}?(?P<rest>1[01]|\d){END}(?:[\"″”]|'')?",
    )
    rest = (
        r"(?<=(?i:hours?|feet|foot|ft|met[er]{2}s?))(?:,?\p{Zs}and)?"
        r"[\-\p{Zs}](?P<rest>\d\d?|(?&below_100))"
        rf"(?:\p{{Zs}}(?P<subunit>(?i:minutes?|inch(?:es)?))\b|(?<!(?i:hours?|and).[\w\- ]+){END}"
        rf"(?:(?=\p{{Zs}}tall)|{NO_NOUN_FOLLOWS}))"
    )
    yield Rule(
        _parse_measure,
        _CUE,
        rf"(?P<minus>\b(?i:minus)\p{{Zs}})?{AMOUNT}[\-\p{{Zs}}]?"
        rf"(?P<unit>(?i:{any_of(UNIT_WORDS)}))(?![\p{{Latin}}\d/²³])"
        rf"(?:(?P<half>\p{{Zs}}(?i:and a half))\b|{rest}"
        r"|(?P<minus>\p{Zs}below(?: zero\b|(?! \w))))?"
        r"(?P<of>(?<=(?i:kilos?|grams?|pounds?|ounces?|lit[er]{2}s?|jin|[km]g|ml))\p{Zs}of\b)?",
    )
    yield Rule(_parse_half, "a.half|half a|point", rf"{AMOUNT}{END}")
    yield Rule(
        _parse_fraction,
        "third|quarter|(?:ur|f|x|n|gh)th",
        rf"(?i){WORD_START}(?P<count>a|{UNIT})(?P<gap>[\-\p{{Zs}}])"
        rf"(?P<part>{'|'.join(_DENOMINATORS)})(?P<plural>s)?\b(?!-| of a (?:million|century))",
    )


def _parse_measure(found: Groups) -> Measure | None:
    amount, word = parse_amount(found), found["unit"].lower()
    unit, last = UNIT_WORDS[word], upper_end(amount)
    is_plain = not (last.has_half or "rest" in found)
    is_article = found.get("words", "").lower() in ("a", "an") and "scale" not in found
    if is_plain and (is_article or (unit in COMMON_UNITS and word not in UNIT_SYMBOLS)):
        return None
    if word.startswith("pound") and not is_weight(
        found["before"], found.get("of", "") + found["after"]
    ):
        return None
    is_few = is_plain and last.amount < 4 and not last.digits and "minus" not in found
    if is_few and (unit == "degree" or (unit == "foot" and not _is_length(found))):
        return None  # two degrees in law; one foot in the grave
    if "minus" in found:
        amount = below_zero(amount)
    if "rest" not in found:
        return Measure(amount, unit, is_partitive="of" in found)
    rest = value_of(found["rest"])
    if unit in SUBUNITS:
        small = in_digits(rest) if found["rest"].isdigit() else Number(rest)
        return Measure(amount, unit, Measure(small, SUBUNITS[unit]))
    is_height = unit == "metre" and rest >= 10 and last.amount < 3 and "subunit" not in found
    return Measure(in_digits(last.amount + rest / 100), unit) if is_height else None


def _is_length(found: Groups) -> bool:
    return not (_BODY.search(found["before"]) or found["after"].startswith((" in ", " on ")))


def _parse_height(found: Groups) -> Measure:
    feet, inches = (in_digits(Decimal(found[key])) for key in ("digits", "rest"))
    return Measure(feet, "foot", Measure(inches, "inch"))


def _parse_quarter_hours(found: Groups) -> Measure:
    return Measure(Number(15 * value_of(found["count"])), "minute")


def _parse_half(found: Groups) -> Amount | None:
    """Two and a half, half a million, or two point five, before any other word."""
    is_wanted = found.keys() & {"half", "decimals"} or found.keys() >= {"only_half", "scale"}
    return parse_amount(found) if is_wanted else None


def _parse_fraction(found: Groups) -> Fraction | None:
    count, part = int(value_of(found["count"])), found["part"].lower()
    is_share = found["after"].startswith((" of ", " full", " empty")) or found["gap"] == "-"
    is_clear = is_share or ("plural" in found and part != "quarter")
    if is_clear and count < _DENOMINATORS[part] and ("plural" in found) == (count > 1):
        return Fraction(count, _DENOMINATORS[part])
    return None


def write_measure(measure: Measure) -> str:
    amount, unit = measure.amount, measure.unit
    singular, plural, *_ = _UNITS[unit].split("|")
    article, last = "an" if unit in ("hour", "inch", "ounce") else "a", upper_end(amount)
    if amount == Number(HALF) and last.has_half:
        text = f"half {article} {singular}"
    elif amount == Number(1 + HALF) and last.has_half and unit in COMMON_UNITS - {"age"}:
        text = f"{article} {singular} and a half"
    elif last is amount and last.amount < 0 and unit in TEMPERATURES:
        text = "minus " + write_measure(replace(measure, amount=in_digits(-last.amount)))
    else:
        name = singular if last.amount == 1 else plural
        name = _SHORT_FORMS.get(unit, name) if last.digits else name
        text = f"{write_amount(amount, article)} {name}"
    if measure.rest:
        text += f" {'and ' * (unit == 'hour')}{write_measure(measure.rest)}"
    return text + " of" * (measure.is_partitive and unit in SUBSTANCE_UNITS)


def write_fraction(fraction: Fraction) -> str:
    count, parts = fraction.numerator, fraction.denominator
    if not 0 < count < parts <= len(ORDINALS):
        return f"{count}/{parts}"
    part = {2: "half", 4: "quarter"}.get(parts, ORDINALS[parts - 1])
    return f"{spell_cardinal(count)[0]}-{part}{'s' * (count > 1)}"
