"""`given`: Chinese and Japanese in the words that the corpus's own spaces show.

Requests have no such spaces, so a unigram model of those words cuts corpus and requests alike.
"""

import math
from collections import Counter
from collections.abc import Sequence

import regex

from motet_models.bundle import Bundle, Draft
from motet_models.segmentation import UNSPACED, UNSPACED_RUN, cut_runs
from motet_models.views.view import Segmentation
from motet_shared.errors import InputError

_WORDS = "given-words"
_SPACE_INSIDE = regex.compile(f"{UNSPACED} +{UNSPACED}")
_LEAST_SPACED_SHARE = 0.5
_LONGEST_WORD = 12
_UNSEEN_COST = 20.0


class GivenSegmentation(Segmentation):
    languages = ("zh", "ja")

    def __init__(self, bundle: Bundle) -> None:
        self._costs = bundle.load(_WORDS, dict[str, float])

    def cut(self, tokens: Sequence[str]) -> list[str]:
        return cut_runs(tokens, self._cheapest_words)

    def _cheapest_words(self, run: str) -> list[str]:
        """Viterbi search. Any single character can be a word."""
        best = [(0.0, 0)]
        for end in range(1, len(run) + 1):
            starts = range(max(0, end - _LONGEST_WORD), end)
            best.append(min((best[at][0] + self._cost(run[at:end]), at) for at in starts))
        words, end = [], len(run)
        while end:
            words.append(run[best[end][1] : end])
            end = best[end][1]
        return words[::-1]

    def _cost(self, word: str) -> float:
        return self._costs.get(word, _UNSEEN_COST if len(word) == 1 else math.inf)


def save_given_words(draft: Draft, sentences: Sequence[str]) -> None:
    spaced = [sentence for sentence in sentences if _SPACE_INSIDE.search(sentence)]
    if len(spaced) < _LEAST_SPACED_SHARE * len(sentences):
        raise InputError(
            f"the segmentation `given` needs spaces between words, and only {len(spaced):,} of "
            f"{len(sentences):,} sentences have them: choose segmenter or characters"
        )
    counts = Counter(word for sentence in spaced for word in UNSPACED_RUN.findall(sentence))
    total = counts.total()
    draft.save(_WORDS, {word: math.log(total / count) for word, count in counts.items()})
