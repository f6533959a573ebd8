"""Inverse text normalization: restores a transcript's digits, punctuation and capitals."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from motet_models.arrays.types import frozen
from motet_models.speech.brackets import Brackets
from motet_models.speech.lattice import Arc
from motet_models.speech.line import Edit, TranscriptLine
from motet_models.speech.punctuation import COMMA, NO_MARK, PERIOD, QUESTION, Punctuator
from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech.parts import CorpusConventions
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.numerals.values import SpokenNumber
from motet_shared.speech import Punctuation
from motet_shared.text.sentences import first_words

_DIGIT = re.compile(r"\d")
_SMALL_NUMBERS = frozenset(map(str, range(13)))
_SHAPE_COST = 3.0
"""The cost of picking one number among all those of its shape."""
_LATER_FORM_COST = 0.7
_COSTS = frozen(np.array([[0, 1, 0]], np.float32))
_CONTEXT = 4


def shape(word: str) -> str:
    """A word as the punctuator sees it: in numbers above 12, every digit becomes 0."""
    if word.isalpha() or word in _SMALL_NUMBERS or not _DIGIT.search(word):
        return word
    shaped = _DIGIT.sub("0", word)
    return shaped if re.fullmatch(r"[\W0]+(?:st|nd|rd|th|[ap]m)?", shaped) else "a0"


class InverseTextNormalizer:
    def __init__(
        self, rules: SpeechRules, conventions: CorpusConventions, punctuator: Punctuator | None
    ) -> None:
        self._rules = rules
        self._conventions = conventions
        self._punctuator = punctuator
        self._brackets = Brackets(conventions.brackets)

    def numbers(self, line: TranscriptLine, only_certain: bool) -> Iterator[Edit]:
        for number in self._rules.find_numbers(line.words):
            stop_if_cancelled()
            if (number.certain or not only_certain) and (form := self._choose(line.words, number)):
                if line.excerpt(number.start, number.end).isupper():  # a code keeps its capitals
                    form = form.upper()
                yield Edit(number.start, number.end, form.split())

    def marks(self, line: TranscriptLine, method: Punctuation) -> Iterator[Edit]:
        if self._punctuator:
            labels = self._punctuator.marks([*map(shape, line.words)], method)
        else:
            labels = [NO_MARK] * (len(line.words) - 1) + [PERIOD]
        gap, start = " " * line.language.spaced, 0
        added: dict[int, list[str]] = {}
        for first, end in self._brackets.spans(line.words):
            labels[first - 1 : end - 1] = [NO_MARK] * (end - first)
            added[first] = ["(", line.written[first]]
            added.setdefault(end - 1, [line.written[end - 1]]).append(")")
        for position, label in enumerate(labels):
            if label == PERIOD:
                sentence = gap.join(line.words[start : position + 1])
                label = QUESTION if self._rules.questions.compiled.match(sentence) else label
            if label:
                mark = self._conventions.marks[label - COMMA]
                added.setdefault(position, [line.written[position]]).append(mark)
                if opener := self._rules.openers.get(mark):
                    added.setdefault(start, [line.written[start]]).insert(0, opener)
            if label > COMMA:
                start = position + 1
        return (Edit(position, position + 1, added[position]) for position in sorted(added))

    def restore_case(self, line: TranscriptLine, caseless: bool) -> None:
        written = line.written
        if caseless:
            written[:] = [self._conventions.capitals.get(word, word) for word in written]
        if line.language.spaced and line.is_punctuated:
            for position in first_words(line.words):
                if written[position].replace("'", "").isalpha() and written[position].islower():
                    written[position] = written[position].capitalize()

    def _choose(self, words: Sequence[str], number: SpokenNumber) -> str | None:
        """The form that the training corpus would have in this context. None keeps the words."""
        start, end, forms, certain = number
        if not self._punctuator or (certain and len(forms) == 1):
            return forms[0] if certain or end - start > 1 else None
        search = self._punctuator.search
        first = max(start - _CONTEXT, 0)
        lattice = [search.fixed(shape(word)) for word in words[first : end + _CONTEXT]]
        arcs = {}
        for rank, form in enumerate(forms):
            shapes = tuple(map(shape, form.lower().split()))
            cost = _SHAPE_COST * (shapes[0] not in _SMALL_NUMBERS) + _LATER_FORM_COST * rank
            arcs[Arc(end - start, shapes[:4], features=(cost, 0))] = form
        digits = search.outgoing(arcs)
        lattice[start - first] = digits if certain else lattice[start - first].joined(digits)
        path = search.best_path(lattice, _COSTS, self._punctuator.events)
        taken = (step.arc for step in path if step.position == start - first)
        return next((arcs[arc] for arc in taken if arc in arcs), None)
