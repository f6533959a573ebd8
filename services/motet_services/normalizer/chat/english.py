"""English chat: missing apostrophes, short spellings, and questions without their mark."""

import re
from collections.abc import Iterator, Sequence

from motet_services.normalizer.chat.rules import ChatRules, respelling
from motet_shared.languages.replacements import parse_table
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spans import MASK, TextSpan

_CONTRACTIONS = """
    don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't couldn't wouldn't
    shouldn't mustn't needn't ain't I'm I've you're you've you'll you'd we've they're they've
    they'll they'd he's she's it'll it'd that's that'll there's here's what's where's when's who's
    how's why's would've could've should've o'clock ma'am
"""
_SPELLINGS = {each.replace("'", "").lower(): each for each in _CONTRACTIONS.split()} | parse_table(
    """
    pls=please plz=please plse=please pliz=please thx=thanks thnx=thanks thanx=thanks tks=thanks
    thks=thanks tnx=thanks tysm=thank_you_so_much tyvm=thank_you_very_much thankyou=thank_you
    tmrw=tomorrow tmr=tomorrow tmw=tomorrow tmrrw=tomorrow tomoro=tomorrow 2moro=tomorrow
    2morrow=tomorrow 2mrw=tomorrow 2day=today tonite=tonight 2nite=tonight 2night=tonight
    nite=night nites=nights yday=yesterday wknd=weekend bday=birthday l8r=later l8=late gr8=great
    asap=as_soon_as_possible btw=by_the_way idk=I_don't_know dunno=don't_know imo=I_think
    imho=I_think tbh=to_be_honest fyi=for_your_information brb=I'll_be_right_back
    omw=I'm_on_my_way omg=oh_my_god nvm=never_mind lmk=let_me_know ttyl=talk_to_you_later
    gonna=going_to wanna=want_to gotta=have_to lemme=let_me gimme=give_me kinda=kind_of
    sorta=sort_of outta=out_of w/o=without b/c=because cuz=because coz=because bcoz=because
    bcuz=because becuz=because tho=though altho=although thru=through abt=about ppl=people
    sry=sorry srry=sorry soz=sorry msg=message msgs=messages pic=picture pics=pictures
    appt=appointment rsvn=reservation bfast=breakfast brekkie=breakfast smth=something
    sth=something rly=really prolly=probably shud=should cud=could wud=would wat=what wut=what
    wats=what's wen=when wer=where hav=have luv=love gud=good urs=yours urself=yourself
    u're=you're u'll=you'll u've=you've u'd=you'd okie=OK kk=OK alot=a_lot noone=no_one
    dnt=don't dosent=doesn't dosnt=doesn't doesent=doesn't dosen't=doesn't didint=didn't
    cnt=can't cannt=can't aircon=air_conditioning
    """
)
_ALSO_NAMES = frozenset(("wat", "wen", "wer", "tho", "pic", "hav", "luv", "nite", "msg", "cud"))
"""With a capital, these are names: Wat Pho, Wen Li, MSG."""

_OPENING = (
    r"(?<=(?:^|[\n.,!?;:\"“(]|\b(?:ok|okay|yes|yeah|no|hi|hello|hey|sorry|thanks|thx)) {0,3})"
)
_CLAUSE = (
    rf"(?:{_OPENING}|(?<=\b(?:and|but|so|then|or|if|think|guess|hope|because|bc|cuz|btw|maybe) ))"
)
_ADVERB = "(?:(?:just|also|really|probably|never|not|only|still|definitely) )?"
_VERB = (
    "be|have|take|pay|need|wait|arrive|stay|leave|check|call|send|bring|get|go|come|see|try|do|let"
    "|meet|pick|give|ask|book|order|buy|use|make|tell|find|look|think|walk|eat|put|keep|return|text"
)
_AUXILIARY = "am|is|are|was|were|do|does|did|can|could|will|would|shall|should|may|have|has"
_PREDICATE = (
    "a|an|the|not|no|too|so|ok|okay|my|your|our|me|in|on|at|for|from|about|been|here|there|just"
    "|already|still|all|gonna|because|really"
)
_STATE = "welcome|right|wrong|late|early|ready|sure|sorry|lost|done|fine|open|closed|very|hungry"
_LABELLED = r"(?<!\b(?:letter|plan|type|size|gate|row|block|an|a|the|press|key|vitamin|\w) )"

