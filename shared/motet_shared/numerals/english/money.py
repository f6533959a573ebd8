"""English prices and discounts."""

import re
from collections.abc import Iterator
from decimal import Decimal

from motet_shared.numerals.base import Groups, Rule, in_digits, upper_end
from motet_shared.numerals.digits import CURRENCY_SIGN, END, GAP, START
from motet_shared.numerals.english.amounts import (
    AMOUNT,
    NO_NOUN_FOLLOWS,
    parse_amount,
    value_of,
    write_amount,
)
from motet_shared.numerals.units import CURRENCY_SYMBOLS, any_of, by_word
from motet_shared.numerals.values import Discount, Money, Number

# The singular, the plural, then other wordings.
_CURRENCIES = {
    "yuan": "yuan|yuan|yuans|Chinese yuan|yuan RMB|RMB|CNY|renminbi|kuai",
    "dollar": "dollar|dollars|US dollar|US dollars|U.S. dollars|American dollars|USD|bucks",
    "sterling": "pound|pounds|pounds sterling|British pounds|GBP|quid",
    "euro": "euro|euros|EUR",
    "yen": "yen|yen|Japanese yen|JPY",
    "hong kong dollar": "Hong Kong dollar|Hong Kong dollars|HK dollars|HKD",
    "taiwan dollar": "Taiwan dollar|Taiwan dollars|NT dollars",
    "australian dollar": "Australian dollar|Australian dollars",
    "canadian dollar": "Canadian dollar|Canadian dollars",
    "singapore dollar": "Singapore dollar|Singapore dollars",
    "won": "Korean won|Korean won",
    "baht": "baht|baht|Thai baht",
    "rouble": "ruble|rubles|roubles",
    "cent": "cent|cents|US cents",
    "penny": "penny|pence",
}
_SIGNS = {"dollar": "$", "euro": "€"}
CURRENCY_WORDS = {word.lower(): name for word, name in by_word(_CURRENCIES).items()}
_CUE = "yuan|dollar|pound|eur|yen|cent|pen[cn]|buck|quid|kuai|renminbi|korean|baht|ro?uble"
_CUE += "|rmb|cny|usd|gbp|jpy|hkd|[$£€￡]"

_SENSE = re.compile(
    r"\b(?:(?P<weight>weigh|(?:over|under)weight|heav|lighter|gain|put on"
    r"|los(?:e|t|ing)\b|shed|diet|lift|birth|born|allowance|ounce|kilo|kg\b)"
    r"|cost|pric|pa(?:y|id)|charg|fees?\b|fare|owe|worth|spen[dt]|money|cash|wallet|bet\b|casino"
    r"|card|credit|withdraw|refund|deposit)"
)
_SUBSTANCE = re.compile(r" of (?!(?:my|your|his|her|our|their|credit|change|cash|debt)\b)")
_WEIGHED = re.compile(
    r"\b(?:baby|bag|suitcase|luggage|baggage|parcel|package|i'm|i am|he's|he is|she's|she is)"
    r"(?: is| was)?(?: about| over| under| only)? $"
)


def rules() -> Iterator[Rule]:
    yield Rule(
        _parse_discount,
        r"(?:%|cent|half)\soff|half[\s-]price",
        r"(?P<verb>\b(?i:is|are)\p{Zs}(?<=\w.\w+.))?"
        rf"(?:{AMOUNT}(?:%|\p{{Zs}}(?i:per ?cent))\p{{Zs}}(?i:off)"
        r"|\b(?i:half(?:[\-\p{Zs}]price|\p{Zs}off)))\b",
    )
    sign = rf"{START}(?P<sign>{CURRENCY_SIGN}|(?:RMB|CNY|USD|GBP|EUR|JPY|HKD)\p{{Zs}})(?=\d)"
    name = rf"[\-\p{{Zs}}]?(?P<name>(?i:{any_of(CURRENCY_WORDS)}))\b"
    cents = (
        r"(?:(?:,?\p{Zs}and)?\p{Zs}(?P<cents>\d\d?|(?&below_100))\p{Zs}(?i:cents?|pence)\b"
        rf"|\p{{Zs}}(?P<bare_cents>\d\d|(?=\w+(?:ty|teen)|ten)(?&below_100)){END}{NO_NOUN_FOLLOWS})"
    )
    yield Rule(
        _parse_money,
        _CUE,
        rf"(?:{sign})?{AMOUNT}(?:{name}{cents}?|(?(sign){END}(?![%％]|{GAP}\p{{Sc}})|(?!)))",
    )


def is_weight(before: str, after: str) -> bool:
    """Whether pounds are a weight. They are money unless the words around say otherwise."""
    if _SUBSTANCE.match(after) or re.match(r" (?:heav|light|overweight|\w+ ounce)", after):
        return True
    if re.match(" (?:at|on|in) the ", after) and "lost" in before:
        return False
    cues = [*_SENSE.finditer(before)][-1:] or [*_SENSE.finditer(after)][:1]
    return cues[0].lastgroup == "weight" if cues else bool(_WEIGHED.search(before))


def _parse_money(found: Groups) -> Money | None:
    amount, name, sign = parse_amount(found), found.get("name", "").lower(), found.get("sign", "")
    is_article = found.get("words", "").lower() in ("a", "an") and "scale" not in found
    if is_article and not (name in ("dollar", "euro") and found["after"][:3] not in (" st", " ac")):
        return None  # not a penny; two dollars a pound
    if name in ("pound", "pounds") and not sign and is_weight(found["before"], found["after"]):
        return None
    if name == "cents" and found["before"].endswith(("my ", "your ")):
        return None
    if (
        sign == "$"
        and not name
        and len(found["digits"]) == 1
        and not found.keys() & {"low", "scale"}
    ):
        return Money(amount, sign)  # $1 is also a field of a template
    cents = found.get("cents") or found.get("bare_cents")
    if cents and isinstance(amount, Number):
        amount = in_digits((amount.amount + value_of(cents) / 100).quantize(Decimal("0.01")))
    signed = CURRENCY_SYMBOLS.get(sign.strip(), sign)
    return Money(amount, CURRENCY_WORDS[name] if name and sign in ("", "$", "¥", "￥") else signed)


def _parse_discount(found: Groups) -> Discount | None:
    amount = parse_amount(found) if found.keys() & {"digits", "words"} else Number(Decimal(50))
    if isinstance(amount, Number) and 0 < amount.amount < 100:
        return Discount(amount.amount, is_predicate="verb" in found)
    return None


def write_money(money: Money) -> str:
    amount = write_amount(money.amount)
    if money.currency not in _CURRENCIES:
        return re.sub(r"(?=\d)|^(?=\D*$)", lambda _: money.currency, amount, count=1)
    last = upper_end(money.amount)
    if money.currency in _SIGNS and last is money.amount and last.digits and not last.suffix:
        return _SIGNS[money.currency] + amount
    singular, plural, *_ = _CURRENCIES[money.currency].split("|")
    return f"{amount} {singular if last.amount == 1 else plural}"


def write_discount(discount: Discount) -> str:
    off = discount.percent_off
    return "half price" if off == 50 else f"{off.normalize():f}% off"
