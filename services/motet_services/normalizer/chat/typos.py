"""Corrects one-letter typos in the English words that a model does not know."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from string import ascii_lowercase

from motet_services.normalizer.chat.rules import respelling
from motet_shared.languages.pinyin import is_pinyin
from motet_shared.languages.replacements import parse_table
from motet_shared.languages.word_lists import read_word_counts
from motet_shared.numerals.english.cardinals import NUMBER_WORDS
from motet_shared.text.spans import TextSpan

_WORD = re.compile(r"(?<![\w'’/-])(?<!\w\.)[a-z]{3,20}+(?![\w'’/-]|\.\w)")
_CRITICAL = NUMBER_WORDS | frozenset(
    """
    no not never none nor neither nothing nobody nowhere without cannot cant dont wont isnt arent
    wasnt werent didnt doesnt hasnt havent hadnt couldnt wouldnt shouldnt except hardly
    don didn doesn isn aren wasn weren hasn haven hadn couldn wouldn shouldn
    half once twice double dozen first second third fourth fifth sixth seventh eighth ninth tenth
    """.split()  # noqa: SIM905
)
"""Negations and numbers, which a guess must neither bring nor take away."""
_NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "il")
_UNLISTED_WORDS = """
    app apps wifi sim esim emoji selfie vape vapes vaping blog vlog login logout signup covid
    uber didi venmo alipay wechat paypal airbnb insta matcha boba ramen udon soba mochi gyoza pho
    naan lassi panini quinoa acai keto paleo chai mocha decaf frappe tapas dimsum wagyu kimchi
    tuk onsen spf usb hdmi gps atm pdf sms url lol lmao haha hehe hmm umm meh
    tech trans info promo combo veg carb carbs meds rep reps spec specs sec min max admin config
"""
"""Words that are too new or too foreign for the word list."""
_BRITISH = parse_table(
    """
    tyre=tire tyres=tires kerb=curb cheque=check cheques=checks programme=program grey=gray
    storey=floor storeys=floors pyjamas=pajamas mould=mold mouldy=moldy cosy=cozy plough=plow
    draught=draft jewellery=jewelry aluminium=aluminum aeroplane=airplane
    """
)
_BRITISH_ENDINGS = (("our", "or"), ("tre", "ter"), ("ise", "ize"), ("ence", "ense"), ("oea", "ea"))

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, at) for row, keys in enumerate(_KEY_ROWS) for at, key in enumerate(keys)}
_SOUND_ALIKES = ("aeiouy", "csk", "sz", "gj", "mn")

# The costs of edits, on the scale of the logarithm of a word's frequency rank.
_LIKELY, _PLAUSIBLE, _UNLIKELY = 0.0, 1.5, 4.0
_ALLOWANCE, _ALLOWANCE_PER_LETTER = -1.0, 2.3
_MARGIN = 0.7
"""A word is left as typed unless its best neighbour is so far ahead of the next."""


class TypoCorrector:
    """Chooses among a word's neighbours by how common they are and how likely the slip is."""

    def __init__(self, ranks: Mapping[str, int], is_translatable: Callable[[str], bool]) -> None:
        """`ranks` orders the corpus's words by frequency."""
        self._ranks, self._is_translatable = ranks, is_translatable
        self._correct = lru_cache(1 << 12)(self._correction)

    def __call__(self, text: str) -> Iterator[TextSpan]:
        for word in _WORD.finditer(text):
            if word[0] not in self._ranks and (correction := self._correct(word[0])):
                yield respelling(*word.span(), correction)

    def _correction(self, word: str) -> str:
        if self._is_translatable(word):
            return ""
        if american := next(filter(self._is_translatable, _american_spellings(word)), ""):
            return american
        if is_english_word(word):
            return ""
        costs: dict[str, float] = {}
        for other, cost in _neighbours(word):
            if other in self._ranks or other in _CRITICAL or is_english_word(other):
                costs[other] = min(cost, costs.get(other, cost))
        dearest = _LIKELY if is_pinyin(word) else _UNLIKELY
        scores = {
            other: cost + self._rarity(other)
            for other, cost in costs.items()
            if cost <= dearest and self._is_translatable(other)
        }
        if not scores:
            return ""
        best, *others = sorted(scores, key=scores.__getitem__)
        # A short word has many neighbours by chance, so it needs a likely slip or a common word.
        is_near = scores[best] <= _ALLOWANCE + _ALLOWANCE_PER_LETTER * len(word)
        is_near &= len(word) > 3 or costs[best] == _LIKELY
        is_clear = all(scores[other] >= scores[best] + _MARGIN for other in others)
        return best if is_near and is_clear and not _is_risky(best, costs) else ""

    def _rarity(self, word: str) -> float:
        return math.log(self._ranks.get(word, 2 * len(self._ranks)))


def is_english_word(word: str) -> bool:
    return word in _english_words()


@cache
def _english_words() -> frozenset[str]:
    """Read when the first unknown word comes."""
    return frozenset((*read_word_counts("en"), *_UNLISTED_WORDS.split(), *_BRITISH))


def _american_spellings(word: str) -> Iterator[str]:
    if word in _BRITISH:
        yield _BRITISH[word]
    for british, american in _BRITISH_ENDINGS:
        if british in word[2:] and not is_english_word(word):
            yield word[:2] + word[2:].replace(british, american)


def _is_risky(best: str, costs: Mapping[str, float]) -> bool:
    """Whether a negation or a number is as near as the best word, or its opposite is near."""
    if any(costs[other] <= costs[best] for other in _CRITICAL.intersection(costs)):
        return True
    return any(
        prefix + best in costs or (best.startswith(prefix) and best[2:] in costs)
        for prefix in _NEGATIVE_PREFIXES
    )


def _neighbours(word: str) -> Iterator[tuple[str, float]]:
    """Each string that is one edit away, with the cost of that edit."""
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        for letter in ascii_lowercase:
            is_usual = letter == head[-1:] or (head.endswith("in") and letter + tail == "g")
            yield head + letter + tail, _LIKELY if is_usual else _PLAUSIBLE if at else _UNLIKELY
            if tail and letter != tail[0]:
                is_near = _are_confused(letter, tail[0])
                if is_near or at:
                    yield head + letter + tail[1:], _PLAUSIBLE if is_near and at else _UNLIKELY
        if tail:
            is_near = any(_are_confused(tail[0], other) for other in head[-1:] + tail[1:2])
            cost = _PLAUSIBLE if is_near and at else _UNLIKELY
            yield head + tail[1:], _LIKELY if tail[0] == head[-1:] else cost
        if len(tail) > 1:
            yield head + tail[1] + tail[0] + tail[2:], _LIKELY


@cache
def _are_confused(one: str, other: str) -> bool:
    """Whether two letters sound alike, or are neighbours on a keyboard."""
    is_beside = all(abs(a - b) <= 1 for a, b in zip(_KEYS[one], _KEYS[other], strict=True))
    return is_beside or any(one in group and other in group for group in _SOUND_ALIKES)
