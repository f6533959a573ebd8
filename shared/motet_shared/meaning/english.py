"""How English expresses negations, numbers and key terms."""

import re
from collections.abc import Iterator
from decimal import Decimal

from motet_shared.languages.en import AVOIDED
from motet_shared.meaning.facts import (
    CONCEPT_KINDS,
    NEGATION,
    NUMBER,
    POLAR,
    WEEKDAYS,
    Concept,
    Fact,
    MeaningRules,
    concept_fact,
)
from motet_shared.numerals.english.cardinals import (
    NUMBER_WORDS,
    ORDINALS,
    SCALES,
    TEENS,
    TENS,
    UNITS,
    cardinal_pattern,
    parse_cardinal,
)
from motet_shared.numerals.values import HALF
from motet_shared.text.spans import MASK

_WORD = re.compile(r"[a-z]+|[$£€¥]|\d")
_SPACE_BEFORE_MARK = re.compile(" (?=[',.?!])")

_NEGATORS = "not|no|never|none|nothing|nobody|nowhere|neither|without|cannot"
_PREFIXED = (
    "unable|unavailable|unmarried|unpaid|unsafe|unacceptable|unopened|unused|unsweetened|unsalted"
    "|uncomfortable|unclear|unconfirmed|unnecessary|unsuitable|unsuccessful|unhappy|unsatisfied"
    "|unfriendly|unhelpful|unhealthy|unfair|unpleasant|unlikely|uncertain|unsure|unaware|unwilling"
    "|unwell|unconscious|uncooked|uninsured|unattended|dissatisfied|impossible|impolite|illegal"
    "|invalid|incorrect|inconvenient|incomplete|insufficient|inaccessible|inedible"
    "|nonsmoking|nonrefundable|nonalcoholic|forbidden|prohibited"
)
_NEGATION_CUES = frozenset(f"{_NEGATORS}|{_PREFIXED}".split("|")) | {"t", "non", "nor", "nope"}
_FREE_OF = rf"[a-z]+\ ?-\ ?free|(?:{AVOIDED})\ free"
_AUXILIARY = "do|does|did|is|are|was|were|am|can|could|would|will|shall|should|may|have|has|must"
_PERSON = "i|you|he|she|it|we|they|there|that|this"

# The first alternative that matches decides. A group's name is the concept that can stand for the
# negation. `idiom` negates nothing, and `answer` need not be repeated before a negated verb.
_NEGATION = re.compile(
    rf"""\b(?:
    (?P<idiom>not\ (?:only|just|(?:too\ |so\ |that\ )?bad)|or\ not|why\ (?:not|don't)
        |no\.\ ?(?=[\d{MASK}])
        |no\ (?:matter|wonder|doubt|sooner|problem|worries)|never\ mind|not\ at\ all|non-?stop
        |(?:can't|cannot|couldn't)\ (?:wait\ to|help\ (?:but|\w+ing)|agree\ more|be\ better|thank)
        |(?:can't|cannot)\ miss\ it|don't\ mention\ it|(?:nothing|none|no\ choice)\ (?:but|other)
        |(?<=,\ )\w+n't\ (?:{_PERSON})(?:\ \w+)?\?
        |(?:^|(?<=[.,?!]\ ))\w+n't\ (?=(?:{_PERSON})\b.*\?))
    |(?P<answer>no(?=\ ?[,.!]|$)|nope|nor|no(?=\ thank))
    |(?P<only>(?:\w+n't|not|cannot)(?=(?:\ [^\s,.]+){{0,7}}\ (?:until|till|unless|anything\ but)\b))
    |(?P<soon>(?:not|won't\ (?:be|take))\ (?:too\ |very\ )?long)
    |(?P<unwell>(?:\w+n't|not)\ (?:feel(?:ing)?\ |look(?:ing)?\ )?(?:very\ |so\ |too\ )?well)
    |(?P<broken>(?:\w+n't|not)\ work(?:ing)?)
    |(?P<free>no\ (?:extra\ |additional\ )?(?:charge|cost|fee)|toll-free)
    |(?P<forget>(?:\w+n't|not)\ (?:remember|forget))
    |(?P<within>(?:no|not)\ (?:more|later|less|longer)\ than)
    |(?P<prefixed>{_PREFIXED}|{_FREE_OF})
    |\w+n't|(?<=')t|{_NEGATORS}|non(?=-)
    )(?![a-z])""",
    re.VERBOSE,
)

