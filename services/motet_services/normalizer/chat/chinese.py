"""Chinese chat: dialect and slang spellings, spaces for commas, and unmarked questions."""

import re
from collections.abc import Sequence
from itertools import pairwise

from motet_services.normalizer.chat.rules import ChatRules, respelling
from motet_shared.languages.base import Token
from motet_shared.languages.replacements import Replacements
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spans import MASK, TextSpan

_SPELLINGS = Replacements(
    """
    咋=怎么 咋地=怎么样 咋整=怎么办 咋回事=怎么回事 啥=什么 肿么=怎么 神马=什么 酱紫=这样 辣么=那么
    灰常=非常 阔以=可以 蟹蟹=谢谢 好滴=好的 好哒=好的 好嘞=好的 好咧=好的 是滴=是的 对滴=对的
    好叭=好吧 行叭=行吧 有木有=有没有 甭=不用 甭管=不管 俺=我 晓得=知道 不造啊=不知道啊 欧了=好了
    """,
    kept="咋舌 咋呼 咋咋呼呼 这么辣么 很辣么 不辣么 太辣么 会辣么 好滴水 是滴水 是滴眼 宽阔以",
)
_END = r"(?=[\s，。？！,.?!~～]|$)"
_START = r"(?<!\w)"
_ASKED = r"(?<![现現])(?=\w{3,16}(?:[？? ]|$))(?!...[就也都的])"
_IN_CONTEXT = [
    (standard, LazyPattern(pattern, cue))
    for standard, cue, pattern in (
        ("没有", "木有", rf"(?<={_START}|[我你他她们还都也就里间了上]|\p{{Latin}})木有"),
        ("多少钱", "多钱", rf"(?<={_START}|[个这那共要晚天票])多钱(?=[啊呀]?{_END})"),
        ("好的", "[kK]的", rf"{_START}(?i:ok)的{_END}"),
        ("好的", "嗯嗯", rf"{_START}嗯{{2,9}}{_END}"),
        ("您好", "亲", rf"{_START}亲亲?(?=[ ，,]\w)"),
        ("我", "免[贵貴]", "免[贵貴][，, ]?我?(?=姓)"),
        ("哈哈", "哈哈哈", "哈{3,}+"),
        ("哪", "[请請][问問]", rf"(?<=[请請][问問][^\W是]{{1,12}}在)那(?=[里裡儿]?啊?{_END})"),
        # A final 不, 没, 么 or 嘛 asks a question.
        ("吗", "不", rf"(?<=可以|{_START}(?:行|好|在|对)|[能有要]\w{{1,8}}|方便|知道)"
         rf"(?<![要不绝决从并也都还就说說是么何我你他她们可])不{_END}|(?<=可以)不{_END}"),
        ("吗", "了[没沒]", rf"(?<=\w了)[没沒]{_END}"),
        ("吗", "么", rf"(?<=\w)(?<![什怎这那多要甚肿么])么{_END}"),
        ("吗", "嘛", rf"(?<=可以|{_START}[行在]|(?<![不就])(?:能|可以"
        rf"|有)\w{{1,8}})(?<![干幹])嘛(?=[ ？?]|$)"),
        # A corpus teaches few verbs in this form of question, and the others would read as negated.
        ("是不是", "(.)不\\1", rf"(?<!不){_ASKED}"
         r"(?P<verb>[^\W是能会會要可想好对對行在动動不])不(?=(?P=verb))"),
        ("有没有", "(.)[没沒]\\1", rf"{_ASKED}(?P<verb>[^\W有没沒])[没沒](?=(?P=verb))"),
        # These only soften the tone.
        ("", "[哈哟呦喔噢]", rf"(?<=谢谢|[了的下等你您])[哈哟呦喔噢]{_END}"),
    )
]  # fmt: skip

_HAN = re.compile("[㐀-鿿]")
_INTERJECTION = re.compile(
    "[你您]好|谢谢[你您]?|多谢|好的?|是的|对|行|嗯|哦|喂|哈哈|再见|抱歉|对不起|不好意思|没事|没关系"
    "|救命啊?|急|麻烦了|不用了?|不要了?|不行|不是|没有|可以|早上好|晚上好|服务员|师傅|老板"
)
_UNFINISHED = re.compile(
    r"(?:(?<![没不都也])[有是]|(?<![现不])在|(?<![暖温])和|[叫与及或把被给为姓从至很]|非常|请问)$"
)
_CANNOT_START = re.compile(
    "(?:[的地得了着过吗呢吧啊呀们]|先生|女士|小姐|以[上下内]|左右)$|[的吗呢吧们]"
)
_COUNTED = re.compile("[个位间号楼层张件次天晚点分秒年月日元块毛角岁人份瓶杯公米斤度路房小美英欧]")
_NUMERALS = frozenset("零〇一幺二两三四五六七八九十百千万")
_SEGMENTED_SHARE = 0.7
"""Text in which so many of the pieces between spaces are single words is only segmented."""

