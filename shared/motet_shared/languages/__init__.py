"""Language codes and pairs, and the `Language` for each code."""

import re
from functools import cache, lru_cache

from motet_shared.errors import InputError
from motet_shared.languages.ar import Arabic
from motet_shared.languages.base import Language
from motet_shared.languages.catalogue import CATALOGUE
from motet_shared.languages.en import English
from motet_shared.languages.es import Spanish
from motet_shared.languages.it import Italian
from motet_shared.languages.ja import Japanese
from motet_shared.languages.zh import Chinese

__all__ = ["Language", "language", "parse_pair", "resolve_language", "resolve_script"]

_LANGUAGES: dict[str, type[Language]] = {
    "ar": Arabic,
    "en": English,
    "es": Spanish,
    "it": Italian,
    "ja": Japanese,
    "zh": Chinese,
}
_ALIASES = {"zt": "zh", "fil": "tl"}
"""LibreTranslate's code for traditional Chinese, and the catalogue's for Filipino."""

_CACHE_SIZE = 32
_TAG = re.compile(r"([a-z]{2,3}(?:[-_][a-z]{3})?)(?:[-_][a-z0-9]{2,8}){0,3}")
# In a pair, a subtag follows an underscore, or cannot be taken for a language: zh-Hans, zh-CN.
_PAIRED_TAG = r"[A-Za-z]{2,3}(?:_\w+|-(?:[A-Za-z]{4}|[A-Z]{2}|\d{3}))*"
_PAIR = re.compile(f"({_PAIRED_TAG})-({_PAIRED_TAG})")


@lru_cache(_CACHE_SIZE)
def resolve_language(code: str) -> str:
    """The language of a code in any spelling: `zh` for `zh-CN`, `zh_Hans`, `zho` or `ZH`."""
    tag = _TAG.fullmatch(code.strip().lower())
    if not tag:
        raise InputError(f"{code[:40]!r} is not a language code: use one such as en, zh or zh-CN")
    if tag[1] in CATALOGUE:
        return tag[1]
    import langcodes  # only now, since a command that has no need of it starts sooner

    found = langcodes.Language.get(tag[1]).prefer_macrolanguage().language or tag[1][:3]
    return _ALIASES.get(found, found)


@lru_cache(_CACHE_SIZE)
def resolve_script(code: str) -> str:
    """`Hant` for `zh-Hant`, `zh-TW` or `zt`, `Hans` for other Chinese, and else empty."""
    return language(code).script_for(re.split("[-_]", code.strip().lower()))


def parse_pair(pair: str) -> tuple[str, str]:
    """The source and target language of a pair such as `zh-en`."""
    codes = _PAIR.fullmatch(pair.strip())
    if not codes:
        raise InputError(f"{pair[:40]!r} is not a language pair: write source-target, as in zh-en")
    source, target = map(resolve_language, codes.groups())
    if source == target:
        raise InputError(f"{pair!r} names one language twice: write source-target, as in zh-en")
    return source, target


def language(code: str) -> Language:
    return _language(resolve_language(code))


@cache
def _language(code: str) -> Language:
    return _LANGUAGES.get(code, Language)(code)
