"""Truecasing (Lita et al. 2003): the likeliest spellings under an n-gram model of cased text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import END, RESERVED, UNKNOWN, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import SENTENCE_START, NgramModel, advance
from motet_shared.text.sentences import first_words

FORMS = "case-forms"  # Vocabulary, with the spellings of each word next to each other
CASE_MODEL = "case-lm"  # NgramModel over the forms
SPELLINGS = "case-spellings"  # the names that come from outside the corpus

ORDER = 3
MAX_FORMS = 3
"""The spellings kept for one word: us, Us, US."""
_MAX_STATES = MAX_FORMS ** (ORDER - 1)
_UNKNOWN_FORMS = (UNKNOWN, UNKNOWN + 1)


class Truecaser:
    """Restores the case that words have inside a sentence. The caller adds first capitals."""

    def __init__(self, forms: Vocabulary, model: NgramModel, spellings: Sequence[str] = ()) -> None:
        self._forms = forms.words
        self._model = model
        self._spellings = {form.lower(): form for form in spellings}
        self._ranges: dict[str, tuple[int, int]] = {}
        for index, form in enumerate(forms.words[len(RESERVED) :], len(RESERVED)):
            word = form.lower()
            self._ranges[word] = self._ranges.get(word, (index,))[0], index + 1

    @classmethod
    def load(cls, bundle: Bundle) -> Self | None:
        """None for a model that was imported, or whose target text had no capitals."""
        if FORMS not in bundle:
            return None
        spellings = bundle.load(SPELLINGS, list[str]) if SPELLINGS in bundle else []
        return cls(bundle.load(FORMS, Vocabulary), bundle.load(CASE_MODEL, NgramModel), spellings)

    def __contains__(self, word: str) -> bool:
        return word in self._ranges

    def restore(self, words: Sequence[str]) -> list[str]:
        ranges = [self._ranges.get(word, _UNKNOWN_FORMS) for word in words]
        if any(end - start > 1 for start, end in ranges):
            forms = _likeliest_forms(self._model, frozen(np.array(ranges, np.int32))).tolist()
        else:
            forms = [start for start, _ in ranges]
        return [
            self._spellings.get(word, word) if form == UNKNOWN else self._forms[form]
            for word, form in zip(words, forms, strict=True)
        ]


@kernel
def _likeliest_forms(model: NgramModel, ranges: Ints) -> Ints:
    """Viterbi search. Word `i` takes a form from `ranges[i, 0]` up to `ranges[i, 1]`."""
    length = len(ranges)
    size = 1 + (length + 1) * _MAX_STATES
    scores = np.empty(size, np.float32)
    states, forms = np.empty(size, np.int32), np.empty(size, np.int32)
    parents = np.empty(size, np.int32)
    scores[0], states[0] = 0.0, SENTENCE_START
    first, last = 0, 1  # the paths through the words so far
    for position in range(length + 1):
        at_end = position == length
        start = END if at_end else ranges[position, 0]
        stop = END + 1 if at_end else ranges[position, 1]
        count = last
        for parent in range(first, last):
            for form in range(start, stop):
                logprob, state = advance(model, states[parent], form)
                path = last
                while path < count and not (at_end or states[path] == state):
                    path += 1
                score = scores[parent] + logprob
                if path == count or score > scores[path]:
                    scores[path], states[path] = score, state
                    forms[path], parents[path] = form, parent
                    count = max(count, path + 1)
        first, last = last, count
    best = np.empty(length, np.int32)
    path = parents[first]
    for position in range(length - 1, -1, -1):
        best[position], path = forms[path], parents[path]
    return best


def train_truecaser(draft: Draft, sentences: Sequence[Sequence[str]]) -> None:
    """Learns from tokens as they were written. Text all in capitals or without any is left out."""
    cased = [list(words) for words in sentences if _shows_case("".join(words), len(words))]
    if not cased:
        return
    _undo_first_capitals(cased)
    spellings = _spellings(Counter(chain.from_iterable(cased)))
    forms = Vocabulary(chain.from_iterable(spellings.values()))
    draft.save(FORMS, forms)
    draft.save(CASE_MODEL, train_ngram_model(forms.encode(cased), len(forms), ORDER))


def save_spellings(draft: Draft, forms: Sequence[str]) -> None:
    """Saves the cased forms of words that the corpus does not have."""
    draft.save(SPELLINGS, list(forms))


def _shows_case(text: str, word_count: int) -> bool:
    return text != text.lower() and not (word_count > 2 and text.isascii() and text.isupper())


def _undo_first_capitals(sentences: list[list[str]]) -> None:
    """Gives each capitalised first word the form that it most often has elsewhere."""
    firsts = [
        (words, position)
        for words in sentences
        for position in first_words(words)
        if words[position].istitle()
    ]
    counts = Counter(chain.from_iterable(sentences))
    counts.subtract(words[position] for words, position in firsts)
    spellings = _spellings(+counts)
    for words, position in firsts:
        word = words[position].lower()
        words[position] = spellings.get(word, [word])[0]


def _spellings(counts: Counter[str]) -> dict[str, list[str]]:
    """The commonest forms of each lower-cased word."""
    spellings = defaultdict(list)
    for form, _ in counts.most_common():
        spellings[form.lower()].append(form)
    return {word: forms[:MAX_FORMS] for word, forms in spellings.items()}
