"""Finders for protected spans, such as links and codes, which a translation keeps unchanged.

Each pattern starts only at the beginning of a run, or is bounded, so a search takes linear time.
"""

from motet_shared.languages.base import AMID_LOWER_CASE, Language
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.text.people import people_finders
from motet_shared.text.spans import NAME, Finder, TextSpan, pattern_finder

_WORD = r"[\p{Latin}\d_]"
_START = rf"(?<!{_WORD})"
_END = rf"(?!{_WORD})"

# Chinese follows a link with no space. It is part of one only as a value, an anchor, a title in
# an encyclopedia, or where the path goes on after it.
_LINK_PART = (
    r"(?:[\p{Latin}\p{Cyrillic}\p{Greek}\d\-_~/#@$&*+=%|]"
    r"|(?<=[=#]|/wiki/|/item/)\p{L}++|(?<=/)\p{L}++(?=[/_#]|[.?\-][a-z\d])"
    r"|\([[!-~]--[()]]{0,200}\)|\[[\w:.]{0,50}\]|\{\w{1,50}\})"
)
_LINK_REST = rf"(?:[.,;:!?']{{0,9}}+{_LINK_PART})"
_ENDINGS = (
    "com|org|net|edu|gov|io|ai|app|dev|info|cn|uk|de|fr|jp|ru|eu|tw|hk"
    "|txt|pdf|docx?|xlsx?|pptx?|csv|json|xml|ya?ml|html?|md|py|js|exe|zip|gz|png|jpe?g|gif|mp[34]"
)

_MATH_SIGN = r"[\\^_=+<>{(]"
FORMULA = (
    rf"\$\$(?=[^$\n]*?{_MATH_SIGN}|[^$\s]++\$)[^$\n]++\$\$"
    r"|\\\((?:(?!\\[()]).)++\\\)"
    rf"|\\\[(?=(?:(?!\\[\[\]]).)*?{_MATH_SIGN}(?!\]))(?:(?!\\[\[\]]).)++\\\]"
    # Pandoc's rule for single dollars, narrowed so that two prices or variables are no formula.
    r"|(?<![A-Za-z\d\\$])\$(?:(?! )(?=[^$\n]*?\\|[^$\n\p{Han}]++\$)(?!\d[^$\n\\^=]*? [a-z]{2})"
    r"[^$\n]++(?<! )| (?=[^$\n]*?[\\^=])[^$\n\p{Han}]++(?<= ))\$(?![A-Za-z\d{])"
)
"""A pattern for TeX between its delimiters."""

