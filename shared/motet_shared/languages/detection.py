"""Language detection: by script, and then by langid.py and word lists.

A short text says little about its language, so one that is served gets the benefit of any doubt.
"""

import re
from collections.abc import Container, Sequence
from functools import cache
from typing import Any, NamedTuple

from motet_shared.documents import MixedLines
from motet_shared.languages import language
from motet_shared.languages.catalogue import CATALOGUE, UNSPACED_SCRIPTS, script_class
from motet_shared.languages.pinyin import is_pinyin
from motet_shared.languages.word_lists import LISTED_LANGUAGES, common_words
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.protected import VERBATIM
from motet_shared.text.spans import find_spans, mask_spans

_SAMPLE = 1000
"""How many characters of a text are examined."""
_LATIN_NAME = LazyPattern(r"\p{Latin}*\p{Lu}(?<=\p{Latin})\p{Latin}*")
_NAME_WEIGHT = 0.25
"""Names in Latin letters turn up in every language, so they count for less than other words."""
_QUOTED_SHARE = 0.25
"""A text with less of a served script than this only quotes that script."""
_TWO_LETTERS = LazyPattern(r"\p{L}\p{M}*\p{L}")
_KANA = re.compile("[ぁ-ねは-ゖァ-ヺ]")
"""Without の, which Chinese borrows."""
_HAN = re.compile("[一-鿿]")
_SPACED_WORD = LazyPattern(r"[\p{L}\p{M}]++(?:'\p{L}++)?")
_FAMILIAR_SHARE, _FAMILIAR_RANK = 0.75, 4000
"""With so many of its words among a served language's commonest, a text is in that language."""
_FOREIGN_SHARE = 0.6
"""It is in another if more of its words than this are commoner there."""
_LAST_RANK = 1_000_000
_MOST_RANK = {1: 3000, 2: 5000}
"""How common each word of a text of so few has to be there, since it could be a name."""
_SURE_OF_ONE_WORD = 0.9
_FUNCTION_RANK, _FEW_WORDS = 100, 4
"""One function word that only the served language has decides a text of so few words."""
_SURE, _SURE_WORDS = 0.8, 3
"""The probability and the number of words at which langid.py is believed without a list."""


class Detection(NamedTuple):
    language: str
    confidence: float
    """From 0 to 1."""


def detect_language(text: str, among: Sequence[str]) -> Detection | None:
    """One of `among`, unless the text is clearly in another. None if it has no word, like `42`."""
    sample = text.lstrip()[:_SAMPLE]
    sample = mask_spans(sample, find_spans(sample, VERBATIM))
    words = {code: _word_count(sample, language(code).scripts) for code in among}
    most, total = max(words.values(), default=0), _word_count(sample, ())
    if _is_japanese(sample):
        return Detection("ja", min(1.0, _word_count(sample, language("ja").scripts) / total))
    if most < _QUOTED_SHARE * total and (other := _in_other_script(sample, among)):
        return other
    if not most:
        return None
    share = min(1.0, most / total)
    leaders = [code for code, count in words.items() if count == most]
    best, probability = _identify(sample, leaders) if len(leaders) > 1 else (leaders[0], 1.0)
    if language(best).spaced:
        best, certainty = _in_same_script(sample, best, among)
        probability = probability * certainty if best in among else certainty
    return Detection(best, share * probability)


def detect_line(line: str, mixed: MixedLines) -> str:
    """A line is in the text's usual language, unless it has another script or is long enough."""
    found = detect_language(line, mixed.served)
    if not found:
        return mixed.usual
    scripts = language(mixed.usual).scripts
    if "Latin" in language(found.language).scripts and scripts and "Latin" not in scripts:
        return (
            mixed.usual if _word_count(line, scripts) else found.language
        )  # it quotes Latin words
    is_sure = found.confidence >= _SURE and len(line.split()) >= _SURE_WORDS
    has_other_script = language(found.language).scripts != scripts
    return found.language if is_sure or has_other_script else mixed.usual