# For each word that is also something else, its readings and the contexts that call for them.
_IN_CONTEXT = {
    "cant": {"can't": r"(?<!\b(?:the|a|of|such) )cant"},
    "wont": {"won't": r"(?<!\b(?:his|her|their|my|is|was|are|were) )wont"},
    "ill": {
        "I'll": rf"{_CLAUSE}ill {_ADVERB}(?:{_VERB})\b"
        rf"|(?<=\b(?:it|that|now|today|tomorrow|tonight|later) )ill (?:{_VERB})\b"
    },
    "id": {
        "I'd": r"(?<!\b(?:an|my|your|ur|the|his|her|photo|of|any|some|valid) )(?-i:[Ii]d) "
        rf"{_ADVERB}(?:like|love|rather|prefer|appreciate)\b"
        rf"|{_CLAUSE}(?-i:[Ii]d) (?:be|say|better)\b"
    },
    "well": {
        "we'll": rf"{_OPENING}well {_ADVERB}(?:be|have|take|pay|need|arrive|stay|leave|send|bring"
        r"|meet|check|wait)\b(?! (?:care|careful|a (?:good|nice|great|minute|look)|fun))"
        r"(?<!have(?= (?:you|u|they|we)\b))"
    },
    "were": {
        "we're": rf"{_OPENING}(?<!, ?|[\"“] ?)were (?:\w{{2,20}}ing\b(?! \w+s\b)|(?:{_STATE}"
        r"|not|in|on|at|from|here|just|still|already|gonna|so|out|almost)\b)"
    },
    "wed": {"we'd": rf"{_CLAUSE}wed (?:like|love|rather|prefer)\b"},
    "hell": {"he'll": rf"{_CLAUSE}hell (?:{_VERB})\b"},
    "shell": {"she'll": rf"{_CLAUSE}shell (?:{_VERB})\b"},
    "its": {
        "it's": rf"its (?:{_PREDICATE})\b(?!-)"
        rf"|{_CLAUSE}its (?:very \w++(?! (?:is|was|has)\b)|\d|\w{{1,20}}(?: *(?:[\n.,!?]|$)"
        rf"| (?:in|here|outside|now|to)\b))"
        r"(?<!\b(?:and|or) its \w{1,20}.{0,9})"
    },
    "lets": {"let's": rf"{_OPENING}lets (?!(?:you|me|us|them|him|her|it|the|a)\b)"},
    "u": {
        "you": rf"{_LABELLED}(?-i:u)(?! (?:turns?|shaped?|bend|bahn|lock|s|k|\d)\b)"
        rf"|(?<=\b(?:{_AUXILIARY}|r|thank|see|love) )U(?! (?:turn|shape))"
        rf"|{_OPENING}U (?:r|{_AUXILIARY})\b"
    },
    "r": {
        "are": r"(?<=\b(?:u|you|we|they|there|these|those|how|where|what|who|when|why) )(?-i:r) "
        r"|(?<=\b(?:u|you) )r|r (?:u|you|we|they|there)\b|(?<=[a-z]{2}s )(?-i:r) [a-z]{2}"
    },
    "ur": {
        "you're": rf"ur (?:{_PREDICATE}|going|coming|being)\b|ur (?:{_STATE}) *(?:[.,!?\n]|$)",
        "your": r"(?-i:ur) \w|" + _OPENING + r"Ur \w",
    },
    "y": {"why": rf"{_OPENING}y (?:not|r|(?:{_AUXILIARY})(?:n'?t)? (?:u|you|i|we|it|the|my))\b"},
    "c": {"see": r"(?-i:c) (?:u|ya)\b"},
    "ya": {"you": r"(?<=\b(?:see|c|thank|love) )ya"},
    "ty": {"thank you": r"(?-i:ty)"},
    "np": {"no problem": rf"{_OPENING}(?-i:np)"},
    "rn": {"right now": r"(?-i:rn) *(?:[.,!?\n]|$)"},
    "bc": {"because": r"(?<!\d |century |, )(?-i:bc) [a-z]"},
    "b4": {"before": r"(?<!\b(?:gate|seat|room|level|floor|exit|to|at|in|on|is|size) )(?-i:b4) \w"},
    "w/": {"with": r"w/ "},
    "rm": {"room": r"rm \d{2,4}\b(?![.,]\d)(?<!(?-i:RM) \d+)|(?<=\b(?:my|our|ur|your) )rm"},
    "min": {"minute": r"(?<=\b(?:1|a|one) )(?-i:min)", "minutes": r"(?<=\d )(?-i:min)"},
    "mins": {"minutes": "mins"},
    "secs": {"seconds": "secs"},
    "hr": {"hour": r"(?<=\b(?:1|an|one|per) )(?-i:hr)", "hours": r"(?<=\d )(?-i:hr)"},
    "hrs": {"hours": r"(?<!\d{4} |:\d\d )hrs"},
    "wk": {"week": "(?-i:wk)"},
    "wks": {"weeks": "wks"},
    "yr": {"year": r"(?<=(?:\d|\b(?:a|last|next|this|per)) )yr"},
    "yrs": {"years": "yrs"},
}
_READINGS = {
    word: [(reading, LazyPattern(f"(?i){context}")) for reading, context in readings.items()]
    for word, readings in _IN_CONTEXT.items()
}
_CHAT_WORDS = frozenset((*_SPELLINGS, *_READINGS))
_LETTERS = re.compile("[a-z]+")
_CUES = frozenset(max(_LETTERS.findall(word), key=len) for word in _CHAT_WORDS) - {"ll", "re", "ve"}
"""A text without any of these runs of letters has no chat word."""
_WORD = re.compile(r"(?<![\w'’/-])(?<!\w\.)[A-Za-z\d]++(?:['’/][A-Za-z]*+)?+(?![\w/-]|\.\w)")
_GLUED_UNIT = re.compile(r"(\d{1,3})(mins?|hrs?|secs|yrs|wks)")

