"""Learns from the source side of a corpus what the cleaner needs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.speech.homophones import learn_characters
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import MARKS, Line
from motet_models.speech.punctuation import (
    COMMA,
    EXCLAMATION,
    NO_MARK,
    PERIOD,
    QUESTION,
    Effort,
    train_punctuator,
)
from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech import parts
from motet_services.normalizer.speech.inverse_normalizer import shape
from motet_services.normalizer.speech.languages import speech_rules
from motet_services.normalizer.speech.parts import CorpusConventions, Settings
from motet_shared.languages import Language, language, parse_pair
from motet_shared.text.marks import CLAUSE_ENDS, SENTENCE_ENDS

MOST_WORDS = 3_000_000
"""More would cost time and memory, and teach little."""
_PUNCTUATED = 0.2
"""A corpus in which fewer lines end with a mark is taken for a transcript."""
_QUICK = Effort(classes=24, passes=2, halves=1)
_THOROUGH = Effort(classes=64, passes=3, halves=2)
_LABELS = (
    dict.fromkeys(CLAUSE_ENDS, COMMA)
    | dict.fromkeys(SENTENCE_ENDS, PERIOD)
    | dict.fromkeys("?？؟", QUESTION)
    | dict.fromkeys("!！", EXCLAMATION)
)


class Labelled(NamedTuple):
    """The words of a line, without any marks, and the kind of mark after each."""

    words: list[str]
    labels: list[int]

    @staticmethod
    def of(line: Line) -> "Labelled":
        words: list[str] = []
        labels: list[int] = []
        for word in line.words:
            if word[0].isalnum():
                words.append(word)
                labels.append(NO_MARK)
            elif words and word in _LABELS:
                labels[-1] = max(labels[-1], _LABELS[word])
        return Labelled(words, labels)

    def spoken(self, rules: SpeechRules) -> list[str]:
        """As a recogniser that made no mistake would write them."""
        if "".join(self.words).isalpha():
            return self.words
        return [
            said
            for word in self.words
            for said in (rules.spell_number(word) if any(map(str.isdecimal, word)) else (word,))
        ]


def train_speech(draft: Draft, texts: Sequence[str], preset: str) -> None:
    source = language(parse_pair(draft.card.pair)[0])
    rules = speech_rules(source.code)
    lines = _read(texts, source)
    labelled = [each for each in map(Labelled.of, lines) if each.words]
    if not labelled:
        return

    spoken = [each.spoken(rules) for each in labelled]
    vocabulary = Vocabulary.counted(spoken)
    ngrams = estimate_ngrams(vocabulary.encode(spoken), len(vocabulary), 3 if source.spaced else 4)
    draft.save(parts.SPOKEN, LatticeSearch(vocabulary, build_model(ngrams)))
    if rules.blurred_pinyin:
        draft.save(parts.CHARACTERS, learn_characters(spoken, rules))
    draft.save(
        parts.HABITS, CorpusConventions(_marks(lines, source), _capitals(lines), _repeats(lines))
    )

    ended = [each for each in labelled if each.labels[-1] >= PERIOD]
    if len(ended) < _PUNCTUATED * len(labelled):
        # The decoders have learned to translate speech as it comes, and supply the marks.
        draft.save(parts.SETTINGS, Settings("implicit", ("hesitations", "repeats", "numbers")))
        return
    shaped = cache(shape)
    effort = _QUICK if preset == "quick" else _THOROUGH
    words = [[*map(shaped, each.words)] for each in ended]
    labels = [*chain.from_iterable(each.labels for each in ended)]
    draft.save(parts.PUNCTUATOR, train_punctuator(words, labels, effort))
    draft.save(parts.SETTINGS, Settings())


def _read(texts: Sequence[str], source: Language) -> list[Line]:
    """Distinct lines, evenly spread over the corpus if it is too large."""
    distinct = [*dict.fromkeys(texts)]
    words = sum(map(len, distinct)) // (5 if source.spaced else 1)
    return [Line(source.unify(text), source) for text in distinct[:: 1 + words // MOST_WORDS]]


def _marks(lines: Iterable[Line], source: Language) -> tuple[str, ...]:
    """The commonest way to write each kind of mark."""
    counts = Counter(chain.from_iterable(line.words for line in lines))
    plain = dict(
        zip((COMMA, PERIOD, QUESTION, EXCLAMATION), CorpusConventions().marks, strict=True)
    )
    used = {
        _LABELS[mark]: mark
        for mark in sorted(sorted(MARKS), key=counts.__getitem__)
        if counts[mark]
    }
    return tuple(source.marks.get(mark, mark) for mark in (plain | used).values())


def _capitals(lines: Iterable[Line]) -> dict[str, str]:
    """By the words inside sentences, since a first capital says nothing."""
    counts = Counter(
        word
        for line in lines
        if line.language.spaced
        for previous, word in pairwise(line.written)
        if previous[0].isalnum() or previous == ","
    )
    usual = {form.lower().replace("’", "'"): form for form, _ in reversed(counts.most_common())}
    return {word: form.replace("’", "'") for word, form in usual.items() if form != form.lower()}


def _repeats(lines: Iterable[Line]) -> frozenset[str]:
    """A corpus has slips too, so a repeat must be a fair share of the word's uses."""
    counts, doubled = Counter[str](), Counter[str]()
    for line in lines:
        counts.update(line.words)
        doubled.update(word for word, following in pairwise(line.words) if word == following)
    return frozenset(word for word, count in doubled.items() if count >= max(counts[word] / 50, 2))
