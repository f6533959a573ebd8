"""Writes simplified Chinese in traditional characters, one for one.

OpenCC knows the words of its dictionary. Where one character has several traditional forms and no
such word decides, the sentence does, or the English word that the character translates.
"""

import re
from collections.abc import Sequence

from motet_shared.text.patterns import LazyPattern

_TITLE = "先生|女士|小姐|太太|夫人|夫妇|医生|教授|经理|老师|主任"
_NUMERAL = r"[\d一二两三四五六七八九十百千几这那哪每半]"
_CLAUSE_END = r"(?!\p{Han})"
_NEAR = r"\p{Han}{0,8}"
_CAN_DRY = (
    "衣|裤|袜|鞋|毛巾|床单|头发|皮肤|嘴|唇|喉咙|嗓子|眼睛|油漆|空气|天气|气候|地板|河|井|土"
    "|墨|布|肉|面包"
)

# For each simplified character, its forms in order of precedence, each with its contexts.
_CONTEXTS = {
    "干": {
        "干": "干(?=[扰涉预])|(?<=[若相])干",
        "幹": f"(?<!{_CAN_DRY})干(?=什么|嘛|吗|啥|活|得[好不很漂]|部|线|掉|劲|吧|的好事)"
        f"|(?<=[能树骨主才苦])干",
        "乾": rf"(?<=[晒烘吹擦晾风烤拧变弄喝流沥甩很太又饼肉果口])干"
        rf"|干(?=[燥净洗杯旱枯爽透湿脆果]|了?{_NEAR}的?(?:{_CAN_DRY}))"
        rf"|(?<=(?:{_CAN_DRY}){_NEAR})干(?=[了的吗]?{_CLAUSE_END})"
        rf"|(?<=是)干(?=的{_CLAUSE_END})(?<![我你他她谁]是干)",
    },
    "发": {
        "髮": r"(?<=[头理秀卷假染烫短白金黑毛护洗美脱剪]|理[了个过]"
        r"|[头留着]长)发(?![生现明展出送给烧炎票表布动言音行光热了])"
        r"|(?<=[头理])发(?=了)(?<!经理发|[石里]头发)|发(?=[型夹廊胶])",
        "發": "发(?=[生现明展出送给烧炎票表布动言音誓脾])(?<!头发)",
    },
    "面": {
        "面": "(?<=[上下里外前后对见方表地页画海路侧正全])面(?![包条粉馆])",
        "麵": r"面(?=[包条粉馆食团])"
        r"|(?<=[碗份吃煮炒拉泡汤凉拌]|牛肉|方便|意大利|炸酱|鸡蛋|海鲜)面(?![前对试积临])",
    },
    "里": {
        "里": r"(?<=[公英千万邻故]|[\d几]海?)里|里(?=[程昂约斯奥克德尔希奇拉])"
        r"|(?<=[哈克德阿加马库罗斯])里(?=\p{Han})(?<!(?:仓|车|水)库里)",
        "裡": "(?<=[海啡拉道本场这那哪家店房间心手城村])里",
    },
    "只": {
        "只": "只(?=[有是要能会想好不需剩])(?<![一两几]只)",
        "隻": rf"(?<={_NUMERAL}"
        rf"|[像是有养买当船])只(?=[猫狗鸟鸡鸭羊兔熊猴虎狼鹿猪虫蚊手脚眼鞋袜]|[大小老][猫狗鸟虎鼠])"
        r"|(?<=[\d一两三四五六七八九十几每])只(?<!(?:星期|周|礼拜|之|第|唯).只)",
    },
    "表": {
        "錶": r"(?<=[手钟腕怀戴]|[块只支])表(?![示达现演明面格情扬])"
        r"|表(?=[慢快停]了|走得|带)|(?<=[我你他她]的)表(?=[。是弄丢坏])"
    },
    "准": {
        "准": "(?<=[批获核])准|(?<=(?<![说看猜测算])不)准(?![确备时]|了?"
        + _CLAUSE_END
        + ")|准(?=许|[你我他她])(?<![对瞄看]准)"
    },
    "钟": {"鍾": rf"钟(?=情|爱|{_TITLE})(?<!{_NUMERAL}[点分秒]钟)|(?<=姓)钟", "鐘": "(?<!独)钟"},
    "周": {
        "周": rf"周(?={_TITLE})(?<![\d上下这本每一两]周)|(?<=[姓四])周(?<![了这那]四周)"
        rf"|周(?=[围边到全])(?<![上下这本每一两]周)",
        "週": r"(?<=[\d上下这本每一两三几])周|周(?=[一二三四五六日末年刊])",
    },
    "游": {"游": rf"游(?=泳|[得过到]|{_TITLE})(?<![旅导]游)|(?<=[能会以里])游(?![览玩戏客])"},
    "了": {"了": "(?<=[发说证表声失]明|[为除])了|了(?=解)"},
    "别": {"別": "别(?!扭)"},
    "并": {"並": "并(?![购吞发])(?<![合吞兼]并)"},
    "冲": {"沖": "冲(?=[厕马澡洗水咖茶泡])"},
    "困": {"睏": rf"(?<=[很好太不犯真点])困(?=[了吗啊]|{_CLAUSE_END})|困(?=死|了)(?<!被困)"},
    "签": {"簽": "签(?=[名字证个约收署])(?<![标牙书]签)", "籤": "(?<=[标牙书抽])签"},
    "台": {"台": rf"(?<={_NUMERAL}|[前站务])台(?!风)"},
    "后": {"后": "(?<=[皇王太])后(?![来面])"},
    "喂": {"餵": "喂(?=[猫狗鸟鱼养食奶饱它]|孩子|动物|宝宝)"},
}
_AS_SURNAME = f"(?<=姓).|(?<![对关由至属等终在多]).(?={_TITLE})"
_CONTEXTS |= {surname: {surname: _AS_SURNAME} for surname in "于余范郁岳涂朴姜沈谷卜曲"}
_RULES = {
    character: [(form, LazyPattern(context)) for form, context in forms.items()]
    for character, forms in _CONTEXTS.items()
}
_OLD_FORMS = str.maketrans("燬衚衕巖絃溼", "毀胡同岩弦濕")
"""OpenCC's forms that are seldom written today."""
_AMBIGUOUS = re.compile(f"[{''.join(_RULES)}]")