_NOT_NEGATED_UN = "der|i[tvoqf]|til|cle|less"
_IMPLIED_NEGATION = (
    rf"\b(?:un(?!{_NOT_NEGATED_UN})[a-z]{{3,}}|non\w+|dis(?!c(?!om|on)|t[ar]|h|p|ea)\w{{4,}}|[a-z]{{3,}}less(?:ly|ness)?"
    r"|im(?:poss|pol|pat|prop|mat|mor)\w+|in(?:corr|conv|exp|comp|suff|val|acc|adeq|appro|cap|sec|vis)\w+"
    r"|illegal\w*|irre\w+|forbid\w*|prohibit\w*|ban(?:ned)?|avoid\w*|refrain|fail\w*|lack\w*"
    r"|hardly|barely|scarcely|seldom|rarely|few|refus\w+|den(?:y|ied|ies)|declin\w+|reject\w*"
    r"|stop(?:ped)?|quit|hates?|wrong|miss(?:ed|ing)?|lost|gone|absent"
    r"|(?:out|short) of|(?:sold|run|ran) out"
    r"|keep (?:off|out|away|from)|yet|doubt|ignor\w+|except|unless|against|instead"
    r"|rather than|beyond|off limits|anything but|exclud\w+|intoleran\w+|skip"
    r"|(?:keep|hold|stay) still|keep the change|take your time|too late"
    r"|too\ \w+\ (?:to|for)|no|not|nor|\w+n't)\b"
)

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name: number for number, name in enumerate(_MONTHS.split(), 1)}
_ORDINAL_NUMBERS = {word: parse_cardinal([word]) for word in (*ORDINALS, "thirtieth")}
_UNIT_WORD = "|".join([*UNITS, *ORDINALS[:9]])
_CARDINAL = cardinal_pattern(
    rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{_UNIT_WORD})\b)?|{'|'.join([*TEENS, *UNITS])})\b",
    "a",
    r"[ -]hundred\b",
    rf" (?:{'|'.join(SCALES)})\b",
    " (?:and )?",
    " ",
)
_NUMBER = re.compile(
    rf"(?=[\dadefhjmnostz])(?:(?P<digits>\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,9}})?)"
    rf"(?: (?P<scale>hundred|{'|'.join(SCALES)})\b)?"
    rf"|\b(?:(?P<words>{_CARDINAL})"
    rf"|(?P<single>{'|'.join([*_ORDINAL_NUMBERS, *_MONTH_NUMBERS])}|half|zero)\b))"
)
_HALF = re.compile(r"\bhalf(?= (?:an?|the|of) (?!hour))")
_AMBIGUOUS = frozenset(("one", "first", "second", "may", "march", "half", "zero"))
"""Words that are often no number at all."""
_NUMBER_CUES = {*NUMBER_WORDS, *_ORDINAL_NUMBERS, *_MONTH_NUMBERS, *"0123456789"} - _AMBIGUOUS
_ALLOWED_NUMBERS = {
    word: [*map(Decimal, values.split())]
    for words, values in {
        "a an per each every single once another next alone": "1",
        "both twice double couple pair twin twins few several some between again": "2",
        "few several some triple": "3",
        "half thirty": "0.5 30",
        "quarter": "15 45 4 0.25",
        "quarters": "45 4",
        "dozen": "12 10",
        "dozens decade decades tens": "10",
        "noon midday midnight": "12 0",
        "fortnight": "2 14",
        "hundred hundreds century": "100",
        "thousand thousands": "1000 10000",
        "thirds": "3",
        "fourths": "4",
        "fifths": "5",
    }.items()
    for word in words.split()
}
_BEFORE_UNIT = rf"(?:\d|{MASK}|\b(?:{'|'.join(NUMBER_WORDS)}))(?: more)?[ -]{{0,2}}"

