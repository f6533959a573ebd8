"""Which mark follows each word: by a hidden-event language model, or by one or two taggers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.classes import induce_classes
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import NgramModel, build_model
from motet_models.speech.crf import Crf, train_crf
from motet_models.speech.gaps import MARK_TEMPLATES, POSITION_TEMPLATES, Gaps, mark_odds
from motet_models.speech.lattice import Arc, LatticeSearch
from motet_shared.speech.contracts import Punctuation

NO_MARK, COMMA, PERIOD, QUESTION, EXCLAMATION = range(5)
EVENTS = ("<comma>", "<period>", "<question>", "<exclamation>")
"""The language model's word for each mark."""

ORDER = 4
_MOST_FEATURES = 1 << 19
_JOINED = 0.1
"""The share of lines that run on into the next, so that any corpus shows sentence boundaries."""
_RUN = 20
"""Lines in a row that go to the same half, since the turns of a dialogue echo each other."""
_MARK_THRESHOLD = 0.4
"""Under a half, since a missed boundary harms a translation more than a stray comma does."""
_FREE = frozen(np.zeros((1, 3), np.float32))


class Effort(NamedTuple):
    classes: int
    passes: int
    halves: int
    """Whether the taggers learn from one half of the text, or from both."""


class Punctuator(NamedTuple):
    vocabulary: Vocabulary
    model: NgramModel
    """Of words and marks."""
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
        """The mark after each of one or more words. The last ends a sentence."""
        if method == "hidden-event":
            fans = [self.search.fan([Arc(1, (word,))]) for word in words]
            marks = [step.event + 1 for step in self.search.best_path(fans, _FREE, self.events)]
            return [*marks[:-1], max(marks[-1], PERIOD)]
        line = frozen(
            Ragged(np.array(self.vocabulary.ids(words), np.int32), np.array([0, len(words)]))
        )
        gaps = Gaps.of(line, self.classes, mark_odds(self.model, line, self.events))
        every = np.arange(len(words))
        tagger = self.joint if method == "one-stage" else self.position
        labels = tagger.marginals(
            gaps.features(POSITION_TEMPLATES, gaps.likely, every, len(tagger.weights))
        )
        ends = labels[:, NO_MARK] < 1 - _MARK_THRESHOLD
        ends[-1] = True
        if method == "one-stage":
            choices = labels[ends, COMMA:]
        else:
            choices = self.mark.marginals(
                gaps.features(MARK_TEMPLATES, ends, every[ends], len(self.mark.weights))
            )
        chosen = np.zeros(len(words), np.int64)
        chosen[ends] = _likeliest_marks(choices)
        return [*chosen.tolist()]


def _likeliest_marks(choices: Doubles) -> Ints:
    choices[-1, 0] = -1  # no line ends with a comma
    marks: Ints = choices.argmax(axis=1) + COMMA
    return marks


def _events(vocabulary: Vocabulary) -> Ints:
    return frozen(np.array(vocabulary.ids(EVENTS), np.int32))


def train_punctuator(
    lines: Sequence[Sequence[str]], marks: Sequence[int], effort: Effort
) -> Punctuator:
    """From the words of each line, and the mark after each word of them all."""
    vocabulary = Vocabulary([*EVENTS, *Vocabulary.counted(lines).words])
    words, offsets = vocabulary.encode(lines)
    # Words seen once stand in for those never seen.
    words = np.where(np.bincount(words)[words] > 1, words, UNKNOWN).astype(np.int32)
    vocabulary = Vocabulary(vocabulary.words[: max(words.max(), len(EVENTS) + 2) + 1])
    kept = np.random.default_rng(0).random(len(offsets)) >= _JOINED
    kept[[0, -1]] = True
    text, labels = frozen(Ragged(words, offsets[kept])), np.array(marks, np.int32)
    events, size = _events(vocabulary), len(vocabulary)

    model, word_classes = (
        _event_model(text, labels, events, size),
        induce_classes(text, size, effort.classes),
    )

    # The taggers must see the language model as it is on new text, so each half judges the other.
    labelled, odd = Ragged(labels, text.offsets), np.arange(text.row_count) // _RUN % 2 == 1
    halves = [np.flatnonzero(~odd), np.flatnonzero(odd)]
    odds = []
    for judged, judge in (halves, halves[::-1])[: effort.halves]:
        judging = model
        if len(judge):
            judging = _event_model(text.take(judge), labelled.take(judge).values, events, size)
        odds.append(mark_odds(judging, text.take(judged), events))
    used = np.concatenate(halves[: effort.halves])
    text, labels, passes = text.take(used), labelled.take(used).values, effort.passes

    gaps = Gaps.of(text, word_classes, np.concatenate(odds))
    rows, every, ends = (
        min(_MOST_FEATURES, 4 * len(labels)),
        np.arange(len(labels)),
        labels > NO_MARK,
    )
    nearby = gaps.features(POSITION_TEMPLATES, gaps.likely, every, rows)
    clauses = gaps.features(MARK_TEMPLATES, ends, every[ends], rows // 2)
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
