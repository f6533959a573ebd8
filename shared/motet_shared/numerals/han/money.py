"""Chinese prices and discounts."""

import re
from collections.abc import Iterator
from decimal import Decimal

from motet_shared.numerals.base import Groups, Rule, in_digits, upper_end
from motet_shared.numerals.digits import CURRENCY_SIGN, END, GAP, START
from motet_shared.numerals.han.amounts import (
    AMOUNT,
    DIGIT,
    FIRST,
    MEASURE_WORD,
    STANDS_ALONE,
    parse_amount,
    starts_with_noun,
    write_amount,
)
from motet_shared.numerals.han.cardinals import DIGITS, FINANCIAL, parse_cardinal, spelled_digits
from motet_shared.numerals.units import CURRENCY_SYMBOLS, any_of, by_word
from motet_shared.numerals.values import Discount, Money, Number

# The first word is the one written.
_CURRENCIES = {
    "yuan": "元|人民币|人民幣|RMB|rmb",
    "dollar": "美元|美金|美圆|美圓|美刀|USD",
    "sterling": "英镑|英鎊|镑|鎊|GBP",
    "euro": "欧元|歐元",
    "yen": "日元|日圆|日圓|日币|日幣",
    "hong kong dollar": "港币|港幣|港元",
    "taiwan dollar": "新台币|新台幣|新臺幣|台币|台幣",
    "australian dollar": "澳元|澳币|澳幣",
    "canadian dollar": "加元|加币|加幣",
    "singapore dollar": "新加坡元|新币|新幣",
    "won": "韩元|韓元|韩币|韓幣",
    "baht": "泰铢|泰銖",
    "rouble": "卢布|盧布",
    "cent": "美分",
    "penny": "便士",
}
_CURRENCY_OF = by_word(_CURRENCIES)
_NAME = any_of({word: name for word, name in _CURRENCY_OF.items() if word != "元"})
_CUE = "[元块塊圆圓币幣镑鎊铢銖$£€￡]|美[金分刀]|便士|[卢盧]布|rmb|usd|gbp"

_ONE_DIGIT = rf"(?:\d(?![\d.:])|{DIGIT})"
# The 五 of 三块五 is five tenths, unless it counts something: 三块五个, 两块五花肉.
_LAST_DIGIT = rf"(?:(?=一{MEASURE_WORD})|{STANDS_ALONE})"
_FEN = rf"(?P<fen>{_ONE_DIGIT})(?:分(?![钟鐘])|{_LAST_DIGIT})"
_CHANGE = (
    rf"(?:(?P<jiao>{_ONE_DIGIT})[毛角](?:{_FEN})?|[零0]{_FEN}|(?P<half>半)(?![价價天个個小年])"
    rf"|(?P<jiao>\d)(?P<fen>\d){END}{_LAST_DIGIT}"
    rf"|(?P<jiao>{_ONE_DIGIT})(?:(?P<fen>[二三四五六七八九]))?{_LAST_DIGIT})"
)
_ABOUT_MONEY = re.compile(
    "[钱錢价價付花卖賣贵貴找收费費元毛欠借赚賺省涨漲值票每]|便宜|一共|总共|總共|只要|优惠|優惠"
)
_MONEY_NOUN = re.compile(
    f"一{MEASURE_WORD}|每|.?[钱錢费費]|[押现現定订訂奖獎租]金|硬[币幣]|[纸紙][币幣]|[钞鈔]票|[红紅]包|工[资資]"
)
_CUT_INTO = re.compile("[切分碎掰撕剁][成为為了]$|[这這那]$")
_YUAN_WORD = re.compile(
    "[旦宵素老首帅帥气氣音件化论論桥橋里裡]|[一二]次|方程|[东西東][桥橋]|[对對]立"
)


