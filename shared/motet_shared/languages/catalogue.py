"""The name and the usual scripts of common languages. Others work too, and go by their codes."""

_BY_SCRIPTS = {
    "Latin": "ca:Catalan cs:Czech da:Danish de:German en:English es:Spanish et:Estonian "
    "fi:Finnish fr:French hr:Croatian hu:Hungarian id:Indonesian it:Italian lt:Lithuanian "
    "lv:Latvian ms:Malay nb:Norwegian nl:Dutch pl:Polish pt:Portuguese ro:Romanian sk:Slovak "
    "sl:Slovenian sv:Swedish sw:Swahili tl:Tagalog tr:Turkish vi:Vietnamese",
    "Arabic": "ar:Arabic fa:Persian ur:Urdu",
    "Bengali": "bn:Bengali",
    "Cyrillic": "bg:Bulgarian ru:Russian uk:Ukrainian",
    "Devanagari": "hi:Hindi mr:Marathi ne:Nepali",
    "Greek": "el:Greek",
    "Han": "lzh:Literary_Chinese wuu:Wu yue:Cantonese zh:Chinese",
    "Han Hiragana Katakana": "ja:Japanese",
    "Hangul": "ko:Korean",
    "Hebrew": "he:Hebrew",
    "Khmer": "km:Khmer",
    "Lao": "lo:Lao",
    "Myanmar": "my:Burmese",
    "Tamil": "ta:Tamil",
    "Thai": "th:Thai",
    "Tibetan": "bo:Tibetan",
}

CATALOGUE = {
    code: (name.replace("_", " "), tuple(scripts.split()))
    for scripts, entries in _BY_SCRIPTS.items()
    for code, name in (entry.split(":") for entry in entries.split())
}

UNSPACED_SCRIPTS = ("Han", "Hiragana", "Katakana", "Khmer", "Lao", "Myanmar", "Thai", "Tibetan")


def script_class(scripts: tuple[str, ...]) -> str:
    """A character class, for the `regex` package, of everything in some scripts."""
    return "[" + "".join(rf"\p{{{script}}}" for script in scripts) + "]"
