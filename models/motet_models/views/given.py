"""`given`: Chinese and Japanese in the words that the corpus's own spaces show.

Requests have no such spaces, so a unigram model of those words cuts corpus and requests alike.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import regex

from motet_models.bundle import Bundle, Draft
from motet_models.views.view import Segmentation
from motet_shared.errors import InputError
from motet_shared.languages import Language

_WORDS = "given-words"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_RUN = regex.compile(f"{_UNSPACED}+")
_SPACE_INSIDE = regex.compile(f"{_UNSPACED} +{_UNSPACED}")
_LEAST_SPACED_SHARE = 0.5
_LONGEST_WORD = 12
_UNSEEN_COST = 20.0


class Given(Segmentation):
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
    counts = Counter(word for sentence in spaced for word in _RUN.findall(sentence))
    total = counts.total()
    draft.save(_WORDS, {word: math.log(total / count) for word, count in counts.items()})


def cut_runs(tokens: Sequence[str], cut: Callable[[str], Iterable[str]]) -> list[str]:
    """Joins each run of tokens in a script without spaces, and cuts it afresh."""
    runs = groupby(tokens, lambda token: bool(_RUN.fullmatch(token)))
    return [
        piece for is_unspaced, run in runs for piece in (cut("".join(run)) if is_unspaced else run)
    ]


def segmenter_words(language: Language, tokens: Sequence[str]) -> list[str]:
    """The same text as the language's own segmenter cuts it."""

    def cut(run: str) -> list[str]:
        words = [word for _, word in language.source_tokens(run)]
        return words if sum(map(len, words)) == len(run) else [run]

    return cut_runs(tokens, cut)
