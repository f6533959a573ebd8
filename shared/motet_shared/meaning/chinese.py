"""How Chinese expresses negations, numbers and key terms."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from motet_shared.meaning.facts import (
    CONCEPT_KINDS,
    NEGATION,
    NUMBER,
    WEEKDAYS,
    Concept,
    Fact,
    MeaningRules,
    concept_fact,
)
from motet_shared.numerals.han.cardinals import NUMERALS, parse_cardinal
from motet_shared.numerals.values import HALF
from motet_shared.text.spans import MASK

_NEGATORS = "不没别未无勿非禁甭"
_NEGATION_CUE = re.compile(f"[{_NEGATORS}]")
_SPACE_BESIDE_HAN = re.compile(r" (?=[^ -~])|(?<=[^ -~]) ")

# Words that hold a negating character and negate nothing.
_POSITIVE_WORDS = """
大不了 想不到 感激不尽 不经意 独一无二 对不起 不好意思 不客气 别客气 不用客气 不用谢 差不多 不但
不仅 不光 不只 不止 不论 无论 不少 不然 不得了 了不起 不得不 不能不 不得已 忍不住 禁不住 不断
说不定 怪不得 巴不得 恨不得 迫不及待 等不及 动不动 不锈钢 不动产 不列颠 不小心 不可思议 不知不觉
不愧 不妨 不已 不懈 不二 不朽 不惜 不料 不巧 不瞒 好不容易 前不久 不见不散 不怎么样 舍不得
不一会 没错 没问题 没关系 沉没 淹没 埋没 特别 别人 别的 区别 分别 告别 性别 级别 类别 差别
识别 辨别 别墅 别致 别针 离别 送别 别名 别扭 别具 鉴别 别国 永别 别样 未婚夫 未婚妻 未免
无线 无聊 无数 无锡 无比 无限 无疑 无辜 无花果 无人机 无私 无奈 无情 无理 无知 无穷 无耻
无意 无忧 无微不至 无所不 无障碍 毫无疑问 非常 非洲 南非 除非 并非如此 非凡 非得 非要 紫禁城
监禁 囚禁 禁忌 门禁 宵禁 别论 不如
"""
# These are words only where their characters do not belong to a neighbour, as in 不过敏 or 没收到.
_POSITIVE_IN_CONTEXT = (
    "不过(?![敏期分来去夜关])|没收(?![到费钱拾过着])|不停(?=[地的歇])|不管(?!用)|不错(?!过)|不禁(?![止烟])"
    "|要不(?=[，然就我咱你您这])|(?<![这那])个别|(?<!知)道别|不由[得自]|不免(?![费税])|不幸(?!福)"
    "|不时(?![髦尚])|(?<![他她仍还尚并])未来|别处(?!理)"
)
# A group's name is the concept that can stand for the negation, as in the English rules.
_NEGATION = re.compile(
    rf"""(?P<idiom>{"|".join(sorted(_POSITIVE_WORDS.split(), key=len, reverse=True))}
        |{_POSITIVE_IN_CONTEXT}
        |(?<![只现])(?P<verb>[^不没，。只现]{{1,2}})[不没](?P=verb)(?![就也的])|非.{{1,8}}不可|为什么不|何不|难道.{{0,6}}?[不没]
        |(?<=[了过到好完的有])没有?[啊呀呢]?(?=[？?]|$)|不是(?=[^，。]{{0,20}}[吗么])|不(?=[？?])|不是(?=.{{1,12}}就是))
    |(?P<answer>(?<![^，。！？、])(?:不|不是|不是的|没有|不了|不用了?|不行|不会|不要了?|不对|没)[啊呀哦]?(?=[，,。！!、]|$))
    |(?P<unwell>不(?:太|大|怎么|是很)?(?:舒服|适))
    |(?P<different>不(?:太|大)?(?:同(?!意)|一样|一致|符))
    |(?P<angry>不(?:太|大)?(?:高兴|开心|满意|愉快|爽|安|耐烦))
    |(?P<bad>不(?:太|大|怎么|是很)?(?:好|佳|良|容易|易|擅长|行))
    |(?P<soon>不久|不远|没多久|不长)
    |(?P<only>(?<![找看听买得收想做达见拿用办])不到|[不未]满(?![意足]))
    |(?P<within>不(?:超过|得超过|低于|少于|高于|晚于))
    |(?P<broken>不(?:能用|工作|亮|通|转|动|灵|制冷|起作用)|[打开]不[开了])
    |(?P<free>不(?:收|要|用花|需要付|用付)[费钱]|不另)
    |(?P<forget>不记得|记不[得起住清]|想不起|(?:别|不要)忘)
    |(?P<busy>没有?(?:空|时间))
    |(?P<wonder>不知道?(?=.{{0,12}}(?:[能可是有会要][不没否]|[吗？])))
    |(?P<still>还(?:没有?|不(?!错|少|如)|未))
    |(?P<broke>没有?[钱电人油])
    |(?P<either>无所谓|没事|不要紧|没什么|不介意|不在乎|没有?(?:要求|偏好|限制)|不限)
    |不|没有?|别|未|无法?|勿|非|[严]?禁止?|甭""",
    re.VERBOSE,
)
_IMPLIED_NEGATION = (
    "不(?!错|好意思|过|客气|起)|没(?!错)|无(?!线)|未(?!来)|[否拒]|[避以]免|免(?!费|税)|缺|失[败灵去]|停止|防止|讨厌"
    "|难(?!道|过)|很少|少[了于]|[卖用售吃花喝住订]?[完光满]了|售[完罄]|戒|谢绝|休想|除了|除非|懒得|错过|走错|[打弄搞]错|零"
)

_NUMBER_CUE = re.compile(rf"[\d{NUMERALS}半俩仨]")
_MEASURE = (
    "[个位人名口间晚夜天日号周月年岁点时分秒张份杯瓶碗盘双件条只本辆次趟遍层楼站路米斤克元块毛角美英欧折倍片粒包盒袋箱"
    "套台把支根颗头匹门家场节页篇首封种样句步成星小公厘毫磅升度寸尺床架艘座棵朵枚顿餐罐桶道笔项段]"
)
_NOT_NUMBERS = (
    "第二天|"
    "十分(?![钟之])|千万(?=[不别要记小注])|万一|万分|百分之|百分百|三明治|三文鱼|四川|五花|二维|二手|百货|百合|四处|四周(?![后前内的])"
    "|两岸|十字|十足|零[钱食售件用]|百姓|百叶|百科|千层|五金|八卦|四季|五颜六色|乱七八糟|七上八下|一模一样|独一无二|三角|四合院"
    "|(?:星期|礼拜|(?<![一两二三四五六七八九十几])周)[一二三四五六日天]|八达岭|十三陵|三里屯|五道口|三亚|九寨沟|两样|万岁|生肖|千里|万里|万圣|万能|百事"
)
_NUMBER = re.compile(
    rf"(?P<idiom>{_NOT_NUMBERS})"
    rf"|(?P<ordinal>第)?(?P<number>(?:\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,9}})?[十百千万亿]{{0,2}}){{1,3}}"
    rf"|[{NUMERALS}]{{1,20}}(?:点[零一二三四五六七八九]{{1,3}}(?![十刻分点]))?)(?=[多来几余]?(?P<measure>{_MEASURE}|$)?)"
)
_ADJACENT = re.compile("[零〇一二两三四五六七八九]{2}")
_ALLOWED_NUMBERS = {
    "半": "0.5 30 6",
    "一刻": "15",
    "三刻": "45",
    "俩": "2",
    "双": "2",
    "对": "2",
    "再": "2",
    "仨": "3",
    "打": "12",
    "中午": "12",
    "午夜": "12",
    "零点": "12",
    "季": "3",
    "百分百": "100",
    "元旦": "1",
    "几": "2 3",
}
_BEFORE_UNIT = rf"(?<=[\d{MASK}二两三四五六七八九十百千])(?<!周.)(?<!星期.)(?<!礼拜.)多?个?半?多?"

_HALF = re.compile("半(?=[片粒颗杯瓶碗份勺只])")
_ASKED_TWICE = re.compile(
    "(?<![^，。！？])[^，。！？知告问看查认]{0,20}?(?:有没有|可不可以|([能是要会])不\\1)[^，。！？]{0,40}吗"
)
"""A clause that asks with both 能不能 and 吗, and is no question about a question."""
_YUAN = re.compile(rf"(?:(?<=[\d{MASK}{NUMERALS}多少几])|^)元(?![旦宵素气首音]|人民币)")

_DAY_TO_DAY = "[周期拜][一二三四五六日天][到至~～—-](?:周|星期|礼拜)[一二三四五六日天]"
_CONCEPTS = {
    "yuan": Concept("块钱 人民币", "[块¥￥毛角]|rmb|(?<![美欧日港加澳韩新])元"),
    "dollar": Concept("美元 美金", r"[港加澳新台纽]币|[港加澳新纽坡]元|\$|刀|usd"),
    "sterling": Concept("英镑 镑", "£|gbp"),
    "pound": Concept("磅", "镑|£|斤|gbp"),
    "euro": Concept("欧元", "欧|€"),
    "yen": Concept("日元 日圆 日币", "円"),
    "cent": Concept("美分", r"分|\.\d"),
    "minute": Concept("分钟", "分|刻|小时|钟"),
    "hour": Concept("小时 钟头", "钟|时"),
    "day": Concept("天", "日|周|星期|晚|夜"),
    "night": Concept("晚 夜", "宿"),
    "week": Concept("周 星期 礼拜", "天|半个?月"),
    "month": Concept("", "月|半年|季"),
    "year": Concept("年", "岁|载|世纪"),
    "kilogram": Concept("公斤 千克", "kg|斤"),
    "gram": Concept("克", "g|两|斤"),
    "jin": Concept("斤"),
    "kilometre": Concept("公里 千米", "km"),
    "mile": Concept("英里", "迈|哩|海里"),
    "metre": Concept("米 公尺", r"\dm"),
    **{
        day: Concept(
            f"星期{digit} 周{digit} 礼拜{digit}", rf"[周期][一二三四五、和到至]+{digit}|周末|工作日"
        )
        for day, digit in zip(WEEKDAYS, "一二三四五六", strict=False)
    },
    "sunday": Concept("星期天 星期日 周日 周天 礼拜天 礼拜日", "周末|六日"),
    "tomorrow": Concept("明天 明早 明晚 明日", "明儿|后天|第二天|次日"),
    "yesterday": Concept("昨天 昨日", "昨|前天"),
    "allergy": Concept("过敏"),
    "ambulance": Concept("救护车", "急救|120"),
    "police": Concept("警察 报警", "警|派出所|公安"),
    "pregnant": Concept("怀孕 孕妇", "孕|怀|有喜"),
    "peanut": Concept("花生"),
    "nut": Concept("坚果"),
    "shrimp": Concept("虾"),
    "seafood": Concept("海鲜", "海[产味]"),
    "gluten": Concept("麸质", "面筋|麸"),
    "pork": Concept("猪肉", "肉|猪|排骨|里脊|卤"),
    "sesame": Concept("芝麻", "香油|麻[油酱]"),
    "vegetarian": Concept("素食", "素|斋"),
    "penicillin": Concept("青霉素", "盘尼西林"),
    "insulin": Concept("胰岛素"),
    "diabetes": Concept("糖尿病"),
    "asthma": Concept("哮喘", "气喘"),
    "bleeding": Concept("流血 出血", "血"),
    "fire": Concept("火灾 失火"),
    "outage": Concept("停水 停电 断电 停气", "停|断|故障"),
    "elevator": Concept("电梯", "梯|缆车"),
    "until": Concept("", "才|直到|前|后|为止|等|要到"),
    "when": Concept("", "时候|时间|几|何时|多久|多长|哪[天一]|啥时|日期"),
    "where": Concept("", "哪|何|什么|啥|怎么|地[址方点]|位置"),
    "why": Concept("", "为|怎么|何|干[嘛吗]|咋|原因|凭什么|吧|不如|要不|好吗|可以"),
    "price": Concept("", "多少|价|费|钱|几|多|怎么"),
    "oclock": Concept("", "点|时|:|："),
    "floor": Concept("", "楼|层"),
    "days": Concept("", f"{_DAY_TO_DAY}|[改换挪推]到|工作日"),
    "left": Concept("", "左"),
    "right": Concept("", "右"),
    "check_out": Concept("", "退|结[账帐]|离[店开]|买单|付款"),
    "check_in": Concept("", "入住|登[记机]|值机|[报签]到|托运|手续|住进"),
    "deposit": Concept("", "[押定订证]金|存|首付|预付"),
    # These stand for a negation in another language.
    "unwell": Concept("", "难受|病|差|晕|恶心"),
    "only": Concept("", "才|只|直到|之?前|以后|要[到等]"),
    "prefixed": Concept(
        "",
        "[否拒违错缺]|免(?!费)|[单独]身|危险|难受|模糊|麻烦|多余|原封|全新|满|过期|难[过说]|伤心|郁闷|昏|晕|生的|失去",
    ),
    "soon": Concept("", "快|马上|就|一会|刚"),
    "broken": Concept("", "坏|故障|失灵|问题|毛病"),
    "free": Concept("", "免费|赠"),
    "forget": Concept("", "忘|记[得住着]"),
    "within": Concept("", "最[多少迟晚]|至少|[以之][内上下前]|只"),
}
_COUNT = rf"[\d{MASK}二两三四五六七八九十]"
_CONTEXTUAL = (
    rf"(?=[吗怎点楼层第年左右免押上下饭餐退岁一两减周期拜])(?:(?P<days>{_DAY_TO_DAY})|(?P<polar>吗)|(?P<how_about>怎么样)(?=[？?])"
    rf"|(?<={MASK})(?P<oclock_of_span>点)(?![\d{NUMERALS}心])"
    rf"|(?<={_COUNT})(?:(?P<oclock>点)(?![\d{NUMERALS}心])|(?P<floor>[楼层]))"
    rf"|(?P<ordinal>第)(?=[三四五六七八九十])|(?:(?<={MASK})|(?<=\d{{4}}))(?P<calendar_year>年)(?!代)"
    r"|(?P<left>左[转拐边手侧])|(?<!左)(?P<right>右[转拐边手侧])|(?P<gratis>免费)|(?P<deposit>押金)"
    rf"|(?P<check_out>退房)|(?<={_COUNT})(?P<age>岁)|(?P<reduction>减)(?={_COUNT})"
    rf"|(?<![第周期{NUMERALS}])(?P<approximate>一两|两三)(?={_MEASURE})"
    r"|(?P<morning>上午)|(?P<afternoon>下午)|(?P<before_meals>[饭餐]前)|(?P<after_meals>[饭餐]后))"
)
_OTHER_WORDS = "重磅 磅礴 周年 年轻 年代 周一定 周一直 周一共 周一起 周一次 周天气 星期一次"
"""They hold a word of `_CONCEPTS`, and mean something else."""


class ChineseRules(MeaningRules):
    separator = ""
    negators = frozenset(_NEGATORS)
    concepts = _CONCEPTS
    contextual = _CONTEXTUAL
    implied_negation = _IMPLIED_NEGATION

    def plain(self, text: str) -> str:
        return (_SPACE_BESIDE_HAN.sub("", text) if " " in text else text).lower()

    def stated(self, text: str) -> list[Fact]:
        facts = []
        if _NEGATION_CUE.search(text):
            for match in _NEGATION.finditer(text):
                if match.lastgroup != "idiom":
                    facts.append(Fact(NEGATION, match.lastgroup or "", match[0]))
        if _NUMBER_CUE.search(text):
            facts += (fact for fact, is_stated in _numbers(text) if is_stated)
        for word in dict.fromkeys(self._concept_words.findall(text)):
            if concept := self._concept_of.get(word):
                is_unit = CONCEPT_KINDS.get(concept) == NUMBER
                if not is_unit or re.search(_BEFORE_UNIT + word, text):
                    facts.append(concept_fact(concept, word))
        if "半" in text:
            facts += (Fact(NUMBER, HALF, half) for half in _HALF.findall(text))
        if "吗" in text and _ASKED_TWICE.search(text):
            facts.append(concept_fact("asked_twice", "吗"))
        if "元" in text and (yuan := _YUAN.search(text)):
            facts.append(concept_fact("yuan", yuan[0]))
        return facts + self._contextual_facts(text)

    def allowed_numbers(self, text: str) -> list[Decimal]:
        values = super().allowed_numbers(text)
        values += (Decimal(fact.value) for fact, is_stated in _numbers(text) if not is_stated)
        for words, numbers in _ALLOWED_NUMBERS.items():
            values += map(Decimal, numbers.split() * text.count(words))
        return values

    def may_negate(self, token: str) -> bool:
        return not self.negators.isdisjoint(token) or super().may_negate(token)

    def implied_negations(self, text: str) -> int:
        return super().implied_negations(_NEGATION.sub(_without_negator, text))

    @cached_property
    def _concept_words(self) -> re.Pattern[str]:
        words = [*self._concept_of, *_OTHER_WORDS.split()]
        return re.compile("|".join(sorted(words, key=len, reverse=True)))


def _without_negator(match: re.Match[str]) -> str:
    """A stated negation is counted already. An idiom may still imply one."""
    return match[0] if match.lastgroup == "idiom" and not match["verb"] else ""


def _numbers(text: str) -> Iterator[tuple[Fact, bool]]:
    """Each number, and whether it is stated: a lone numeral is one only before a measure word."""
    for match in _NUMBER.finditer(text):
        if not (numerals := match["number"]):
            continue
        if adjacent := _ADJACENT.search(numerals.replace("零", "", 1).partition("点")[0]):
            # Digits read one by one, or a guess between two neighbours, as in 三四天 and 二十七八.
            readings = [numerals.replace(adjacent[0], each) for each in adjacent[0]]
            for reading in (numerals, *readings, *numerals.replace("点", "")):
                yield Fact(NUMBER, parse_cardinal(reading), numerals), False
            continue
        value = parse_cardinal(numerals)
        is_counted = match["ordinal"] or match["measure"] is not None or len(numerals) > 1
        is_vague = (
            text[match.start() - 1 : match.start()] in ("几", "数", "上")
            and numerals[0] in "十百千万"
        )
        is_stated = numerals[0].isdigit() or (value > 1 and bool(is_counted) and not is_vague)
        yield Fact(NUMBER, value, numerals), is_stated
