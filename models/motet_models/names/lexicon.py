"""The kinds of name, the heads that give them away, and the proper nouns that have a spelling."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from motet_models.dictionary.cedict import read_proper_nouns
from motet_shared.languages.replacements import parse_table
from motet_shared.languages.surnames import CHINESE_SURNAMES, IN_LATIN

PERSON, PLACE, ORGANISATION = KINDS = ("person", "place", "organisation")

PLACE_HEADS = parse_table(
    """
    省=province 市=city 县=county 区=district 镇=town 村=village 路=road 街=street 山=mountain
    河=river 湖=lake 岛=island 寺=temple 站=station 机场=airport 公园=park 广场=square
    大街=street 大道=avenue 胡同=hutong 桥=bridge 大桥=bridge 大厦=building 火车站=railway_station
    地铁站=subway_station 古镇=ancient_town 景区=scenic_area 小区=community
    """
)
PLACE_HEADS |= {
    side + road: f"{english} {PLACE_HEADS[road]}"
    for side, english in parse_table("东=east 西=west 南=south 北=north 内=inner 外=outer").items()
    for road in ("路", "街", "大街")
}
ORGANISATION_HEADS = parse_table(
    """
    大学=university 学院=college 医院=hospital 银行=bank 公司=company 集团=group 酒店=hotel
    大酒店=hotel 宾馆=hotel 旅馆=guesthouse 客栈=inn 餐厅=restaurant 餐馆=restaurant 酒家=restaurant
    中学=middle_school 小学=primary_school 学校=school 医学院=medical_school 研究所=institute
    博物馆=museum 图书馆=library 剧院=theatre 书店=bookstore 超市=supermarket 商场=mall
    有限公司=company_limited 分公司=branch 分行=branch 旅行社=travel_agency 出版社=press
    饭店=hotel 协会=association 俱乐部=club 中心=center 工厂=factory 药店=pharmacy
    """
)
MODIFIERS = parse_table(
    """
    国际=international 科技=technology 贸易=trading 电子=electronics 航空=airlines 商务=business
    快捷=express 商业=commercial 师范=normal 理工=polytechnic 医科=medical 人民=people's
    儿童=children's 保险=insurance 物流=logistics 食品=foods 软件=software 建筑=construction
    """
)
"""The words that say what an organisation does, between its own name and its head."""
HEAD_KINDS = dict.fromkeys(PLACE_HEADS, PLACE) | dict.fromkeys(ORGANISATION_HEADS, ORGANISATION)
TRANSLITERATING = frozenset(
    "阿埃艾爱安奥澳巴保贝本比彼宾波伯博布茨达戴丹道德登迪蒂丁杜顿多厄恩尔法菲费芬夫弗福伏盖冈戈哥格根"
    "古圭哈海汉豪赫亨华霍基吉加贾杰卡凯坎康考柯科克肯库奎拉莱赖兰朗劳勒雷蕾黎里利莉丽林琳隆卢鲁伦罗洛"
    "马玛迈麦曼梅蒙米摩莫默姆穆娜纳奈内尼妮涅纽努诺欧帕派佩皮珀普齐奇乔切琼瑞萨塞赛桑瑟森沙莎舍施什史"
    "舒斯丝苏索塔泰坦汤特提图托脱瓦娃万威韦维温沃乌伍西希锡夏谢辛休逊雅亚耶伊因尤约泽扎詹兹佐"
)
"""The usual characters of foreign names."""

_SPELLING = re.compile(r"(?:the )?((?:[A-Z][\w'\-]*)(?: (?:[A-Z][\w'\-]*|of(?= [A-Z])))*)")
_PERSON_CUE = re.compile(r"\((?:\w+ )?(?:sur|given )?name\)|^[^/(]*\((?:c\. )?\d+ ?(?:BC)?-")
_ORGANISATION_CUE = re.compile(
    r"\b(?:compan|corporation|universit|bank\b|airlines?\b|organi[sz]ation|institute|association"
    r"|party\b|agency|manufacturer|college|museum|hospital|brand\b)",
    re.IGNORECASE,
)
_PLACE_CUE = re.compile(
    r"\b(?:county|district|city|capital|town|township|province|prefecture|island|river|mountain"
    r"|mt\b|lake|region|state\b|country|republic|village|peninsula|desert|airport|park\b)",
    re.IGNORECASE,
)
_NO_NAME_CUE = re.compile(
    r"dynast|language|ethnic|people\b|species|festival|\bwar\b", re.IGNORECASE
)
_SEGMENTER_KINDS = {"nr": PERSON, "ns": PLACE, "nt": ORGANISATION}


class ProperNoun(NamedTuple):
    spelling: str
    kind: str
    """Empty for a word that only has a capital, such as a language or a festival."""


Lexicon = Mapping[str, ProperNoun]


def build_lexicon(renderings: Mapping[str, Sequence[Sequence[str]]], use_cedict: bool) -> Lexicon:
    """`renderings` are a corpus's own Chinese wordings of each word that always has a capital."""
    lexicon = dict(_cedict_nouns()) if use_cedict else {}
    for surname in IN_LATIN.keys() - CHINESE_SURNAMES.keys():
        lexicon.setdefault(surname, ProperNoun(IN_LATIN[surname], PERSON))
    for spelling, wordings in renderings.items():
        words = [*map("".join, wordings)]
        # The segmenter can join a name to its neighbour, as in 和玛丽.
        for word in (one for one in words if not any(o in one and o != one for o in words)):
            kind = lexicon[word].kind if word in lexicon else _segmenter_kind(word)
            lexicon[word] = ProperNoun(spelling.title(), kind)
    return lexicon


def part_of_speech(word: str) -> str:
    """The segmenter's tag: nr is a person and ns a place. Nothing if it sees several words."""
    import rjieba

    tagged: list[tuple[str, str]] = rjieba.tag(word)
    return tagged[0][1] if len(tagged) == 1 else ""


def _cedict_nouns() -> Iterator[tuple[str, ProperNoun]]:
    for word, senses in read_proper_nouns():
        first = senses.partition("/")[0]
        if len(word) > 1 and (spelling := _SPELLING.match(first)):
            head = PLACE_HEADS.get(word[-1], "")
            has_head = head and first.startswith(f"{spelling[1]} {head}")  # "Anji county"
            written = f"{spelling[1]} {head.title()}" if has_head else spelling[1]
            yield word, ProperNoun(written, _defined_kind(word, first, spelling[1]))


def _defined_kind(word: str, sense: str, spelling: str) -> str:
    if _PERSON_CUE.search(sense) and not _NO_NAME_CUE.search(spelling):
        return PERSON
    if _NO_NAME_CUE.search(sense.partition(",")[0]):
        return ""
    if _ORGANISATION_CUE.search(sense):
        return ORGANISATION
    if _PLACE_CUE.search(sense):
        return PLACE
    is_bare = sense.removeprefix("the ").startswith((f"{spelling},", f"{spelling} (")) or (
        sense == spelling
    )
    return _segmenter_kind(word) if is_bare else ""


def _segmenter_kind(word: str) -> str:
    return "" if word[-1] in "人语文" else _SEGMENTER_KINDS.get(part_of_speech(word)[:2], "")
