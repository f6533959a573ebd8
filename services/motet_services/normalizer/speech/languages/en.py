"""Spoken English."""

from motet_models.speech.rules import Phonetics, SpeechRules, words_pattern
from motet_shared.meaning.english import EnglishRules
from motet_shared.numerals.english.cardinals import NUMBER_WORDS, UNITS
from motet_shared.numerals.english.measures import UNIT_WORDS
from motet_shared.numerals.english.money import CURRENCY_WORDS
from motet_shared.numerals.english.spoken import find_numbers, spell_number
from motet_shared.text.patterns import LazyPattern

_NUMBER = rf"(?:{'|'.join(sorted(NUMBER_WORDS))}|[^\s\d]*\d\S*)"
_AGAIN = r"(?= \1(?!\S))"
_REAL_REPEATS = (
    "had|that|very|really|so|no|yes|yeah|bye|ha|oh|well|now|there|please|many|much|far|long|too"
    "|more|again|never|ever|blah|knock|night|hear|come|go|wait|stop|help|hello|hey|okay|ok|sorry"
    "|double|triple|[b-hj-z]"
)
# A clause can end with these, and the next begin with them: "thank you you are kind".
_AMBIGUOUS_REPEATS = "you|it|is|was|her|do|did|have|in|on|to|for|at|up|this|one|can|will|here|like"
_AUXILIARY = (
    "(?:could|would|should|can|will|shall|may|do|does|did|is|are|was|were|has|have)(?:n't)?"
    "|can't|won't"
)
_DIGIT = f"(?:zero|oh|{'|'.join(UNITS)})"
_NEGATED = "ca do does did wo is are was were has have had could would should must need ai"
_NEGATIONS = [
    *("no", "not", "never", "nor", "cannot", "none", "nothing", "nobody", "nowhere", "neither"),
    *("without", "nope"),
    *(verb + ending for verb in _NEGATED.split() for ending in ("n't", "nt")),
]
_QUANTIFIERS = "a|an|half|many|few|several|per|square|cubic"
_UNITS = frozenset(
    [*UNIT_WORDS, *CURRENCY_WORDS, "m", "g", "l", "percent", "seconds", "nights", "half", "quarter"]
)
_DIGITS_FOLLOW = r"(?:numbers?|code|extension|dial|pin)(?: is)?"


# Capitals are long vowels, ch, sh, th, ng and the r after a vowel. `@` is er, and `_` silence.
_LONG = "(?=[^aeiouxwr]e[sd]?$|[^aeiouxwr]ing$)"
_GRAPHEMES = {
    **{"'": "_", "-": "-", "(?<=[iuy])gh": "_", "(?<=[aeiou])h(?![aeiouy])": "_"},
    "(?:(?<=[aeiouy][^aeiou])|(?<=[aeiouy][^aeiou]{2}))e(?=[sd]?$)": "_",
    r"[eiu]r(?![aeiouyr])|(?<=\w{3})(?:[ao]r|ou?r|ure)(?=s?$)": "@",
    **{"a[iy]|ei(?=gh)": "A", f"a{_LONG}": "A", f"i(?=gh|nd$)|[iy]{_LONG}|^i(?!\\w)|eye": "Y"},
    **{"ee|ie|ei": "I", "ea": "I", r"(?<=\w\w)e?y$|(?<=^[bhmw])e$": "I", "y$": "Y"},
    **{"oa|ow|oe$": "O", f"o{_LONG}|o$": "O", "ou": "O", "a[uw]|a(?=ll$)": "o"},
    **{"oo|ew|ue": "u", "y(?![aeiou])": "i", "(?<=[aeiou])rr?(?![aeiouyr])|(?<=[aeiou])re$": "R"},
    **{"^kn": "n", "^wr": "r", "wh": "w", "ph": "f", "t?ch": "C", "th": "T", "ng(?![ey])": "N"},
    **{"sh|[tcs]i(?=on|ou|a[ln])": "S", "c(?=[eiy])": "s", "ck": "k", "c+": "k", "q": "k"},
    **{"dg|g(?=[ey])": "j", "zh": "j", "(?<=q)u": "w"},
    **{f"{letter}+": letter for letter in "bdfghjklmnprstvwxz"},
    **{letter: letter for letter in "aeiouy"},
}
_VOWELS = "aAeiIYoOu@"


def _among_digits(word: str) -> str:
    """Matches a word inside a string of digits that is long, or follows a cue such as `pin`."""
    inside = rf"(?:{word})(?= {_DIGIT}\b)"
    return (
        rf"(?<!\b(?:from|between) (?:{_DIGIT} ){{1,20}})"
        rf"(?:(?<=\b{_DIGITS_FOLLOW} (?:{_DIGIT} ){{1,20}}){inside}"
        rf"|(?<=\b(?:{_DIGIT} ){{4}}){inside}"
        rf"|(?<=\b(?:{_DIGIT} ){{2}})(?:{word})(?=(?: {_DIGIT}\b){{2}})"
        rf"|(?<=\b{_DIGIT} )(?:{word})(?=(?: {_DIGIT}\b){{4}}))"
    )


