"""Writes a line as a typist would: digits, marks and capitals."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from motet_models.arrays.types import frozen
from motet_models.speech.lattice import Arc
from motet_models.speech.line import Edit, Line
from motet_models.speech.punctuation import COMMA, PERIOD, QUESTION, Punctuator
from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech.parts import CorpusConventions
from motet_shared.numerals.values import SpokenNumber
from motet_shared.speech.contracts import Punctuation
from motet_shared.text.sentences import first_words

_DIGIT = re.compile(r"\d")
_OWN_WORDS = frozenset(map(str, range(13)))
_SHAPE_COST = 3.0
"""What it costs to pick one number among those of its shape."""
_LATER_FORM_COST = 0.7
_PRICES = frozen(np.array([[0, 1, 0]], np.float32))
_CONTEXT = 4


def shape(word: str) -> str:
    """The word as the punctuator knows it. Larger numbers differ only in their form."""
    if word.isalpha() or word in _OWN_WORDS or not _DIGIT.search(word):
        return word
    shaped = _DIGIT.sub("0", word)
    return shaped if re.fullmatch(r"[\W0]+(?:st|nd|rd|th|[ap]m)?", shaped) else "a0"


class InverseTextNormalizer:
    def __init__(
        self, rules: SpeechRules, habits: CorpusConventions, punctuator: Punctuator | None
    ) -> None:
        self._rules = rules
        self._habits = habits
        self._punctuator = punctuator

    def numbers(self, line: Line, only_certain: bool) -> Iterator[Edit]:
        for reading in self._rules.find_numbers(line.words):
            if reading.certain or not only_certain:
                form = self._choose(line.words, reading)
                if form is not None:
                    yield Edit(
                        reading.start, reading.end, _with_own_case(form, line, reading).split()
                    )

    def marks(self, line: Line, method: Punctuation) -> Iterator[Edit]:
        if self._punctuator:
            labels = self._punctuator.marks([*map(shape, line.words)], method)
        else:
            labels = [0] * (len(line.words) - 1) + [PERIOD]
        gap, start = " " * line.language.spaced, 0
        added: dict[int, list[str]] = {}
        for position, label in enumerate(labels):
            if label == PERIOD:
                sentence = gap.join(line.words[start : position + 1])
                label = QUESTION if self._rules.questions.compiled.match(sentence) else label
            if label:
                mark = self._habits.marks[label - COMMA]
                added.setdefault(position, [line.written[position]]).append(mark)
                if opener := self._rules.openers.get(mark):
                    added.setdefault(start, [line.written[start]]).insert(0, opener)
            if label > COMMA:
                start = position + 1
        return (Edit(position, position + 1, added[position]) for position in sorted(added))

    def restore_case(self, line: Line, caseless: bool) -> None:
        written = line.written
        if caseless:
            written[:] = [self._habits.capitals.get(word, word) for word in written]
        if line.language.spaced and line.is_punctuated:
            for position in first_words(line.words):
                if written[position].replace("'", "").isalpha() and written[position].islower():
                    written[position] = written[position].capitalize()

    def _choose(self, words: Sequence[str], reading: SpokenNumber) -> str | None:
        """The form that the training corpus would have in this context. None keeps the words."""
        start, end, forms, certain = reading
        if not self._punctuator or (certain and len(forms) == 1):
            return forms[0] if certain or end - start > 1 else None
        search = self._punctuator.search
        first = max(start - _CONTEXT, 0)
        fans = [search.fan([Arc(1, (shape(word),))]) for word in words[first : end + _CONTEXT]]
        arcs = {}
        for rank, form in enumerate(forms):
            shapes = tuple(map(shape, form.lower().split()))
            cost = _SHAPE_COST * (shapes[0] not in _OWN_WORDS) + _LATER_FORM_COST * rank
            arcs[Arc(end - start, shapes[:4], amounts=(cost, 0))] = form
        digits = search.fan(arcs)
        fans[start - first] = digits if certain else fans[start - first].joined(digits)
        path = search.best_path(fans, _PRICES, self._punctuator.events)
        return next(
            (
                arcs[step.arc]
                for step in path
                if step.position == start - first and step.arc in arcs
            ),
            None,
        )


def _with_own_case(form: str, line: Line, reading: SpokenNumber) -> str:
    """The letters of a code keep the capitals that they came with."""
    return form.upper() if line.excerpt(reading.start, reading.end).isupper() else form
