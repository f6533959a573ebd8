"""English number words: their grammar, their values, and how to spell a value out."""

from collections.abc import Iterable

UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
TEENS = (
    *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 10**3}
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", *(f"{teen}th" for teen in TEENS[3:]), "twentieth"),
)

_BELOW_20 = ("zero", *UNITS, *TEENS)
NUMBER_WORDS = frozenset([*_BELOW_20, *TENS, "hundred", *SCALES])
_VALUES = (
    {word: value for value, word in enumerate(_BELOW_20)}
    | {word: 10 * tens for tens, word in enumerate(TENS, 2)}
    | {word: rank for rank, word in enumerate(ORDINALS, 1)}
    | {"thirtieth": 30, "a": 1, "an": 1}
)


def cardinal_pattern(
    below_100: str, a: str, hundred: str, scale: str, and_: str, gap: str, stop: str = "(?!)"
) -> str:
    """The grammar of a whole number, built from a pattern for each class of word.

    `gap` joins two groups that have scales. The last group may not be followed by `stop`.
    """
    hundreds = f"(?:{a}|{below_100}){hundred}(?:{and_}{below_100}(?!{hundred}|{stop}))?"
    below_1000 = f"(?:{hundreds}|{below_100})"
    return (
        f"(?:(?:{a}|{below_1000}){scale}(?:{gap}{below_1000}{scale}){{0,3}}"
        f"(?:{and_}{below_1000}(?!{scale}|{stop}))?|{below_1000})"
    )


def parse_cardinal(words: Iterable[str]) -> int:
    """The value of lower-case number words. Others, such as "and", are ignored."""
    total = group = 0
    for word in words:
        if word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _VALUES.get(word, 0)
    return total + group


def spell_cardinal(value: int) -> list[str]:
    for name, scale in (*SCALES.items(), ("hundred", 100)):
        if value >= scale:
            rest = value % scale
            tail = ["and"] * (rest < 100) + spell_cardinal(rest) if rest else []
            return [*spell_cardinal(value // scale), name, *tail]
    if value < 20:
        return [_BELOW_20[value]]
    return [TENS[value // 10 - 2], *(spell_cardinal(value % 10) if value % 10 else [])]