LINK = pattern_finder(
    "link",
    r"://|[wW]\.",
    rf"{_START}(?<![@.])(?i:www)\.{_LINK_REST}++",
    rf"{_START}[A-Za-z][A-Za-z\d+]{{1,20}}://{_LINK_REST}++",
)
MAIL = pattern_finder(
    "mail",
    "@",
    rf"(?<!{_WORD}|[.+%\-])(?:mailto:)?(?:{_WORD}|[.+%'\-]){{1,64}}+@[\p{{Latin}}\d\-]++"
    r"(?:\.[\p{Latin}\d\-]++)++",
)
SITE_OR_FILE = pattern_finder(
    "link",
    r"\.[A-Za-z]",
    rf"(?<!{_WORD}[./\-]?|[/\\])(?:{_WORD}++[./\-]){{1,20}}(?<=\.)(?i:{_ENDINGS}){_END}"
    rf"(?:(?=/|:\d|\?\w+=){_LINK_REST}*+)?",
)
FIELD = pattern_finder(
    "field",
    r"[%{$<\[`&\\]",
    FORMULA,
    r"(?<!\d)%(?:\d+\$|\(\w{1,50}\))?[-+#0]?\d{0,3}(?:\.\d+)?l{0,2}[sdifuxXeg@](?![a-z]{2})",
    r"(?<!\d)%(?:\d{1,2}(?!\d)|[A-Z_]{2,50}%)",
    r"\{\{[^{}\n]{1,100}\}\}|[$%#]?\{[\w.:!,<>^+\-\[\]]{0,100}\}",
    r"\$[A-Za-z_][A-Za-z\d_]*",
    r"</?[A-Za-z\d][\w:\-]{0,50}(?: [\w\-]++=(?:\"[^\"<>\n]*+\"|[\w\-]++))*+ ?/?>",
    r"\[[A-Z\d_,]{1,30}\]|`[^`\n]{1,200}`|&(?:[a-zA-Z]{2,10}|#x?[\da-fA-F]{1,7});",
)
PRICE = pattern_finder(
    "price",
    r"[$£-¥₠-⃀￠-￦]",
    rf"(?:{_START}[A-Z]{{1,3}})?\p{{Sc}}\d++(?:[.,]\d++)*+(?:[kKmMB]{_END})?",
    r"(?<!\d[.,]?)\d++(?:[.,]\d++)*+\p{Sc}",
)
CODE = pattern_finder(
    "code",
    r"[\d_@#\\/&+]|\.\w",
    # Paths, handles, and names such as AT&T and C++.
    rf"{_START}[A-Za-z]:(?:\\(?:[.\-]?{_WORD})++)++",
    rf"(?<!{_WORD}|[/.~])[~.]{{0,2}}(?:/(?:[.\-]?{_WORD})++){{2,}}+/?",
    rf"{_START}(?:[@#][A-Za-z]{_WORD}*+|[A-Z]{{1,3}}&[A-Z]{{1,3}}{_END}|[A-Za-z](?:\+\+|#))",
    # Telephone and account numbers. A range such as 1000-2000 is neither.
    rf"{_START}(?<!\d[.,:\-])(?:\+\d{{6,}}+|0\d{{6,}}+|\d{{10,}}+|(?:\+\d|0\d\d)\d*+(?:-\d++)++"
    rf"|\d++(?:-\d++){{2,}}+|\d++(?:\.\d++){{2,}}+(?::\d++)?)(?!{_WORD}|[.,:]\d)",
    # Words with a digit after a letter, an underscore, or dots: TR1283, AB-12, user_id, os.path.sep
    rf"{_START}(?<!{_WORD}[.\-])"
    rf"(?=(?:{_WORD}|[.\-](?={_WORD})){{0,100}}?(?:[A-Za-z]\d|[A-Z]-\d|[^\W_]_|_[^\W_])"
    rf"|[a-z]{{2,}}+(?:\.[a-z]{{2,}}+){{2}})"
    rf"{_WORD}++(?:(?:-|\.(?![A-Z][a-z])){_WORD}++)*+",
)
_ARGUMENTS = r"\([\p{Greek}a-zA-Z\d +\-*/^.,]{0,40}+\)"
_OPERAND = (
    rf"-?(?:(?:sin|cos|tan|log|ln|exp|sqrt|\d{{0,9}}+[A-Za-z]?){_ARGUMENTS}"
    rf"|(?:\d{{1,15}}+(?:\.\d++)?(?:[a-zπ]{{1,2}})?|[a-z]{{2}}|[A-Za-z\p{{Greek}}])[²³]?{_END})"
)
_ARITHMETIC, _RELATION = r"[+\-−*/×÷]", r"(?:[<>=!]=|[=<>≤≥≠≈^])"
EQUATION = pattern_finder(
    "code",
    r"[=<>≤≥≠≈^(]",
    rf"(?<!{_WORD}|['’.,:$]|\d ){_OPERAND}(?:(?: {_ARITHMETIC} |{_ARITHMETIC}){_OPERAND}){{0,12}}+"
    rf"(?: {_RELATION} |{_RELATION}){_OPERAND}"
    rf"(?:( ?)(?:{_RELATION}|{_ARITHMETIC})\1{_OPERAND})*+(?!['’%]|[,:]\d)",
    # Calls: f(x), print()
    rf"(?<!{_WORD}|['’.])"
    r"(?:[a-zA-Z]\([a-z\d](?:, ?[a-z\d])*+\)|[A-Za-z_][A-Za-z\d_.]{0,60}+\(\))",
)
EMOJI = pattern_finder(
    "emoji",
    r"[©®\u203c-\u2bff〰〽㊗㊙\U0001f000-\U0001faff]|[:;]-?[()DP]|:[\w+\-]{1,40}:",
    r"(?<![A-Za-z\d:])(?::[a-z\d+\-][a-z\d_+\-]{0,39}+:(?![A-Za-z\d]))++",
    r"(?:(?:[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\ufe0f?\u20e3)"
    r"[\p{Emoji_Modifier}\p{M}\u200d\U000e0020-\U000e007f]*+)++",
    r"(?<![\d(])[:;]-?(?:\)++|[(DP](?!\w))",
)
SYMBOLS = pattern_finder(
    "symbol",
    r"[^a-zA-Z\d\s一-鿿,.?!'\"，。？！、“”]|[\x1c-\x1f]",
    r"(?:[!\-]{1,3}(?=[=>]))?"
    r"(?:[[\p{S}\p{Cc}\p{Cs}\p{Co}\p{Cn}&*_#@\\{}•§¶†‡※]--[\s´]]\p{M}*+|(?<=[<=>])-++"
    r"|\({3,}+|\){3,}+|\[{2,}+|\]{2,}+|-{3,}+|/{2,}+)++",
)


