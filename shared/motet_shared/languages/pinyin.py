"""Recognises and writes words in Pinyin."""

import re

_SYLLABLE = (
    "(?:[zcs]h|[bpmfdtnlgkhrzcsw])(?:ang|eng|ong|a[ino]?|e[in]?|ou?)"
    "|(?:[zcs]h|[dtnlgkhrzcs])u(?:ang|an|ai|[aino])?|[bpmfw]u|(?:[zcs]h|[rzcs])i"
    "|[bpmdtnljqx]i(?:ang|ong|a[no]?|ng?|[eu])?|[jqxy]u(?:an|[en])?|[nl][üv]e?"
    "|y(?:ang|ong|ing|a[no]?|ou|in?|e)"
)
_WORD = re.compile(f"(?:{_SYLLABLE}|a[ino]|ou|er)(?:[-']?(?:{_SYLLABLE})){{0,3}}")
_OPEN_SYLLABLE = re.compile(" (?=[aeo])")  # takes an apostrophe, as in Xi'an


def to_pinyin(word: str) -> str:
    """A Chinese word as a name. Empty if a character has no reading."""
    from pypinyin import lazy_pinyin  # loads large tables

    spelled = _OPEN_SYLLABLE.sub("'", " ".join(lazy_pinyin(word))).replace(" ", "")
    return spelled.replace("v", "ü").capitalize() if spelled.isascii() else ""


def is_pinyin(word: str) -> bool:
    """Whether a word is up to four syllables of Pinyin."""
    return bool(_WORD.fullmatch(word.lower()))