# "one oh one to one oh five" is a range, and "five five and five six" a pair.
_NO_PAIR = rf"(?!(?<=(?<!{_DIGIT} )\b({_DIGIT} )(?:{_DIGIT} ){{1,3}})\w+ \1)"
_NO_COUNT = rf"(?!\w+ {_DIGIT} (?:yen|yuan|dollars?|euros?|pounds?|cents?|people|nights?|days?)\b)"
# Whisper writes "leave after 1945" or "19.45", which would be read as a year or a decimal.
_BARE_TIME = (
    r"(?=\d)(?<!\b(?:did|didn't|had|was|were|could|couldn't)(?: \S+){1,9} )"
    r"(?<=\b(?:(?:leav|arriv)(?:es?|ing)|depart(?:s|ing)?)(?: \S+){0,4} (?:at|by|after|before) )"
    r"([01]?\d|2[0-3])\.?([0-5]\d)(?=$| [.,?!]| (?:on|from|to|for|and|or|please|[ap]m)\b)"
)

RULES = SpeechRules(
    hesitations=words_pattern(
        r"u+h+(?! (?:huh|oh)\b)|u+h*m+|a+h+|e+r+m*|h+m+(?<!mm hm+)"
        rf"|(?<!(?:{_NUMBER}|\b(?:{_QUANTIFIERS}|in)) )mm(?! hm)"
        r"|m{3,}(?! hm)"
    ),
    fillers=tuple((word,) for word in ("oh", "o", "eh", "ah", "uh", "er", "um", "hum", "om", "em")),
    repeats=words_pattern(
        rf"(?!(?:{_NUMBER}|{_REAL_REPEATS}|{_AMBIGUOUS_REPEATS}) )([\p{{L}}']++){_AGAIN}"
        rf"|(?<=^(?:(?:{_AUXILIARY}) )?)(you|it|is|do|can|this|in|to)(?= \2(?!\S))"
        rf"|((?:i|we|you|can|could|do|in|to|of) (?!{_NUMBER} )[\p{{L}}']++)(?= \3(?!\S))"
    ),
    ambiguous_repeats=words_pattern(rf"(?!one )({_AMBIGUOUS_REPEATS}|that){_AGAIN}"),
    variants=(
        (words_pattern(f"({_NEGATED.replace(' ', '|')})nt"), r"\1n't"),
        (words_pattern("(?:o|oh|all) (?:k|kay)|okey"), "OK"),
        (words_pattern(rf"(?<=\b{_NUMBER} )a m"), "am"),
        (words_pattern(rf"(?<=\b{_NUMBER} )p m"), "pm"),
        (words_pattern(_BARE_TIME), r"\1:\2"),
        (words_pattern(rf"(?=too? ){_NO_PAIR}{_NO_COUNT}{_among_digits('too?')}"), "two"),
        (words_pattern(rf"(?=fore? ){_NO_COUNT}{_among_digits('fore?')}"), "four"),
        (words_pattern(rf"(?=right |ate ){_among_digits('right|ate')}"), "eight"),
        (words_pattern(rf"(?=of ){_among_digits('of')}"), "oh"),
        (
            words_pattern(
                rf"(?=won |and {_DIGIT} {_DIGIT}\b){_NO_PAIR}{_NO_COUNT}{_among_digits('and|won')}"
            ),
            "one",
        ),
    ),
    questions=words_pattern(
        rf"(?!should you|may you|were i)(?:{_AUXILIARY}) (?:you|i|we|he|she|they|there)"
        r"|(?:is|was|does|did|will|would|can|could) (?:it|that|this)"
        rf"|(?:what|where|when|why|who|how|what time) (?:{_AUXILIARY}) (?:you|i|we|he|she|they|the)"
        r"|how (?:much|many|about)"
    ),
    numerals=NUMBER_WORDS,
    negations=frozenset(_NEGATIONS),
    units=_UNITS,
    quantifiers=frozenset(_QUANTIFIERS.split("|")),
    meaning=EnglishRules(),
    negative_affixes=LazyPattern(
        r"\b(?:un(?!der|i[tvoqf]|til|cle)|non|dis(?=[ahlor]|con|com)"
        r"|i(?:m(?=pos|pol|pat|prop)|l(?=leg)|r(?=re)|n(?=corr|conv|comp|val|acc|suff|ex|ed|act)))"
        r"(?=\w{3})|(?<=\w{3})(?:less|free)\b|\bnon "
    ),
    garbled_numbers=words_pattern(
        rf"(?<=\b{_NUMBER} )(?!{_NUMBER} |point |dash )\w{{4,}}(?= {_NUMBER}\b)"
        rf"|(?:fore?|won|ate)(?= po[iy]\w* {_NUMBER}\b)"
    ),
    phonetics=Phonetics(
        _GRAPHEMES,
        substitution_costs={
            " -": 0.3,
            **dict.fromkeys(("sz", "iyI", "sx", "aA", "oO", "iY", "@R"), 1.5),
            **dict.fromkeys(("aAe", "eiI", "oOu", "ao", "@aeou", "AI", "AY"), 2.1),
            **dict.fromkeys(("bv", "mnN", "dt", "gk", "bp", "rR"), 2.3),
            **dict.fromkeys((_VOWELS, "SCj", "uw", "fv", "kx"), 3.0),
            **dict.fromkeys(("bpvf", "dtT", "fT", "vw", "sSx", "ptkh", "lrR"), 3.6),
            **dict.fromkeys(("szSCjTxk", "lrwy", "bdgmvT", f"{_VOWELS}_Rl", "dln"), 4.3),
        },
        deletion_costs={"-_": 0.7, " R": 1.7, _VOWELS: 3.0, "hwytd": 3.2, "lnsz": 3.8},
    ),
    find_numbers=find_numbers,
    spell_number=spell_number,
)
