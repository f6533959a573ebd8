"""Fits repair to one recogniser: the mistakes that it makes, and the price of each kind of edit."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from motet.speech.dev import SpokenExample
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.channel import Prices
from motet_models.speech.line import Line
from motet_models.speech.repair import Confusion, Repairer, price_table
from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech.cleaner import Cleaner
from motet_services.normalizer.speech.training import Labelled

MOST_EXAMPLES = 1000
_LONGEST_CONFUSION = 3
_STEPS = (2.0, 1.0, 0.5)
_SLOPE_STEP = 0.25
_LEAST_GAIN = 3
"""Fewer errors than this are chance."""


class _Pair(NamedTuple):
    heard: Line
    said: list[str]


def tune_repair(
    cleaner: Cleaner, examples: Sequence[SpokenExample]
) -> tuple[Prices, tuple[Confusion, ...]]:
    """Minimises word errors, both in what was heard and in the true text, which must stay right."""
    if not (cleaner.spoken and cleaner.channel):
        return {}, ()
    prices, known = cleaner.channel.prices, cleaner.spoken.vocabulary
    pairs = [
        _Pair(line, spoken_words(cleaner, example.said))
        for example in examples
        if (line := cleaner.fluent_line(example.heard.hypotheses[0].text)).words
        and not line.is_typed
    ]
    # Each half is repaired by the mistakes of the other, or these would be trusted too far.
    trials = []
    for judged, other in ((pairs[::2], pairs[1::2]), (pairs[1::2], pairs[::2])):
        repairer = Repairer(
            cleaner.spoken, cleaner.channel, cleaner.rules, _confusions(other, known, cleaner.rules)
        )
        right = [_Pair(Line(" ".join(said), cleaner.language), said) for _, said in judged[::2]]
        trials.append(
            _Trial(repairer, [*judged[: MOST_EXAMPLES // 2], *right[: MOST_EXAMPLES // 4]])
        )

    def errors(prices: Prices) -> int:
        return sum(trial.errors(prices) for trial in trials)

    fewest = errors(prices)
    used = [(kind, at) for kind in prices for at in range(3) if not at or prices[kind][at]]
    for step, (kind, at), sign in product(_STEPS, used, (1, -1)):
        while True:
            moved = list(prices[kind])
            moved[at] += sign * step * (_SLOPE_STEP if at else 1)
            tried = {**prices, kind: (moved[0], moved[1], moved[2])}
            if (found := errors(tried)) > fewest - _LEAST_GAIN:
                break
            prices, fewest = tried, found
    return prices, _confusions(pairs, known, cleaner.rules)


class _Trial:
    def __init__(self, repairer: Repairer, pairs: Sequence[_Pair]) -> None:
        self._search = repairer.search
        self._cases = [(repairer.lattice(heard), said) for heard, said in pairs if heard.words]

    def errors(self, prices: Prices) -> int:
        table = price_table(prices)
        return sum(
            Levenshtein.distance(
                [word for step in self._search.best_path(fans, table) for word in step.arc.words],
                said,
            )
            for fans, said in self._cases
        )


def spoken_words(cleaner: Cleaner, text: str) -> list[str]:
    language = cleaner.language
    return Labelled.of(Line(language.unify(text), language)).spoken(cleaner.rules)


def _confusions(
    pairs: Sequence[_Pair], known: Vocabulary, rules: SpeechRules
) -> tuple[Confusion, ...]:
    """The mistakes that were made twice, and those that left a word that does not exist."""
    mistakes = Counter(mistake for pair in pairs for mistake in _mistakes(pair))
    chances = Counter(
        tuple(said[start : start + length])
        for _, said in pairs
        for length in range(_LONGEST_CONFUSION + 1)
        for start in range(len(said) - length + 1)
    )
    return tuple(
        Confusion(heard, said, math.log((chances[said] + 1) / count))
        for (heard, said), count in sorted(mistakes.items())
        if all(word in known for word in said)
        and rules.negations.isdisjoint(said)
        and (count > 1 or (said and not all(word in known for word in heard)))
    )


def _mistakes(pair: _Pair) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Each short stretch between words that were heard right."""
    heard, said = pair.heard.words, pair.said
    heard_from = said_from = 0
    for heard_to, said_to, size in Levenshtein.editops(heard, said).as_matching_blocks():
        wrong, right = heard[heard_from:heard_to], said[said_from:said_to]
        if 0 < len(wrong) <= _LONGEST_CONFUSION and len(right) <= _LONGEST_CONFUSION:
            yield tuple(wrong), tuple(right)
        heard_from, said_from = heard_to + size, said_to + size