_HOUR_WORD = "|".join([*UNITS, *TEENS[:3]])
_CONTEXTUAL_CUES = {"when", "where", "why", "much", "time", "turn", "clock", "floor", "check"}
_CONTEXTUAL_CUES |= {"until", "till", "lift", "lifts", *WEEKDAYS}
_DAY = rf"(?:{'|'.join(day[:3] for day in WEEKDAYS)})\w*\.?"
_DAY_TO_DAY = rf"\b{_DAY} ?(?:to|through|thru|until|till|[-–]) ?{_DAY}"
_CONTEXTUAL = (
    r"(?:^|[,.?!] )(?:(?P<when>when|what time)|(?P<where>where)|(?P<why>why)|(?P<price>how much))"
    rf"(?=(?:'s| (?:{_AUXILIARY})) [^,.]*\?)|\bturn (?:(?P<left>left)|(?P<right>right))\b"
    rf"|(?P<oclock>o'clock)|(?:th|nd|rd|{MASK}) (?P<floor>floor)\b"
    r"|(?:n't|\bnot|cannot)(?=(?: [^\s,.]+){0,7} (?P<until>until|till)\b)"
    rf"|(?P<days>{_DAY_TO_DAY}day)\b"
    r"|\bthe (?P<elevator>lifts?)\b|\b(?:(?P<check_in>check in)|(?P<check_out>check out))"
    r"(?=[,.?!]|$| (?:at|by|to|of|now|today|tomorrow|early|late|before|after|please)\b)"
)


def _clock_time(hour: str) -> str:
    """A pattern for the words that show a number to be a time of day."""
    return (
        r"\b(?:at|by|until|till|before|after|from|to|around|about|since|past|between|is|it's)"
        rf" (?:{hour})(?![\w{MASK}]| \w+[^su]s\b)"
        r"|clock|\b[ap]\.?m\b|\d[ap]\.?m|:\d|noon|night|morning|evening|tomorrow|sharp|point|hour"
    )


