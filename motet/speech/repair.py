"""Tunes repair for one recogniser: its usual confusions, and the cost of each kind of edit."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, product

from rapidfuzz.distance import Levenshtein

from motet.speech.confusions import Transcript, count_confusions, mistakes
from motet.speech.dev import SpokenExample
from motet.speech.spelling import MAX_EXAMPLES, tune_spelling
from motet_models.speech.channel import EditCosts
from motet_models.speech.lattice import LatticeSearch, OutgoingArcs
from motet_models.speech.line import TranscriptLine
from motet_models.speech.misspellings import SpellingRepairer
from motet_models.speech.repair import Confusion, HomophoneRepairer, cost_table
from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech.cleaner import TranscriptCleaner

_STEPS = (2.0, 1.0, 0.5)
_SLOPE_STEP = 0.25
_MIN_GAIN = 3
"""A change must remove this many errors, since fewer may be chance."""

_Case = tuple[list[OutgoingArcs], list[str]]


def tune_repair(cleaner: TranscriptCleaner, examples: Sequence[SpokenExample]) -> dict[str, object]:
    """The fields of `SpeechSettings` that it tunes."""
    transcripts = [
        Transcript(line, cleaner.spoken_words(example.said))
        for example in examples
        if (line := cleaner.fluent_line(example.heard.hypotheses[0].text)).words
        and not line.is_typed
    ]
    if not (cleaner.repairer and transcripts):
        return {}
    if isinstance(cleaner.repairer, SpellingRepairer):
        habits, confusions = tune_spelling(cleaner.repairer.speller, transcripts)
        return {"spelling": habits, "confusions": confusions}
    costs, confusions = _tune_homophones(cleaner.repairer, cleaner.rules, transcripts)
    return {"prices": {kind.name: each for kind, each in costs.items()}, "confusions": confusions}


def _tune_homophones(
    repairer: HomophoneRepairer, rules: SpeechRules, transcripts: Sequence[Transcript]
) -> tuple[EditCosts, tuple[Confusion, ...]]:
    """Minimises errors in the repaired output, and in the true text, which must not change."""

    def confusions(some: Sequence[Transcript]) -> tuple[Confusion, ...]:
        made = chain.from_iterable(map(mistakes, some))
        return count_confusions(made, some, repairer.search.vocabulary, rules)

    # Each half is repaired with the other's confusions, or their costs would be overfitted.
    costs, halves = repairer.channel.costs, (transcripts[::2], transcripts[1::2])
    cases: list[_Case] = []
    for held_out, rest in (halves, halves[::-1]):
        other = HomophoneRepairer(repairer.search, repairer.channel, rules, costs, confusions(rest))
        truths = [
            (TranscriptLine(" ".join(said), line.language), said) for line, said in held_out[::2]
        ]
        sample = [*held_out[: MAX_EXAMPLES // 2], *truths[: MAX_EXAMPLES // 4]]
        cases += [(other.lattice(heard), said) for heard, said in sample if heard.words]

    errors = partial(_word_errors, repairer.search, cases)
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
    return costs, confusions(transcripts)


def _word_errors(search: LatticeSearch, cases: Sequence[_Case], costs: EditCosts) -> int:
    table, errors = cost_table(costs), 0
    for lattice, said in cases:
        words = [word for step in search.best_path(lattice, table) for word in step.arc.words]
        errors += Levenshtein.distance(words, said)
    return errors
