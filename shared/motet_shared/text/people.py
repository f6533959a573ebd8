"""Finds the surnames that a title or "my surname is" gives away, as spans with their translation.

Many are ordinary words too, so a decoder would make 钱女士 "money lady" and Dr. Young 年轻医生.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from motet_shared.languages import language
from motet_shared.languages.base import Language
from motet_shared.languages.pinyin import is_pinyin, to_pinyin
from motet_shared.languages.replacements import parse_table
from motet_shared.languages.segmenter import dictionary_words, word_edges
from motet_shared.languages.surnames import (
    CHINESE_SURNAMES,
    GIVEN_NAME_CHARACTERS,
    IN_CHINESE,
    IN_LATIN,
    split_name,
)
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spans import NAME, Finder, TextSpan


class Person(NamedTuple):
    """The value of a span that names someone."""

    surname: str
    """In Latin letters and lower case."""


def people_finders(own: Language, other: Language) -> list[Finder]:
    """The finders for text in the language `own`."""
    finders: dict[tuple[str, str], list[Finder]] = {
        ("en", "zh"): [_english_titles, _english_surnames, _english_full_names],
        ("zh", "en"): [_chinese_titles, _chinese_surnames, _chinese_familiar_names],
    }
    return finders.get((own.code, other.code), [])


def _span(start: int, end: int, text: str, code: str, person: Person) -> TextSpan:
    tokens = tuple(token.lower() for _, token in language(code).target_tokens(text))
    return TextSpan(start, end, NAME, text, tokens, person)


_CHINESE_TITLES = parse_table(
    """
    mr=先生 mister=先生 ms=女士 mrs=太太 miss=小姐 madam=女士 madame=女士 mdm=女士 dr=医生
    doctor=医生 prof=教授 professor=教授 manager=经理 director=主任 teacher=老师 couple=夫妇
    """
)
_ONLY_BEFORE_CHINESE_NAMES = ("manager", "director", "teacher")
_NO_NAME = (
    r"(?!(?i:I|a|an|the|and|or|is|are|was|can|do|please|you|it|we|they|this|that|my|your|what|how"
    r"|who|right|president|chairman|speaker|pepper|tussauds|universe|world|mrs?|ms|miss|dr"
    r"|ok|thanks?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|room)\b)"
)
_CAPITALISED = (
    rf"{_NO_NAME}(?:O['’]|Ma?c)?\p{{Lu}}[\p{{Latin}}&&\p{{L}}]{{1,20}}+(?:-\p{{Latin}}{{2,20}}+)?"
)
_TITLED = LazyPattern(
    r"\b(?i:(?P<couple>mr\.? (?:and|&) mrs)\.? |(?<!\d ?)(?P<title>mrs?|ms|dr|prof|mdm)(?:\. ?| )"
    r"|(?P<title>mister|miss|madame?|doctor|professor|manager|director|teacher) )"
    rf"(?:(?P<name>{_CAPITALISED})(?: (?P<second>{_CAPITALISED})(?! \p{{Lu}}\p{{Ll}}))?"
    rf"|(?P<name>{_NO_NAME}\p{{Ll}}{{2,20}}+))(?![\w-])",
    r"(?i)\b(?:m(?:rs?|s|iss|ister|adame?|dm|anager)|d(?:r|octor|irector)|prof|professor"
    r"|teacher)\b",
)
_NO_TITLE_AFTER = re.compile(
    r"(?i:\b(?:the|a|an|my|your|our|his|her|their|this|that|i|we|you|they|to|will|would|not|never"
    r"|really|still|all|also|might|may)|'ll|'t) $"
)
"""After these, "doctor" is a noun and "miss" a verb."""
_STREET = re.compile(r"\d (?:[A-Z]\w+ ){1,3}$")
_COMMON_WORDS = frozenset(("he", "she", "you", "an", "long", "ran", "ming"))
_SURNAME_IS = LazyPattern(
    r"(?i:(?<=\b(?:(?P<sure>surname|(?:last|family) name)|name)(?: is|['’]s|:) ))"
    rf"{_NO_NAME}\p{{Latin}}{{2,20}}+(?![\w'’-]| \p{{Lu}}\p{{Ll}})",
    "[nN]ame",
)
_INTRODUCED = LazyPattern(
    r"(?<=\b(?:[Nn]ame(?: is|['’]s| of)|I['’]m|I am|under) |\b(?:called|named) )"
    r"([A-Z][a-z]{1,8}) ([A-Z][a-z'-]{1,14})(?![\w-]| [A-Z][a-z])",
    "[a-z] [A-Z][a-z]+ [A-Z]",
)


def _english_titles(text: str) -> Iterator[TextSpan]:
    for match in _TITLED.matches(text):
        title, name, second = match["title"] or "couple", match["name"], match["second"]
        if not _is_title(title, name, text[max(0, match.start() - 40) : match.start()]):
            continue
        if second and (second.isupper() or (is_pinyin(name) and not is_pinyin(second))):
            second = None if name.lower() in IN_CHINESE else second
        if second:  # the characters of a given name cannot be told from its sound
            is_surname_first = is_pinyin(name) and name.lower() in IN_CHINESE
            surname, written = name if is_surname_first else second, f"{name} {second}"
        else:
            surname, written = name, IN_CHINESE.get(name.lower(), name)
        end = match.end("second" if second else "name")
        written += _CHINESE_TITLES[title.lower()]
        yield _span(match.start(), end, written, "zh", Person(surname.lower()))


def _is_title(title: str, name: str, before: str) -> bool:
    key, is_listed = title.lower(), name.lower() in IN_CHINESE
    is_word = key in ("miss", "doctor", "professor", *_ONLY_BEFORE_CHINESE_NAMES)
    if name.islower() and (not is_listed or name in _COMMON_WORDS):
        return False
    if is_word and not title.istitle() and (_NO_TITLE_AFTER.search(before) or not is_listed):
        return False
    if key in _ONLY_BEFORE_CHINESE_NAMES:
        return is_listed and is_pinyin(name)
    if name.isupper() or title == "MS":  # MS Word, DR Congo
        return is_listed
    return not (key == "dr" and _STREET.search(before))


def _english_surnames(text: str) -> Iterator[TextSpan]:
    for match in _SURNAME_IS.matches(text):
        name, key = match[0], match[0].lower()
        if match["sure"]:
            is_name = name.istitle() or (key in IN_CHINESE and key not in _COMMON_WORDS)
        else:
            is_name = name.istitle() and key in IN_CHINESE
        if is_name:
            yield _span(*match.span(), IN_CHINESE.get(key, name), "zh", Person(key))


def _english_full_names(text: str) -> Iterator[TextSpan]:
    """A full name in Pinyin is copied, since a guess at its characters would be someone else's."""
    for match in _INTRODUCED.matches(text):
        surname = match[1].lower()
        if surname in IN_CHINESE and is_pinyin(surname) and is_pinyin(match[2]):
            yield _span(*match.span(), match[0], "zh", Person(surname))


