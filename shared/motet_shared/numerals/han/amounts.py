"""An amount in Han numerals or digits: its pattern, its value, and how it is written."""

import re
from decimal import Decimal

from motet_shared.numerals import digits
from motet_shared.numerals.base import Groups
from motet_shared.numerals.han.cardinals import NUMERALS, parse_cardinal, spell_cardinal
from motet_shared.numerals.values import Amount, Number, Range

DIGIT = "[一二两兩三四五六七八九]"
NUMERAL = f"[{NUMERALS}]"
SCALE = "[万萬亿億]"
FIRST = rf"(?<!{NUMERAL}|[几幾数數]){digits.START}"
BELOW_100 = rf"(?:\d\d?|[二三四五]?十{DIGIT}?|[零〇]?{DIGIT})"
GROUP = (
    rf"(?:(?:[零〇]?(?:{DIGIT}(?:千(?!克)|[百十])|十)){{1,3}}+(?:[零〇]?{DIGIT})?|[零〇]?{DIGIT})"
)
DIGITS_SCALE = rf"{digits.GAP}[多余餘]?(?:[十百千]?{SCALE}{{1,2}}|[百千](?![克米瓦卡帕赫焦伏升分]))"
MEASURE_WORDS = (
    "个個位人名口间間晚夜天周年岁歲次张張份杯瓶碗盘盤双雙件条條只隻本辆輛趟遍站米斤克元块塊倍片粒包盒袋箱套台把支根"
    "颗顆家场場页頁种種句步桌道串公小星分秒英美"
)
MEASURE_WORD = f"[{MEASURE_WORDS}]"
STANDS_ALONE = rf"(?!{NUMERAL}|{MEASURE_WORD}|[点點号號月日折花明文香仁起共样樣直定般下些])"
"""After a numeral that neither counts what follows nor begins a word such as 一起."""

_NEIGHBOURS = "(?:一[两兩]|一二(?=[十百])|[二两兩]三|三[四五]|四五|五六|六七|七八|八九)"
GUESS = rf"(?:{DIGIT}[千百]){{0,2}}(?:{DIGIT}?十)?{_NEIGHBOURS}[十百千]?{SCALE}?"
"""Two neighbouring digits, of which either may be right: 三四, 二十七八, 两三百."""
_NUMBER = (
    rf"(?:{digits.SIGNED_AMOUNT}(?:{DIGITS_SCALE}(?:\d{{1,4}}{DIGITS_SCALE}|\d{{1,4}})?)?"
    rf"|(?:{GROUP}|零)(?:[点點][零〇一二三四五六七八九]{{1,3}})?(?:[多余餘]?{SCALE}{{1,2}}{GROUP}?){{0,3}})"
)
AMOUNT = (
    rf"(?:{FIRST}|(?=[\-−]))(?<!第|分之|[\d一二三四五六七八九十][点點])(?:(?P<guess>{GUESS})"
    rf"|(?:(?P<low>{_NUMBER})(?P<joint>[\-–~～至到]))?(?P<amount>{_NUMBER})"
    r"(?P<vague>[多余餘]|(?<=[十百千万0])[来來]|(?<=[十0])[几幾])?)"
)

_SCALED = re.compile("(.+?)([十百千]?[万萬亿億]|[百千])")


def parse_amount(found: Groups) -> Amount:
    """Takes the groups of AMOUNT."""
    if guess := found.get("guess"):
        pair = re.findall(_NEIGHBOURS, guess)[-1]
        low, high = (Number(parse_cardinal(guess.replace(pair, each))) for each in pair)
        return Range(low, high, "or")
    high = parse_number(found["amount"], found.get("vague", ""))
    if "low" not in found:
        return high
    low, scaled = parse_number(found["low"]), _SCALED.fullmatch(found["amount"])
    if scaled and low.amount < parse_cardinal(scaled[1]):  # 3到5万
        low = parse_number(found["low"] + scaled[2])
    return Range(low, high, "to" if found["joint"] in "至到" else "-")


def parse_number(text: str, vague: str = "") -> Number:
    amount = parse_cardinal(text) * (-1 if text[0] == "-" else 1)
    is_more = vague or not set(text).isdisjoint("多余餘")
    suffix = "~" if vague in ("来", "來") else "+" * bool(is_more)
    is_decimal = amount % 1 != 0
    written = text if re.fullmatch(r"[-\d.,]+", text) else f"{amount.normalize():f}" * is_decimal
    return Number(amount, written, suffix)


def write_digits(amount: Decimal, hundred_million: str = "亿") -> str:
    for name, scale in ((hundred_million, 10**8), ("万", 10**4)):
        if amount >= scale and amount % (scale // 100) == 0:
            return write_digits(amount / scale) + name
    return f"{amount.normalize():f}"


def write_amount(amount: Amount) -> str:
    """An amount before a unit. A round number that came in words stays in words."""
    if isinstance(amount, Range):
        joint = {"to": "到", "or": "或"}.get(amount.joint, "-")
        return write_amount(amount.low) + joint + write_amount(amount.high)
    if amount.digits or amount.amount % 1 or not amount.is_round:
        return amount.digits.replace(",", "") or write_digits(amount.amount)
    return "两" if amount.amount == 2 else spell_cardinal(int(amount.amount))


def starts_with_noun(text: str) -> bool:
    """Whether a measure word before this text counts a thing."""
    import rjieba

    is_han = text[:1].isalpha() and not text[0].isascii()
    return is_han and rjieba.tag(text[:6])[0][1].startswith("n")