_CONCEPTS = {
    "yuan": Concept("yuan rmb cny renminbi kuai", "¥"),
    "dollar": Concept("dollar dollars usd", r"\$|bucks?"),
    "sterling": Concept("£ gbp quid sterling", "pound"),
    "pound": Concept("pound pounds", r"£|gbp|quid|lbs?\b"),
    "euro": Concept("euro euros eur €"),
    "yen": Concept("yen jpy", "¥"),
    "cent": Concept("cent cents", r"penny|pence|\.\d\d"),
    "minute": Concept("minute minutes", r"\bmins?\b|hour|:\d"),
    "hour": Concept("hour hours", r"\bhrs?\b|\dh\b|minutes|clock"),
    "day": Concept("day days", r"\w+day|daily|week|night"),
    "night": Concept("night nights", r"night|evening"),
    "week": Concept("week weeks", r"week|fortnight|days"),
    "month": Concept("month months", r"month|quarter|year"),
    "year": Concept("year years", rf"year|annual|decade|centur|months|\d{{4}}|grade|{MASK}"),
    "kilogram": Concept("kg kilo kilos kilogram kilograms"),
    "gram": Concept("gram grams", r"\d ?g\b"),
    "jin": Concept("jin catty catties", r"kilo|kg|gram|pound"),
    "kilometre": Concept("km kilometer kilometers kilometre kilometres", "kph"),
    "mile": Concept("mile miles", "mph"),
    "metre": Concept("meter meters metre metres", r"\d ?c?m\b|met(?:er|re)"),
    **{
        day: Concept(
            f"{day} {day}s", rf"\b{day[:3]}\b|weekend" if day[0] == "s" else rf"\b{day[:3]}"
        )
        for day in WEEKDAYS
    },
    "tomorrow": Concept("tomorrow", "next|future"),
    "yesterday": Concept("yesterday", "last"),
    "allergy": Concept("allergy allergies allergic", "allerg|intoleran|fever|sensitiv"),
    "ambulance": Concept("ambulance", "paramedic|emergency"),
    "police": Concept("police policeman policemen", r"police|\bcops?\b|officer|patrol"),
    "pregnant": Concept("pregnant pregnancy", "expect|baby|month"),
    "peanut": Concept("peanut peanuts"),
    "nut": Concept("", "nut"),
    "shrimp": Concept("shrimp shrimps prawn prawns", "lobster|crayfish|crawfish|shellfish"),
    "seafood": Concept("seafood", "fish"),
    "gluten": Concept("gluten"),
    "pork": Concept("pork", "pig|ham|bacon|meat"),
    "sesame": Concept("sesame"),
    "vegetarian": Concept("vegetarian vegan", "vegetable|veggie|meat"),
    "penicillin": Concept("penicillin"),
    "insulin": Concept("insulin"),
    "diabetes": Concept("diabetes diabetic"),
    "asthma": Concept("asthma asthmatic"),
    "bleeding": Concept("bleeding", "ble[e]?d|blood|ha?emorrhag"),
    "fire": Concept("", "fire|burn|flame|blaze"),
    "outage": Concept(
        "outage blackout", r"\b(?:off|cut|out|no|shut\w*|suspend\w*|fail\w*|down|lost|without)\b"
    ),
    "elevator": Concept("elevator elevators", r"\blifts?\b|escalator"),
    "oclock": Concept("", _clock_time(rf"\d+|{_HOUR_WORD}")),
    "oclock_of_span": Concept("", _clock_time(MASK)),
    "floor": Concept("", "floor|level|stor[ei]|layer|deck|tier|ply|basement"),
    "ordinal": Concept(
        "",
        rf"(?:\d|{MASK}|[rfxnheu]|ie)th\b|third|\d(?:st|nd|rd)|ty[ -](?:first|second)"
        r"|chapter|page|row|lesson|number|no\.|line|platform|gate|unit|part|item|day|terminal",
    ),
    "calendar_year": Concept("", r"\b(?:1\d|20)\d\d\b|year|annual|decade|centur"),
    "how_about": Concept(
        "",
        r"\bhow(?:'s| (?!much|many|long|far|(?:do|can|should) (?:i|we)\b))|what about|think"
        r"|\blike\b|let's|why (?:not|don't)|shall|\bok|all right|suggest|what do you say|what if"
        r"|could|would",
    ),
    "age": Concept(
        "", r"old|\bage|year|under|over|turn|birthday|teen|ties|'m |\b(?:am|is|was|at) "
    ),
    "approximate": Concept("", r"\b(?:or|to|few|couple|several|about|some|around)\b|\d-\d"),
    "reduction": Concept("", r"\boff\b|minus|less|save|discount|reduc|subtract|lose|lost|deduct"),
    "days": Concept("", rf"{_DAY_TO_DAY}|between {_DAY} and|weekday"),
    "left": Concept("", r"\bleft"),
    "right": Concept("", r"\bright"),
    "gratis": Concept("", r"free|complimentary|included|on the house|waive|charge|cost|\bfees?\b"),
    "deposit": Concept("", "deposit"),
    "check_out": Concept("", r"check\w*[ -]?(?:\w+ )?out|leav|vacat|depart"),
    "morning": Concept("", rf"morning|a\.?m\b|:\d|{MASK}|noon"),
    "afternoon": Concept("", rf"afternoon|p\.?m\b|:\d|{MASK}|tea|evening|day|later"),
    "before_meals": Concept("", "before|prior|pre|empty|appetizer|starter|aperitif"),
    "after_meals": Concept("", "after|dessert|post"),
    # These stand for a negation in another language.
    "unwell": Concept("", r"\b(?:sick|ill|bad|hurt|pain|upset|sore|wrong|terrible|awful|\w*ache)"),
    "bad": Concept("", r"\b(?:bad|poor|terrible|awful|hard|difficult|wors|low|weak|rough|upset)"),
    "angry": Concept("", r"\b(?:angry|upset|sad|mad|annoy|complain|blue|down|gloom)"),
    "different": Concept("", r"differ|var[iy]|other|separate|distinct|chang"),
    "only": Concept("", r"\b(?:only|just|until|under|within|less than|almost|nearly)"),
    "soon": Concept("", r"\b(?:soon|short|recent|just|while|ago|near|close|quick|brief|new)"),
    "broken": Concept("", r"\b(?:broke|dead|down|stuck|jam|fault|expir)"),
    "free": Concept("", r"\b(?:free|complimentary|included|on the house)"),
    "forget": Concept("", r"forg[eo]t|remember|be sure|make sure"),
    "within": Concept("", r"\b(?:within|under|up to|at (?:most|least)|by|max|below|or)"),
    "busy": Concept("", r"\b(?:busy|tied up|booked|occupied)"),
    "wonder": Concept("", r"\b(?:wonder\w*|whether|if)\b|\?"),
    "still": Concept("", r"\b(?:still|before|yet|under|early|only)\b"),
    "either": Concept(
        "", r"\b(?:any|either|whatever|whichever|fine|okay|ok|all right|alright|up to you)"
    ),
    "broke": Concept("", r"\b(?:broke|dead|flat|died|empty|free|vacant|poor)"),
}