_ASKS = (
    "什么|怎么|怎样|为何|何时|如何|哪(?!怕)|谁|多少|多[久远]|多长时间|干[嘛吗]|是否"
    "|(?<![好十这那前没])几[点号楼位岁路层]|(?:星期|周|礼拜|第)几|(?P<verb>[^不没])[不没](?P=verb)"
)
_QUESTION = re.compile(
    f"{_ASKS}|能否|可否|贵姓|难道|了没有$|多[大高重]了?$|[好对是]吧(?<=...)$|^[^还在正着]{{1,5}}呢$"
    "|[你您].{0,6}[要想是].{1,8}还是"
    "|^[^我他她]*(?:[你您]|一共|要|住).{0,4}(?<![好十这那前没了])几[^乎]"
)
_NOT_ASKING = re.compile(
    "(?<!为)(?:什么|怎么|哪[里儿个]?|谁|多少).{0,2}[都也](?!有)"
    "|(?:没有?|不会?有?|点)(?:什么|怎么|多少|多久)"
    "|(?<![你您么])(?:知道|清楚|明白|记得|确定|忘了|告诉[你您他她]|无论|不管|看看|问[我他她]"
    "|说明|决定).|什么的"
)
_CLAUSE_WORD = re.compile("[我你您他她请了不没别很太是要吧啊快帮]")
_LONGEST_LABEL = 6
"""In characters."""


class ChineseChat(ChatRules):
    def respellings(self, text: str) -> list[TextSpan]:
        found = [respelling(*each) for each in _SPELLINGS.find(text)]
        for standard, pattern in _IN_CONTEXT:
            found += (respelling(*match.span(), standard) for match in pattern.matches(text))
        return found

    def clause_starts(self, tokens: Sequence[Token]) -> list[int]:
        spaces = [at for at, (space, _) in enumerate(tokens) if space and at]
        words = [word for _, word in tokens]
        if not spaces or ("，" in words and words[-1] in "。？！"):  # its writer does use commas
            return []
        pieces = [words[start:end] for start, end in pairwise([0, *spaces, len(words)])]
        if _is_segmented(pieces):
            return []
        return [at for at, pair in zip(spaces, pairwise(pieces), strict=True) if _is_break(*pair)]

    def final_mark(self, words: Sequence[str]) -> str:
        text = "".join(words)
        clause = text.rpartition("，")[2]
        is_sure = clause.rstrip("啊呀").endswith("吗") or clause.startswith("请问")
        if len(text) > 1 and (
            is_sure or (_QUESTION.search(clause) and not _NOT_ASKING.search(clause))
        ):
            return "？"
        is_clause = len(text) > _LONGEST_LABEL or _CLAUSE_WORD.search(text)
        return "。" if is_clause and len(words) > 1 else ""


def _is_segmented(pieces: Sequence[Sequence[str]]) -> bool:
    texts = (("".join(filter(_HAN.match, piece)), piece) for piece in pieces)
    is_word = [
        len(text) <= 2 or text in piece
        for text, piece in texts
        if text and not _INTERJECTION.fullmatch(text)
    ]
    return len(is_word) > 1 and sum(is_word) >= _SEGMENTED_SHARE * len(is_word)


def _is_break(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the space between two pieces of text ends a clause."""
    left, right = "".join(before), "".join(after)
    if not _HAN.match(right):  # a space beside a number or Latin word is usually just spacing
        is_finished = _INTERJECTION.fullmatch(left) or left[-1] in "吗吧啊呀呢"
        return bool(is_finished) and (right[0] == MASK or right[0].isalnum())
    if not _HAN.match(left[-1]):
        is_attached = left[-1] == MASK and bool(_HAN.match(left[-2:]))
        is_clause = right[0] in "我你您请" or _INTERJECTION.fullmatch(right) or len(right) > 3
        return (
            is_attached
            and bool(is_clause)
            and not _COUNTED.match(right)
            and right[0] not in "的是和在"
        )
    is_one_number = left[-1] in _NUMERALS and right[0] in _NUMERALS
    return not (is_one_number or _UNFINISHED.search(left) or _CANNOT_START.match(right))
