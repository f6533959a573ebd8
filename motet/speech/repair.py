"""Tunes repair for one recogniser: its usual confusions, and the cost of each kind of edit."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from rapidfuzz.distance import Levenshtein

from motet.speech.dev import SpokenExample
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.channel import EditCosts
from motet_models.speech.lattice import LatticeSearch, OutgoingArcs
from motet_models.speech.line import TranscriptLine
from motet_models.speech.repair import Confusion, Repairer, cost_table
from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech.cleaner import TranscriptCleaner

MAX_EXAMPLES = 1000
_LONGEST_CONFUSION = 3
_STEPS = (2.0, 1.0, 0.5)
_SLOPE_STEP = 0.25
_MIN_GAIN = 3
"""A change must remove this many errors, since fewer may be chance."""

_Pair = tuple[TranscriptLine, list[str]]
"""What was recognised, and the words that were said."""
_Case = tuple[list[OutgoingArcs], list[str]]


def tune_repair(
    cleaner: TranscriptCleaner, examples: Sequence[SpokenExample]
) -> tuple[EditCosts, tuple[Confusion, ...]]:
    """Minimises word errors in the repaired output, and in the true text, which must not change."""
    if not (cleaner.search and cleaner.channel):
        return {}, ()
    costs, known, language = cleaner.channel.costs, cleaner.search.vocabulary, cleaner.language
    pairs = [
        (line, cleaner.spoken_words(example.said))
        for example in examples
        if (line := cleaner.fluent_line(example.heard.hypotheses[0].text)).words
        and not line.is_typed
    ]
    # Each half is repaired with the other's confusions, or their costs would be overfitted.
    cases: list[_Case] = []
    for held_out, rest in ((pairs[::2], pairs[1::2]), (pairs[1::2], pairs[::2])):
        confusions = _confusions(rest, known, cleaner.rules)
        repairer = Repairer(cleaner.search, cleaner.channel, cleaner.rules, confusions)
        truths = [(TranscriptLine(" ".join(said), language), said) for _, said in held_out[::2]]
        sample = [*held_out[: MAX_EXAMPLES // 2], *truths[: MAX_EXAMPLES // 4]]
        cases += [(repairer.lattice(heard), said) for heard, said in sample if heard.words]

    errors = partial(_word_errors, cleaner.search, cases)
    fewest = errors(costs)
    used = [(kind, at) for kind in costs for at in range(3) if not at or costs[kind][at]]
    for step, (kind, at), sign in product(_STEPS, used, (1, -1)):
        while True:
            moved = list(costs[kind])
            moved[at] += sign * step * (_SLOPE_STEP if at else 1)
            tried = {**costs, kind: (moved[0], moved[1], moved[2])}
            if (found := errors(tried)) > fewest - _MIN_GAIN:
                break
            costs, fewest = tried, found
    return costs, _confusions(pairs, known, cleaner.rules)


def _word_errors(search: LatticeSearch, cases: Sequence[_Case], costs: EditCosts) -> int:
    table, errors = cost_table(costs), 0
    for lattice, said in cases:
        words = [word for step in search.best_path(lattice, table) for word in step.arc.words]
        errors += Levenshtein.distance(words, said)
    return errors


def _confusions(
    pairs: Sequence[_Pair], known: Vocabulary, rules: SpeechRules
) -> tuple[Confusion, ...]:
    """The mistakes that were made twice or more, and those that produced an unknown word."""
    mistakes = Counter(mistake for line, said in pairs for mistake in _mistakes(line.words, said))
    occurrences = Counter(
        tuple(said[start : start + length])
        for _, said in pairs
        for length in range(_LONGEST_CONFUSION + 1)
        for start in range(len(said) - length + 1)
    )
    return tuple(
        Confusion(heard, said, math.log((occurrences[said] + 1) / count))
        for (heard, said), count in sorted(mistakes.items())
        if all(word in known for word in said)
        and rules.negations.isdisjoint(said)
        and (count > 1 or (said and not all(word in known for word in heard)))
    )


def _mistakes(heard: list[str], said: list[str]) -> Iterator[tuple[tuple[str, ...], ...]]:
    """The short misrecognised stretches, each with what was really said."""
    heard_from = said_from = 0
    for heard_to, said_to, size in Levenshtein.editops(heard, said).as_matching_blocks():
        wrong, right = heard[heard_from:heard_to], said[said_from:said_to]
        if 0 < len(wrong) <= _LONGEST_CONFUSION and len(right) <= _LONGEST_CONFUSION:
            yield tuple(wrong), tuple(right)
        heard_from, said_from = heard_to + size, said_to + size
