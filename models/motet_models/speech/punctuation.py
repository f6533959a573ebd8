"""Predicts the mark after each word, with a hidden-event language model or one or two CRFs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.classes import induce_classes
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import NgramModel, build_model
from motet_models.speech.boundaries import Boundaries, mark_odds
from motet_models.speech.crf import Crf, train_crf
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import TranscriptLine
from motet_shared.speech import Punctuation
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS

NO_MARK, COMMA, PERIOD, QUESTION, EXCLAMATION = range(5)
LABELS = (
    dict.fromkeys(CLAUSE_ENDS, COMMA)
    | dict.fromkeys(SENTENCE_ENDS, PERIOD)
    | dict.fromkeys("?？؟", QUESTION)
    | dict.fromkeys("!！", EXCLAMATION)
)
EVENTS = ("<comma>", "<period>", "<question>", "<exclamation>")
"""The language model's word for each mark."""

ORDER = 4
_MAX_FEATURES = 1 << 19
_JOINED_SHARE = 0.1
"""The share of lines that are joined to the next, so that any corpus shows sentence breaks."""
_BLOCK = 20
"""Consecutive lines that go to the same half, since the turns of a dialogue echo each other."""
_MARK_THRESHOLD = 0.4
"""Under a half, since a missed boundary harms a translation more than a stray comma does."""
_NO_COSTS = frozen(np.zeros((1, 3), np.float32))


class PunctuatorConfig(NamedTuple):
    word_classes: int
    passes: int
    halves: int
    """Whether the taggers learn from one half of the text, or from both."""


class LabelledWords(NamedTuple):
    """The words of a line without its marks, and the label of the mark after each."""

    words: list[str]
    labels: list[int]

    @staticmethod
    def of(line: TranscriptLine) -> "LabelledWords":
        words: list[str] = []
        labels: list[int] = []
        for word in line.words:
            if word[0].isalnum():
                words.append(word)
                labels.append(NO_MARK)
            elif words and word in LABELS:
                labels[-1] = max(labels[-1], LABELS[word])
        return LabelledWords(words, labels)


class Punctuator(NamedTuple):
    vocabulary: Vocabulary
    model: NgramModel
    """Over words and marks."""
    classes: Ints
    joint: Crf
    position: Crf
    mark: Crf

    @property
    def search(self) -> LatticeSearch:
        return LatticeSearch(self.vocabulary, self.model)

    @property
    def events(self) -> Ints:
        return _events(self.vocabulary)

    def marks(self, words: Sequence[str], method: Punctuation) -> list[int]:
        """The label after each word, of which there must be one. The last ends a sentence."""
        if method == "hidden-event":
            path = self.search.best_path([*map(self.search.fixed, words)], _NO_COSTS, self.events)
            marks = [step.event + 1 for step in path]
            return [*marks[:-1], max(marks[-1], PERIOD)]
        ids = np.array(self.vocabulary.ids(words), np.int32)
        line = frozen(Ragged(ids, np.array([0, len(words)])))
        boundaries = Boundaries.of(line, self.classes, mark_odds(self.model, line, self.events))
        tagger = self.joint if method == "one-stage" else self.position
        labels = tagger.marginals(boundaries.position_features(len(tagger.weights)))
        ends = labels[:, NO_MARK] < 1 - _MARK_THRESHOLD
        ends[-1] = True
        if method == "one-stage":
            choices = labels[ends, COMMA:]
        else:
            choices = self.mark.marginals(boundaries.mark_features(ends, len(self.mark.weights)))
        choices[-1, 0] = -1  # no line ends with a comma
        chosen = np.zeros(len(words), np.int64)
        chosen[ends] = choices.argmax(axis=1) + COMMA
        return [*chosen.tolist()]


def _events(vocabulary: Vocabulary) -> Ints:
    return frozen(np.array(vocabulary.ids(EVENTS), np.int32))


def train_punctuator(
    lines: Sequence[Sequence[str]], marks: Sequence[int], config: PunctuatorConfig
) -> Punctuator:
    """`marks` has the label after each word, for all the lines in a row."""
    vocabulary = Vocabulary([*EVENTS, *Vocabulary.counted(lines).words])
    words, offsets = vocabulary.encode(lines)
    # Words seen once stand in for those never seen.
    words = np.where(np.bincount(words)[words] > 1, words, UNKNOWN).astype(np.int32)
    vocabulary = Vocabulary(vocabulary.words[: max(words.max(), len(EVENTS) + 2) + 1])
    kept = np.random.default_rng(0).random(len(offsets)) >= _JOINED_SHARE
    kept[[0, -1]] = True
    text, labels = frozen(Ragged(words, offsets[kept])), np.array(marks, np.int32)
    events, size = _events(vocabulary), len(vocabulary)

    model = _event_model(text, labels, events, size)
    word_classes = induce_classes(text, size, config.word_classes)

    # The taggers need the model's odds on unseen text, so each half is scored by the other's.
    labelled, odd = Ragged(labels, text.offsets), np.arange(text.row_count) // _BLOCK % 2 == 1
    halves = [np.flatnonzero(~odd), np.flatnonzero(odd)]
    odds = []
    for held_out, rest in (halves, halves[::-1])[: config.halves]:
        rest_model = model
        if len(rest):
            rest_model = _event_model(text.take(rest), labelled.take(rest).values, events, size)
        odds.append(mark_odds(rest_model, text.take(held_out), events))
    used = np.concatenate(halves[: config.halves])
    text, labels, passes = text.take(used), labelled.take(used).values, config.passes

    boundaries = Boundaries.of(text, word_classes, np.concatenate(odds))
    rows = min(_MAX_FEATURES, 4 * len(labels))
    ends = labels > NO_MARK
    nearby = boundaries.position_features(rows)
    clauses = boundaries.mark_features(ends, rows // 2)
    clause_offsets = offsets_of(ends)[text.offsets]
    return Punctuator(
        vocabulary,
        model,
        word_classes,
        joint=train_crf(nearby, labels, text.offsets, (rows, 1 + len(EVENTS)), passes),
        position=train_crf(nearby, ends.astype(np.int32), text.offsets, (rows, 2), passes),
        mark=train_crf(
            clauses, labels[ends] - COMMA, clause_offsets, (rows // 2, len(EVENTS)), passes
        ),
    )


def _event_model(text: Ragged, labels: Ints, events: Ints, size: int) -> NgramModel:
    marked = np.flatnonzero(labels)
    words = np.insert(text.values, marked + 1, events[labels[marked] - COMMA])
    offsets = text.offsets + offsets_of(labels > NO_MARK)[text.offsets]
    return build_model(estimate_ngrams(Ragged(words, offsets), size, ORDER))