_WH = r"wh(?:at|ere|en|o|om|ose|ich|y)|how(?! (?:are|is|'s|about|was)|'s)"
_CLAUSE = re.compile(r"[^,.;:?!]+[,.;:?!]?")
_OPENER = r"\s*(?:(?:and|so|but|then|well|ok|okay|now|also|excuse me|hi|hello|sorry) )*"
_WH_CLAUSE = re.compile(rf"{_OPENER}(?:(?:at|in|on|to|from|for|by|with) )?(?:{_WH})(?! about)\b")
_POLAR_CLAUSE = re.compile(rf"{_OPENER}(?:(?:{_AUXILIARY}|\w+n't) |any|how|what about)")
_REQUEST = re.compile(r"\b(?:please|wonder\w*|if|whether|like to|mind|let)\b")


class EnglishRules(MeaningRules):
    negators = frozenset([*_NEGATION_CUES, "'t"]) - {"t"}
    concepts = _CONCEPTS
    contextual = _CONTEXTUAL
    implied_negation = _IMPLIED_NEGATION

    def plain(self, text: str) -> str:
        return _SPACE_BEFORE_MARK.sub("", super().plain(text).replace("’", "'"))

    def stated(self, text: str) -> list[Fact]:
        words, facts = set(_WORD.findall(text)), []
        if "free" in words or not _NEGATION_CUES.isdisjoint(words):
            for match in _NEGATION.finditer(text):
                if match.lastgroup != "idiom":
                    facts.append(Fact(NEGATION, match.lastgroup or "", match[0]))
        if not _NUMBER_CUES.isdisjoint(words):
            facts += (each for each in _numbers(text) if each.words not in _AMBIGUOUS)
        if "half" in words:
            facts += (Fact(NUMBER, HALF, half) for half in _HALF.findall(text))
        for word in sorted(self._concept_of.keys() & words):
            concept = self._concept_of[word]
            is_unit = CONCEPT_KINDS.get(concept) == NUMBER
            if not is_unit or re.search(rf"{_BEFORE_UNIT}{word}\b(?![ -]old)", text):
                facts.append(concept_fact(concept, word))
        return facts if _CONTEXTUAL_CUES.isdisjoint(words) else facts + self._contextual_facts(text)

    def allowed_numbers(self, text: str) -> list[Decimal]:
        values = super().allowed_numbers(text)
        values += (each for word in _WORD.findall(text) for each in _ALLOWED_NUMBERS.get(word, ()))
        for _, value, words in _numbers(text):
            if words in _AMBIGUOUS:
                values.append(Decimal(value))
            elif (
                " " in words
            ):  # "seven thirty-five" may be two numbers, and "two hundred" 2 hundreds
                values += (Decimal(parse_cardinal([word])) for word in re.split("[ -]", words))
        return values

    def allows(self, text: str, concept: str) -> bool:
        return _may_ask_yes_or_no(text) if concept == POLAR else super().allows(text, concept)

    def implied_negations(self, text: str) -> int:
        return super().implied_negations(_NEGATION.sub(_without_negator, text))


def _without_negator(match: re.Match[str]) -> str:
    """A stated negation is counted already. An idiom can translate one, unless it is a tag."""
    return match[0] if match.lastgroup == "idiom" and "bad" not in match[0] else ""


def _numbers(text: str) -> Iterator[Fact]:
    for match in _NUMBER.finditer(text):
        if digits := match["digits"]:
            scale = parse_cardinal(["a", match["scale"]]) if match["scale"] else 1
            value = Decimal(digits.replace(",", "")) * scale
        elif word := match["single"]:
            value = Decimal(_MONTH_NUMBERS.get(word) or _ORDINAL_NUMBERS.get(word, 0))
        else:
            value = Decimal(parse_cardinal(re.split("[ -]", match["words"])))
        yield Fact(NUMBER, value, match[0])


def _may_ask_yes_or_no(text: str) -> bool:
    """False for a statement, and for a question that begins with "where" or the like."""
    clauses = _CLAUSE.findall(text)
    if any(map(_POLAR_CLAUSE.match, (each for each in clauses if not _WH_CLAUSE.match(each)))):
        return True
    if any(map(_WH_CLAUSE.match, clauses)):
        return any(each.endswith("?") and not _WH_CLAUSE.match(each) for each in clauses)
    return "?" in text or bool(_REQUEST.search(text))