_SUBJECT = "i|you|we|he|she|it|they|there"
_NOUN_START = f"this|that|these|those|the|my|your|our|his|her|their|a|an|any|some|{MASK}"
_LEAD_IN = (
    r"(?:(?:hi|hello|hey|ok|okay|so|and|but|also|sorry|please|well|yes|no|oh|thanks|excuse me|sir"
    r"|by the way|good (?:morning|afternoon|evening)) ){0,3}"
)
_WH = "(?:what|where|when|why|who|whose|which|how)"
_INVERTED = rf"(?:{_AUXILIARY}|(?:{_AUXILIARY})n 't|can 't|won 't)"
_QUESTION = re.compile(
    rf"(?:^|, ){_LEAD_IN}(?:"
    rf"(?!do it|have it|may you|were i){_INVERTED} (?:{_SUBJECT})\b"
    rf"|(?:is|are|was|does|did|has|can|could|will|would|should) (?:{_NOUN_START})"
    rf"|do (?:the|these|those|my|your) \w+s (?:have|come|need|include|work|go|run|stop)\b"
    rf"|(?!(?<=, )(?:which|who) (?:is|are|was|has|will|'s)){_WH} (?:on earth|the hell|'s|'re"
    rf"|'d|'ll|{_INVERTED}|about|else|not|come)\b"
    r"|how (?:much|many|long|far|old|soon|often)\b|what (?:time|kind|size|floor)\b"
    r"|any(?:(?:one|body) (?:here|there|know|speak|have)|thing else| chance| idea)\b)"
    rf"|^{_LEAD_IN}(?:(?:is|are|does|did|isn 't) (?!not\b)\w|(?:who|which) "
    rf"|(?:what|whose|how) (?:(?!(?:{_SUBJECT}|a|an|to)\b)\w+ ){{1,3}}{_INVERTED} .)"
    rf"|, (?:right|ok|okay)$|\b(?<!n't )(?:can|could|do|would) you \w|\b(?:is|are) there an?y? "
)
_CLAUSE_WORDS = frozenset(
    f"{_SUBJECT}|{_AUXILIARY}|me|us|please|thanks|thank|'t|'m|'re|'ll|need|needs|want".split("|")
)
_LONGEST_LABEL = 4


class EnglishChat(ChatRules):
    def respellings(self, text: str) -> Iterator[TextSpan]:
        if _CUES.isdisjoint(_LETTERS.findall(text.lower())):
            return
        for word in _WORD.finditer(text):
            key = word[0].lower()
            if key in _CHAT_WORDS:
                if standard := _standard(word):
                    yield respelling(*word.span(), _in_case_of(word[0], standard))
            elif key[0].isdigit() and (glued := _GLUED_UNIT.fullmatch(key)):
                units = [*_IN_CONTEXT[glued[2]]]
                yield respelling(*word.span(), f"{glued[1]} {units[0 if glued[1] == '1' else -1]}")

    def final_mark(self, words: Sequence[str]) -> str:
        lowered = [word.lower() for word in words]
        if len(words) > 1 and _QUESTION.search(" ".join(lowered)):
            return "?"
        is_clause = len(words) > _LONGEST_LABEL or not _CLAUSE_WORDS.isdisjoint(lowered)
        is_heading = all(word.istitle() for word in words if len(word) > 3)
        return (
            "." if is_clause and len(words) > 1 and not (is_heading and words[-1].istitle()) else ""
        )


def _standard(word: re.Match[str]) -> str:
    """The standard spelling of a word where it stands, or nothing if it is right as it is."""
    written, key = word[0], word[0].lower()
    if key in _READINGS:
        readings = _READINGS[key]
        fitting = (one for one, rule in readings if rule.compiled.match(word.string, word.start()))
        return next(fitting, "")
    is_acronym = written.isupper() and len(key) <= 3 and not word.string[:200].isupper()
    if (is_acronym and key not in ("pls", "plz", "thx", "btw", "fyi", "omg", "idk")) or (
        key in _ALSO_NAMES and written != key
    ):
        return ""
    return _SPELLINGS[key]


def _in_case_of(written: str, standard: str) -> str:
    """Keeps a first capital, which may be what shows that a sentence starts."""
    return standard[0].upper() + standard[1:] if written.istitle() else standard
