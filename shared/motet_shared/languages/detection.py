"""Language detection: by script, or by langid.py among languages that share one."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from motet_shared.languages import language
from motet_shared.languages.catalogue import UNSPACED_SCRIPTS, script_class
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.protected import VERBATIM
from motet_shared.text.spans import find_spans, mask_spans

_SAMPLE = 1000
"""How many characters of a text are examined."""
_LATIN_NAME = LazyPattern(r"\p{Latin}*\p{Lu}(?<=\p{Latin})\p{Latin}*")
_NAME_WEIGHT = 0.25
"""Names in Latin letters turn up in every language, so they count for less than other words."""


class Detection(NamedTuple):
    language: str
    confidence: float
    """From 0 to 1."""


def detect_language(text: str, among: Sequence[str]) -> Detection | None:
    """None if the text has no word in a script of those languages, as with `42` or a link."""
    sample = text.lstrip()[:_SAMPLE]
    sample = mask_spans(sample, find_spans(sample, VERBATIM))
    words = {code: _word_count(sample, language(code).scripts) for code in among}
    most = max(words.values(), default=0)
    if not most:
        return None
    share = min(1.0, most / _word_count(sample, ()))
    leaders = [code for code, count in words.items() if count == most]
    if len(leaders) == 1:
        return Detection(leaders[0], share)
    best, probability = _identify(sample, leaders)
    return Detection(best, share * probability)


def _word_count(text: str, scripts: tuple[str, ...]) -> float:
    """Counts the words in `scripts` (empty for all), or the characters where unspaced."""
    count = len(_word(scripts).compiled.findall(text))
    if scripts and "Latin" not in scripts:
        return count
    return count - (1 - _NAME_WEIGHT) * min(count, len(_LATIN_NAME.compiled.findall(text)))


@cache
def _word(scripts: tuple[str, ...]) -> LazyPattern:
    letter = rf"[\p{{L}}&&{script_class(scripts)}]" if scripts else r"\p{L}"
    unspaced = script_class(UNSPACED_SCRIPTS)
    return LazyPattern(rf"[{letter}&&{unspaced}]|(?:[{letter}--{unspaced}]\p{{M}}*+)++")


def _identify(text: str, codes: Sequence[str]) -> Detection:
    ranked = dict(_identifier().rank(text.lower()))
    odds = {code: ranked.get(code, 0.0) + 1e-30 for code in codes}
    best = max(codes, key=odds.__getitem__)
    return Detection(best, odds[best] / sum(odds.values()))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