_FORMS_OF_ADDRESS = parse_table("先生=Mr. 女士=Ms. 小姐=Miss 太太=Mrs. 夫人=Mrs. 夫妇=Mr._and_Mrs.")
_ENGLISH_TITLES = _FORMS_OF_ADDRESS | parse_table(
    """
    医生=Dr. 大夫=Dr. 医师=Dr. 博士=Dr. 教授=Professor 经理=Manager 总经理=General_Manager
    主任=Director 老师=Teacher 校长=Principal 警官=Officer 护士=Nurse 律师=Attorney 师傅=Mr.
    老板=Mr. 阿姨=Aunt 叔叔=Uncle 总=Mr.
    """
)
_TITLE = re.compile("|".join(sorted(_ENGLISH_TITLES, key=len, reverse=True)))
_TITLE_CUE = re.compile("[生士姐夫授师師总總姨叔]|太太|[经經]理|主任|老[板闆]|校[长長]|警官")
_LATIN_BEFORE = re.compile(r"(?<![A-Za-z'’-])([A-Z][A-Za-z'’-]{1,20}(?: [A-Z][a-z]{1,20})?) ?$")
_HAN_BEFORE = re.compile("[㐀-鿿]{1,8}$")
_PLAIN_SURNAMES = frozenset(
    "王李张刘陈杨赵吴徐孙胡朱郭罗郑梁宋唐韩冯邓曹彭肖潘袁蔡蒋杜魏苏吕丁沈姚卢崔谭陆范汪廖贾韦邹孟秦"
    "邱尹薛黄周林马何谢董侯邵郝龚顾"
)
"""Hardly ever another word, so that even 总, 小 or 老 makes them a name."""
_FUNCTION_WORDS = frozenset("向于连应管关常曾任包成付查区房盖解单花费路边易简冷古左米乐")
"""Before a job, these are more likely words than surnames: 向医生咨询, 任经理, 付律师费."""
_RARELY_WORDS = frozenset("于常曾任单解路易简冷古左米")
"""Of those, the ones that are surnames after all where a clause starts or a name is asked for."""
_INTRODUCES = "给是跟找请叫问让和"
_FOREIGN_SOUNDS = frozenset("斯尔克特德姆布格弗伦尼奥阿莱普瑞拉卡宾逊顿·")
_JAPANESE_ENDINGS = "田叶林江谷"
_COUNTED_OR_GRADED = re.compile(
    "(?:[\\d一二两三四五六七八九十几这那哪每半上下本][张段章项包周盒毛米万钱]|(?:多少"
    "|[块毛没]|[您你]的)钱"
    "|[很太不较最真偏点更][高白黄冷严])$"
)
_SURNAME = "|".join(sorted(IN_LATIN, key=len, reverse=True))
_SURNAME_AFTER = re.compile(f"(?<![百同异])姓(?:氏?是)?({_SURNAME})(?<!姓于)|(?<=我姓)(于)")
_FAMILIAR = re.compile(f"[小老][{''.join(sorted(_PLAIN_SURNAMES - {*'马黄林'}))}]")


