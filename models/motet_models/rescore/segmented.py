"""Language models of words, for a target that decoders write as characters."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import digest_of
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.classes import induce_classes
from motet_models.rescore.language import RescoringModel, sentence_logprobs, train_language_model
from motet_models.rescore.linked import LinkedText

SEGMENTED_FEATURES = ("segmented-lm", "segmented-class-lm", "segmented-words")

_LONGEST_WORD = 4
_CLASSES = 200
_WORD_ORDER, _CLASS_ORDER = 4, 6


class Segmenter(NamedTuple):
    """A unigram model of the corpus's words. Those of several tokens are numbered after tokens."""

    numbers: Table
    """By the digest of a word's tokens."""
    logprobs: Doubles


class SegmentedModels(NamedTuple):
    segmenter: Segmenter
    words: RescoringModel
    classes: RescoringModel


def train_segmented_models(
    text: Ragged,
    tokens: Vocabulary,
    cut: Callable[[Sequence[str]], Sequence[str]],
    prune: bool = False,
) -> SegmentedModels:
    """Trains on the words that `cut` gives, with a fast unigram segmenter that imitates it."""
    counts = Counter(chain.from_iterable(map(cut, tokens.decode(text))))
    longer = [
        word
        for word, count in counts.items()
        if count > 1 and len(word) <= _LONGEST_WORD and word not in tokens
    ]
    frequencies = np.array([counts[word] + 0.5 for word in (*tokens.words, *longer)])
    numbers = _number_words(tokens.encode(longer), len(tokens))
    segmenter = frozen(Segmenter(numbers, np.log(frequencies / frequencies.sum())))
    words, size = frozen(segment(segmenter, text)), len(frequencies)
    return SegmentedModels(
        segmenter,
        train_language_model(words, np.arange(size, dtype=np.int32), _WORD_ORDER, prune),
        train_language_model(words, induce_classes(words, size, _CLASSES), _CLASS_ORDER, prune),
    )


def segmented_scores(models: SegmentedModels, text: LinkedText) -> Doubles:
    words = segment(models.segmenter, text.words)
    scores = (sentence_logprobs(model, words) for model in (models.words, models.classes))
    return np.column_stack((*scores, words.lengths))


@kernel
def segment(segmenter: Segmenter, text: Ragged) -> Ragged:
    """The likeliest words of each sentence, found from its end."""
    words, offsets = np.empty(len(text.values), np.int32), np.zeros(len(text.offsets), np.int64)
    for row in range(len(offsets) - 1):
        tokens = row_of(text, row)
        rest, firsts = np.zeros(len(tokens) + 1), np.empty((len(tokens), 2), np.int32)
        for start in range(len(tokens) - 1, -1, -1):
            rest[start] = -np.inf
            for end in range(start + 1, min(start + _LONGEST_WORD, len(tokens)) + 1):
                word = _word(segmenter, tokens, start, end)
                if word != MISSING and segmenter.logprobs[word] + rest[end] > rest[start]:
                    rest[start] = segmenter.logprobs[word] + rest[end]
                    firsts[start, 0], firsts[start, 1] = word, end
        start, count = 0, offsets[row]
        while start < len(tokens):
            words[count], start, count = firsts[start, 0], firsts[start, 1], count + 1
        offsets[row + 1] = count
    return Ragged(words[: offsets[-1]], offsets)


@inline
def _word(segmenter: Segmenter, tokens: Ints, start: int, end: int) -> int:
    if end == start + 1:
        return int(tokens[start])
    return lookup(segmenter.numbers, digest_of(tokens[start:end]))


@kernel
def _number_words(words: Ragged, first: int) -> Table:
    numbers = new_table(len(words.offsets))
    for row in range(len(words.offsets) - 1):
        set_default(numbers, digest_of(row_of(words, row)), first + row)
    return numbers
