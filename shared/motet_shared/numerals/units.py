"""The names of currencies and units, and the symbols that every language has for them."""

from collections.abc import Mapping

CURRENCY_SYMBOLS = {
    **{"$": "dollar", "US$": "dollar", "USD": "dollar", "£": "sterling", "￡": "sterling"},
    **{"GBP": "sterling", "€": "euro", "EUR": "euro", "RMB": "yuan", "CNY": "yuan", "JPY": "yen"},
    **{"HK$": "hong kong dollar", "HKD": "hong kong dollar", "NT$": "taiwan dollar"},
}
"""Any other symbol is kept, such as ¥, which is both the yuan and the yen."""
UNIT_SYMBOLS = {
    **{"kg": "kilogram", "mg": "milligram", "ml": "millilitre", "mL": "millilitre"},
    **{"km": "kilometre", "cm": "centimetre", "mm": "millimetre", "km/h": "km/h", "mph": "mph"},
    **{"°C": "celsius", "℃": "celsius", "°F": "fahrenheit", "℉": "fahrenheit"},
}
DURATIONS = frozenset(("minute", "hour", "day", "week", "month", "year", "age"))
COMMON_UNITS = DURATIONS | {"metre", "kilometre", "mile"}
"""After a plain number, a corpus translates these better than a rule: "a 30-minute walk"."""
SUBSTANCE_UNITS = frozenset(
    ("kilogram", "gram", "milligram", "jin", "pound", "ounce", "litre", "millilitre")
)
TEMPERATURES = frozenset(("degree", "celsius", "fahrenheit"))
SUBUNITS = {"hour": "minute", "foot": "inch"}


def by_word(names: Mapping[str, str]) -> dict[str, str]:
    """Inverts a table that lists each name's words, separated by `|`."""
    return {word: name for name, words in names.items() for word in words.split("|")}


def any_of(*tables: Mapping[str, str]) -> str:
    """A pattern for the longest key of any table."""
    words = sorted((word for table in tables for word in table), key=len, reverse=True)
    return "(?:" + "|".join(words).replace("$", r"\$").replace(".", r"\.") + ")"