def _is_japanese(text: str) -> bool:
    """Whether it has kana, and is not Chinese or another language that quotes some."""
    kana = len(_KANA.findall(text))
    if not kana or not _TWO_LETTERS.compiled.search(text):
        return False
    han = "".join(_HAN.findall(text))
    only_chinese = han.encode("cp932", "replace").decode("cp932").count("?")
    is_chinese = 8 * only_chinese > kana or len(han) > 8 * kana
    others = _word_count(text, ()) - kana - len(han)
    return not is_chinese and kana + len(han) > max(1, 3 * others)


def _in_other_script(text: str, among: Container[str]) -> Detection | None:
    """A lone letter, as in a formula or a face, is no word."""
    counts = {code: _word_count(text, scripts) for code, (_, scripts) in CATALOGUE.items()}
    most = max(counts.values())
    codes = (
        [code for code, count in counts.items() if count == most] if most else _identifier().labels
    )
    others = [code for code in codes if code not in among]
    if not _TWO_LETTERS.compiled.search(text) or (most and len(others) < len(codes)):
        return None
    return _identify(text, others)


def _in_same_script(text: str, served: str, among: Container[str]) -> Detection:
    """The served language, or else one that is not served."""
    scripts, text = language(served).scripts, text.replace("’", "'")
    typed = [*filter(_word(scripts).compiled.match, _SPACED_WORD.compiled.findall(text))]
    ranks = [_rank(word.lower(), served) for word in typed]
    if sum(rank < _FAMILIAR_RANK for rank in ranks) >= _FAMILIAR_SHARE * len(ranks):
        return Detection(served, 1.0)
    ranked = dict(_identifier().rank(text.lower()))
    rivals = [
        code
        for code in ranked
        if code in CATALOGUE and CATALOGUE[code][1] == scripts and code not in among
    ]
    is_title = len(typed) > 1 and all(map(str.istitle, typed)) and text.rstrip()[-1:] not in ".?!"
    own = ranked.get(served, 0.0)
    listed = [code for code in rivals if code in LISTED_LANGUAGES and ranked[code] > own]
    for rival in () if is_title else dict.fromkeys(rivals[:1] + listed[:2]):
        # Names say nothing, but German writes its nouns like them.
        words = [
            word.lower()
            for at, word in enumerate(typed)
            if not (at and word.istitle()) or ranks[at] < _FAMILIAR_RANK or rival == "de"
        ]
        odds = ranked[rival] / (ranked[rival] + own + 1e-30)
        is_likely = odds > (_SURE_OF_ONE_WORD if len(words) == 1 else 0.5)
        if is_likely and _are_foreign(words, served, rival, ranked[rival]):
            return Detection(rival, odds)
    known = sum(rank < _LAST_RANK for rank in ranks) / len(ranks)
    return Detection(served, max(known, own / max(ranked.values()), 0.5))


def _are_foreign(words: Sequence[str], served: str, rival: str, probability: float) -> bool:
    """`probability` is that of the rival language, by langid.py."""
    if len("".join(words)) < 4 or all(map(is_pinyin, words)):
        return False
    if (
        len(words) <= _FEW_WORDS
        and any(
            _rank(word, served) < _FUNCTION_RANK and _rank(word, rival) > _FAMILIAR_RANK
            for word in words
        )
        and rival in LISTED_LANGUAGES
    ):
        return False
    most = _MOST_RANK.get(len(words), _LAST_RANK)
    commoner = sum(_rank(word, rival) < min(_rank(word, served), most) for word in words)
    if commoner > _FOREIGN_SHARE * len(words):
        return True
    if sum(_rank(word, served) < _LAST_RANK for word in words) > len(words) / 2:
        return False
    if "Latin" in language(rival).scripts and not "".join(words).isascii():
        return probability >= _SURE / 2 and len(words) > 1
    return (
        probability >= (_SURE if len(words) < 2 * _SURE_WORDS else _SURE / 2)
        and len(words) >= _SURE_WORDS
    )


def _rank(word: str, code: str) -> int:
    """An elided word counts by its longer part, as in l'eau."""
    ranks = common_words(code)
    return ranks.get(word, ranks.get(max(word.split("'"), key=len), _LAST_RANK))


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