def rules() -> Iterator[Rule]:
    rate = rf"(?P<rate>\d(?:\.\d\d?|\d)?|[{DIGITS[1:]}两兩](?:[点點]?[{DIGITS[1:]}])?)"
    yield Rule(
        _parse_discount,
        "折|半[价價]",
        rf"(?P<verb>打[了个個]?)?(?:{FIRST}(?<!波){rate}{GAP}折(?![叠疊磨腾騰扇伞傘页頁返])|(?(verb)[对對]折|(?!))"
        r"|(?<![一大])半[价價](?![值钱錢格]))(?:的?(?:优惠|優惠|折扣)(?![券卡]))?",
    )
    yield Rule(
        _parse_financial,
        f"[{FINANCIAL}][万萬亿億]?[元圆圓美港欧歐英日]",
        rf"(?:(?P<name>{_NAME})[:：]?{GAP})?(?P<amount>[{FINANCIAL}][{FINANCIAL}零万萬亿億]{{0,24}})"
        rf"(?:[元圆圓]|(?P<name>{_NAME}))(?:零?(?P<jiao>[{FINANCIAL}])角)?(?:零?(?P<fen>[{FINANCIAL}])分)?[整正]?",
    )
    yield Rule(
        _parse_money,
        _CUE,
        rf"(?:(?P<prefix>{_NAME}){GAP}|{START}(?P<sign>{CURRENCY_SIGN})(?=\d))?{AMOUNT}{GAP}"
        rf"(?:(?P<unit>[元块塊]){_CHANGE}?(?P<sure>[钱錢]|整(?![个個天理]))?(?P<name>{_NAME})?"
        rf"|(?P<name>{_NAME})(?:(?P<cents>\d\d?|{DIGIT}?十{DIGIT}?|{DIGIT})(?:美分|便士))?"
        rf"|(?(sign)(?<!\p{{Zs}}){END}|(?!)))",
    )
    yield Rule(
        _parse_jiao,
        "[毛角]",
        rf"{FIRST}(?P<jiao>{_ONE_DIGIT})(?P<unit>[毛角])(?:{_FEN})?(?P<sure>[钱錢])?",
    )


def _parse_money(found: Groups) -> Money | None:
    amount, sign = parse_amount(found), found.get("sign", "")
    name = found.get("name") or found.get("prefix")
    if not (name or sign or "sure" in found or _is_price(found, upper_end(amount))):
        return None
    if isinstance(amount, Number) and (change := _change(found)):
        amount = in_digits(amount.amount + change)
    if name or (sign in ("", "¥", "￥") and "unit" in found):
        return Money(amount, _CURRENCY_OF[name or "元"])
    return Money(amount, CURRENCY_SYMBOLS.get(sign, sign))


def _is_price(found: Groups, number: Number) -> bool:
    """块 also counts pieces, and 元 is part of other words."""
    before, after = found["before"][-12:], found["after"][:12]
    if found["unit"] == "元":
        is_word = not number.digits and number.amount < 10 and _YUAN_WORD.match(after)
        return not (is_word or after.startswith("店"))
    if found.keys() & {"jiao", "fen"} or number.amount % 1:
        return True
    if found.get("amount") == "一" or _CUT_INTO.search(before) or after.startswith(("儿", "兒")):
        return False
    if _MONEY_NOUN.match(after):
        return True
    is_about_money = bool(_ABOUT_MONEY.search(before + after))
    if starts_with_noun(after):
        return is_about_money and number.amount >= 20
    return is_about_money or number.amount >= 10 or (number.amount == 5 and not before)


def _change(found: Groups) -> Decimal:
    jiao, fen, cents = (parse_cardinal(found.get(key, "")) for key in ("jiao", "fen", "cents"))
    change = (jiao + 5 * ("half" in found)) / 10 + fen / 100
    return change + cents * Decimal("0.01") if cents else change


def _parse_financial(found: Groups) -> Money:
    amount = parse_cardinal(found["amount"]) + _change(found)
    return Money(in_digits(amount), _CURRENCY_OF[found.get("name", "元")])


def _parse_jiao(found: Groups) -> Money | None:
    """五角 is also a pentagon, and 三毛 a name."""
    if "sure" in found:
        is_price = found["jiao"] != "一" or not re.match("[也都]|关系|關係", found["after"])
    elif found["after"].startswith(tuple("不衣巾病形星大洲钱")):
        is_price = False
    else:
        is_usual = found["unit"] == "毛" and found["jiao"] not in "一二三"
        is_about_money = found["jiao"] not in "一三八" and _ABOUT_MONEY.search(found["before"][-6:])
        is_price = is_usual or found["jiao"].isdecimal() or bool(is_about_money)
    return Money(in_digits(_change(found)), "yuan") if is_price else None


def _parse_discount(found: Groups) -> Discount | None:
    """八折 and 八五折 are what is left to pay: 80% and 85%."""
    rate = spelled_digits(found.get("rate", "5")).replace(".", "")
    paid = Decimal(f"{rate[0]}.{rate[1:]}0") * 10
    is_whole = rate == "10"
    return None if is_whole or not paid else Discount(100 - paid, is_predicate="verb" in found)


def write_money(money: Money) -> str:
    if money.currency not in _CURRENCIES:
        return money.currency + write_amount(money.amount)
    return write_amount(money.amount) + _CURRENCIES[money.currency].partition("|")[0]


def write_discount(discount: Discount) -> str:
    if discount.percent_off == 50:
        return "半价"
    rate = f"{((100 - discount.percent_off) / 10).normalize():f}"
    if len(rate) <= 3 and rate[0] != "0":
        rate = "".join(DIGITS[int(digit)] for digit in rate.replace(".", ""))
    return f"打{rate}折" if discount.is_predicate else f"{rate}折优惠"
