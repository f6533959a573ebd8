"""Tells a translation from a language model's refusal, answer or obedience to the text."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motet_models.align.lexicon import Lexicon
from motet_models.arrays.types import Ints
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.bundle import Bundle
from motet_models.combine.aligners.similarity import probability_table
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON, vocabularies
from motet_shared.languages import language, parse_pair
from motet_shared.languages.base import Token
from motet_shared.languages.detection import detect_language

_QUESTION_END = re.compile(r"[?？؟]\W*$")
_QUESTION_MARK = re.compile(r"[?？؟]|;$|か。")  # Greek and Japanese have their own
_SURE_OF_LANGUAGE = 0.9
_LENGTH_RATIO, _SPARE_WORDS = 2.5, 2
_LINKING_PROBABILITY = 0.1
_LEAST_SUPPORT, _BENEFIT_OF_DOUBT = 0.35, 1.0


def is_adequate(bundle: Bundle, text: str, reply: str) -> bool:
    source, target = parse_pair(bundle.card.pair)
    if _QUESTION_END.search(text) and not _QUESTION_MARK.search(reply):
        return False
    found = detect_language(reply, [source, target])
    if found and found.language == source and found.confidence > _SURE_OF_LANGUAGE:
        return False
    words = _words(language(source).source_tokens(language(source).unify(text)))
    translated = _words(language(target).target_tokens(reply))
    shorter, longer = sorted((len(words), len(translated)))
    if longer > _LENGTH_RATIO * shorter + _SPARE_WORDS:
        return False
    return _support(bundle, words, translated) >= _LEAST_SUPPORT


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.lower() for _, token in tokens if any(map(str.isalnum, token))]


def _support(bundle: Bundle, words: Sequence[str], translated: Sequence[str]) -> float:
    """The share of known words that IBM 1 links to the other side, on the side that has less."""
    if not (words and translated and FORWARD_LEXICON in bundle and BACKWARD_LEXICON in bundle):
        return 1.0
    source_words, target_words = vocabularies(bundle)
    source = np.array(source_words.ids(words), np.int32)
    target = np.array(target_words.ids(translated), np.int32)
    forward = probability_table(bundle.load(FORWARD_LEXICON, Lexicon), source, target)
    backward = probability_table(bundle.load(BACKWARD_LEXICON, Lexicon), target, source)
    links = np.maximum(forward, backward.T) > _LINKING_PROBABILITY
    return min(_share(links, source, target), _share(links.T, target, source))


def _share(links: NDArray[np.bool_], ids: Ints, others: Ints) -> float:
    """Each unknown word on the other side may account for one word without a link."""
    is_known = ids != UNKNOWN
    linked = links[is_known].any(axis=1).sum() + (others == UNKNOWN).sum()
    return float((linked + _BENEFIT_OF_DOUBT) / (is_known.sum() + _BENEFIT_OF_DOUBT))