_SENSES = {
    "干": (("乾", "dry|drie"),),
    "发": (("髮", "hair"),),
    "面": (("麵", "noodle|pasta|flour|spaghetti|ramen|dough"),),
    "表": (("錶", "(?:wrist)?watch"),),
    "里": (("里", "mile"),),
    "准": (("准", "allow|permi"),),
    "后": (("后", "queen|empress"),),
    "困": (("睏", "sleepy|drowsy"),),
    "松": (("松", "pine"), ("鬆", "loose")),
    "谷": (("穀", "grain|cereal"),),
    "姜": (("薑", "ginger"),),
    "游": (("游", "sw[iau]m"),),
    "系": (("繫", "tie|fasten"),),
    "胡": (("鬍", "beard|mo?ustache"),),
    "喂": (("餵", "fe?ed"),),
}
"""For a character, the form that each English source word calls for."""


def choose_forms(simplified: str, converted: str, sources: Sequence[str] = ()) -> str:
    """Corrects OpenCC's conversion. `sources` has the source word of each character, if any."""
    forms = list(converted.translate(_OLD_FORMS).replace("傢俱", "家具"))
    for match in _AMBIGUOUS.finditer(simplified):
        at = match.start()
        fitting = (form for form, rule in _RULES[match[0]] if rule.compiled.match(simplified, at))
        forms[at] = next(fitting, forms[at])
    for at, source in enumerate(sources):
        for form, words in _SENSES.get(simplified[at], ()):
            if re.match(words, source):
                forms[at] = form
    return "".join(forms)