def _simplified(text: str) -> str:
    """With each character in its place."""
    simplified = language("zh").to_script(text, "Hans")
    return simplified if len(simplified) == len(text) else text


def _chinese_titles(text: str) -> Iterator[TextSpan]:
    if not _TITLE_CUE.search(text):
        return
    text, done = _simplified(text), 0
    for match in _TITLE.finditer(text):
        title, before = match[0], text[max(done, match.start() - 45) : match.start()]
        if latin := title != "总" and _LATIN_BEFORE.search(before):
            is_name = title in _FORMS_OF_ADDRESS or not latin[1].isupper()
            length, name = len(latin[0]) * is_name, latin[1]
        else:
            han = _name_before(before, title)
            length, name = len(han), han and _in_latin(han)
        if length and _ends_word(title, text[match.end() : match.end() + 4]):
            surname = name.split()[-1 if latin else 0].lower()
            written, done = f"{_ENGLISH_TITLES[title]} {name}", match.end()
            yield _span(match.start() - length, done, written, "en", Person(surname))


def _name_before(before: str, title: str) -> str:
    """The surname or full name at the end of a text, if it starts where a word does."""
    if not (run := _HAN_BEFORE.search(before)) or _COUNTED_OR_GRADED.search(before):
        return ""
    words = dictionary_words(run[0])
    for start in word_edges(run[0])[:-1]:
        name, previous = run[0][start:], run[0][:start]
        if name in IN_LATIN and len(name) > 1:
            return "" if previous[-1:] in _FOREIGN_SOUNDS else name
        if title != "总" and _is_full_name(name):
            return name
    surname, previous = run[0][-1], run[0][-2:-1]
    is_introduced = previous in _INTRODUCES
    is_japanese = surname in _JAPANESE_ENDINGS and words[-2:-1] == [previous]
    if is_japanese and previous not in f"{_INTRODUCES}的与为对向等见帮送接有":  # 村田先生
        return ""
    if surname not in CHINESE_SURNAMES or previous in _FOREIGN_SOUNDS:
        return ""
    if title in _FORMS_OF_ADDRESS:
        is_name = words[-1] == surname or (is_introduced and words[-1] != "请安")
        return surname * (is_name and not (surname == "向" and previous not in "是找叫"))
    if title == "总":
        return surname * (words[-1] == surname and surname in _PLAIN_SURNAMES)
    is_word = surname in _FUNCTION_WORDS and not (surname in _RARELY_WORDS and is_introduced)
    return surname * (words[-1] == surname and not is_word)


def _is_full_name(name: str) -> bool:
    import rjieba

    surname, given = split_name(name)
    if surname not in CHINESE_SURNAMES or not 0 < len(given) <= 2:
        return False
    tags = [tag for _, tag in rjieba.tag(name, False)]
    if surname in _FUNCTION_WORDS and given[0] in CHINESE_SURNAMES:  # 向林先生
        return False
    is_usual = GIVEN_NAME_CHARACTERS.issuperset(given)
    if len(tags) > 1:
        return is_usual
    is_likely = (len(given) == 2 or surname in _PLAIN_SURNAMES) and given != surname
    return tags[0] in ("nr", "nrfg") and (
        is_usual or (is_likely and _FOREIGN_SOUNDS.isdisjoint(given))
    )


def _in_latin(name: str) -> str:
    if name in IN_LATIN:
        return IN_LATIN[name]
    surname, given = split_name(name)
    return f"{CHINESE_SURNAMES[surname]} {to_pinyin(given)}"


def _ends_word(word: str, after: str) -> bool:
    """Whether a word stays apart from what follows, unlike the 总 of 总是."""
    return len(word) in word_edges(word + after)


def _chinese_surnames(text: str) -> Iterator[TextSpan]:
    for match in _SURNAME_AFTER.finditer(_simplified(text)) if "姓" in text else ():
        name = IN_LATIN[match[match.lastindex or 1]]
        yield _span(*match.span(match.lastindex or 1), name, "en", Person(name.lower()))


def _chinese_familiar_names(text: str) -> Iterator[TextSpan]:
    """小王 and 老李, but not 小王子 or 一小张纸."""
    if "小" not in text and "老" not in text:
        return
    text = _simplified(text)
    for match in _FAMILIAR.finditer(text):
        start, end = match.span()
        before, after = text[max(0, start - 4) : start], text[end : end + 4]
        edges = set(word_edges(before + match[0] + after))
        is_size = match[0] == "小张" and (
            before.endswith((*"一两几这那张要",)) or after[:1] == "纸"
        )
        if {len(before), len(before) + 2} <= edges and not is_size:
            name = CHINESE_SURNAMES[match[0][1]]
            written = f"{'Xiao' if match[0][0] == '小' else 'Lao'} {name}"
            yield _span(start, end, written, "en", Person(name.lower()))