_NAME = r"(?=[\p{Latin}\d\-]{0,30}?\p{Lu})(?!OK(?!\p{Latin}))[\p{Latin}\d]++(?:-[\p{Latin}\d]++)*+"
LATIN_NAME = pattern_finder(
    NAME,
    "[A-Za-z]",
    # IBM, or Apple Watch, but not the single letter of a word such as T恤.
    rf"(?<![\p{{Latin}}\d'’\-])(?=\p{{Latin}}{{2}}){_NAME}(?: {_NAME})*+",
    r"(?<![\w.'’\-])[A-Za-z](?![\w.'’\-])",
    # The letter of a size, a seat or a gate.
    r"(?<![\p{Latin}\d.'’\-])[A-Z](?=[号號码碼座区區口栋棟楼樓厅廳排]|[出入]口)",
)
_LATIN_WORD = r"\p{Latin}++(?:['’\-]\p{Latin}++)*+"
LATIN_PHRASE = pattern_finder(
    NAME,
    r"[A-Za-z] [A-Za-z\d]",
    # Two words or more in any case, which a decoder would reorder: open source, iPhone 15 Pro.
    rf"(?<![\p{{Latin}}\d'’\-]|\d ){_LATIN_WORD}"
    rf"(?: (?:\d{{1,4}} (?=\p{{Lu}}))?{_LATIN_WORD})++(?!\d)",
)

VERBATIM = (LINK, MAIL, FIELD, SITE_OR_FILE, EMOJI, EQUATION, PRICE, CODE, SYMBOLS)
"""The finders for spans that are the same in every language."""


def no_spans(text: str) -> list[TextSpan]:
    return []


def span_finders(
    source: Language, target: Language, in_target: bool = False, values: Finder | None = None
) -> list[Finder]:
    """The finders for a source language, in order of precedence.

    With `in_target`, they find the same spans in a translation. `values` replaces the finder
    of numbers, dates and times.
    """
    own, other = (target, source) if in_target else (source, target)
    quantities = values or QuantityFinder(own.numerals, other.numerals)
    finders: list[Finder] = [LINK, MAIL, FIELD, SITE_OR_FILE, EMOJI, EQUATION, CODE]
    quotes_latin = source.scripts and "Latin" not in source.scripts
    finders += people_finders(own, other)
    if quotes_latin and not in_target:
        finders.append(LATIN_PHRASE)
    finders += quantities, PRICE, SYMBOLS
    if quotes_latin:
        finders.append(LATIN_NAME)
    # The tokeniser spells out "US", which has a translation.
    if names := "|".join(name for name in source.acronyms if name != "US"):
        finders.append(pattern_finder(NAME, names, rf"\b(?:{names})\b{AMID_LOWER_CASE}"))
    return finders
