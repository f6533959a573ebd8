"""Spoken Chinese."""

from motet_models.speech.rules import SpeechRules
from motet_shared.meaning.chinese import ChineseRules
from motet_shared.numerals.han.amounts import MEASURE_WORDS
from motet_shared.numerals.han.spoken import NUMERALS, find_numbers, spell_number
from motet_shared.text.patterns import LazyPattern

_CONFUSED_INITIALS = ("zh z", "ch c", "sh s", "n l", "r l", "f h", "b p", "d t", "g k", "j q")
_UNITS = f"{MEASURE_WORDS}点号月日时楼层度折毛角毫厘升磅欧港"
_BETWEEN_NUMBERS = "是到至和或比加减乘除的第有就在多几半起共些样定直般下"

RULES = SpeechRules(
    # 嗯 alone is an answer, and 啊 after a word is a particle.
    hesitations=LazyPattern(
        r"呃(?!逆)|唔(?=[，…])|(?!^嗯+\W*$)嗯(?!哼)|^额(?=[，我你您他她这那请])"
    ),
    fillers=(("啊",), ("额",), ("哦",), ("那", "个")),
    # Most doubled words are meant: 谢谢, 看看, 研究研究, 我告诉你你很好.
    repeats=LazyPattern(
        r"^([我你您他她这那请])(?=\1)|(我们|你们|他们|那个|这个|因为|但是|然后)(?=\2)"
    ),
    ambiguous_repeats=LazyPattern(rf"(?![{NUMERALS}])(\p{{Han}})(?=\1)"),
    variants=((LazyPattern("欧[克可]|噢凯"), "OK"),),
    questions=LazyPattern(
        r".*吗$|(?!.*(?:知道|告诉|问|记得|明白|不|没)).*(?:多少钱|几点了?|在哪[里儿]?|什么名字|怎么样)$"
    ),
    numerals=frozenset(NUMERALS),
    negations=frozenset("不没别未无勿禁甭"),
    units=frozenset(_UNITS),
    meaning=ChineseRules(),
    garbled_numbers=LazyPattern(
        f"(?<=[{NUMERALS}])[^{NUMERALS}{_UNITS}{_BETWEEN_NUMBERS}](?=[{NUMERALS}元块号])"
    ),
    idle_negators=LazyPattern("非(?=[吗吧呢了的]|$)"),
    pinyin_confusions=(
        *(
            (f"^{heard}(?!h)", said)
            for pair in _CONFUSED_INITIALS
            for heard, said in (pair.split(), pair.split()[::-1])
        ),
        ("n$", "ng"),
        ("ng$", "n"),
    ),
    find_numbers=find_numbers,
    spell_number=spell_number,
)
