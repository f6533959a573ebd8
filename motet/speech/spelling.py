"""Tunes repair in an alphabet for one recogniser: its misspellings, and the model's weights."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein
from scipy.optimize import minimize

from motet.speech.confusions import Mistake, Transcript, count_confusions, mistakes
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Doubles, Floats
from motet_models.speech.graphemes import SPACE
from motet_models.speech.misspellings import (
    USUAL_WEIGHTS,
    Speller,
    SpellingHabits,
    SpellingRepairer,
    weights_of,
)
from motet_models.speech.repair import Confusion
from motet_models.speech.spelling_search import FEATURES, edge_features

MAX_EXAMPLES = 1000
_FOLDS = 8
_ROUNDS = 3
_PATHS = 60
_LONGEST_MISTAKE = 6
_L2 = 0.3
_WRONG_GUESS = 0.1
"""What a wrong repair costs beyond the error that it leaves, since it reads as if it were right."""
_LANGUAGE_MODELS = np.array([name.endswith("lm") for name in FEATURES])

Repairs = dict[tuple[str, ...], tuple[Floats, float]]
"""The features and the errors of each way to repair a line."""


class Aligned(NamedTuple):
    transcript: Transcript
    edits: Counter[tuple[int, int]]
    """Of a said grapheme into a heard one, within its mistakes."""
    mistakes: list[Mistake]
    """Cut wherever both sides end a word."""


def tune_spelling(
    speller: Speller, transcripts: Sequence[Transcript]
) -> tuple[SpellingHabits, tuple[Confusion, ...]]:
    """Minimises the expected word errors in lists of repairs, which grow with each round."""
    aligned = [align(speller, each) for each in transcripts]
    # Each fold is repaired with the others' habits, or those would be trusted too much.
    repairers = [
        SpellingRepairer(speller, *learn(speller, [*_without_fold(aligned, fold)]))
        for fold in range(_FOLDS)
    ]
    sample = [*enumerate(transcripts)][:: 1 + len(transcripts) // (MAX_EXAMPLES + 1)]
    lists: list[Repairs] = [{} for _ in sample]
    weights: Mapping[str, float] = USUAL_WEIGHTS
    for _ in range(_ROUNDS):
        for (number, transcript), repairs in zip(sample, lists, strict=True):
            repairs |= list_repairs(repairers[number % _FOLDS], transcript, weights_of(weights))
        weights = fit(lists)
    habits, confusions = learn(speller, aligned)
    return replace(habits, weights=weights), confusions


def _without_fold(aligned: Sequence[Aligned], fold: int) -> Iterator[Aligned]:
    return (each for number, each in enumerate(aligned) if number % _FOLDS != fold)


def align(speller: Speller, transcript: Transcript) -> Aligned:
    found, graphemes = Aligned(transcript, Counter(), []), speller.graphemes
    for heard, said in mistakes(transcript, _LONGEST_MISTAKE):
        if not speller.rules.numerals.isdisjoint(said):  # a number has several readings
            continue
        if not said:
            found.mistakes.append((heard, said))
            continue
        edits = graphemes.align(graphemes.spell(*said), graphemes.spell(*heard))
        found.edits.update(edits)
        heard_from = said_from = heard_to = said_to = 0
        for one, other in edits:
            said_to, heard_to = said_to + (one == SPACE), heard_to + (other == SPACE)
            if one == other == SPACE:
                piece = heard[heard_from:heard_to], said[said_from:said_to]
                found.mistakes.extend([piece] * (piece[0] != piece[1]))
                heard_from, said_from = heard_to, said_to
    return found


def learn(
    speller: Speller, aligned: Sequence[Aligned]
) -> tuple[SpellingHabits, tuple[Confusion, ...]]:
    edits, patterns = Counter[tuple[int, int]](), speller.graphemes.patterns
    for each in aligned:
        edits.update(each.edits)
    named = [(patterns[said], patterns[heard], count) for (said, heard), count in edits.items()]

    transcripts = [each.transcript for each in aligned]
    made = [mistake for each in aligned for mistake in each.mistakes]
    heard = Counter(w for line, _ in transcripts for w in line.words if w in speller.vocabulary)
    wrong = Counter(word for words, _ in made for word in words if word in heard)
    rate = wrong.total() / max(heard.total(), 1)
    doubts = {
        word: round(math.log((wrong[word] + 0.5) / (rate * count + 0.5)), 3)
        for word, count in heard.items()
    }
    single = [(heard, said) for heard, said in made if len(said) < 2]
    confusions = count_confusions(single, transcripts, speller.vocabulary, speller.rules)
    return SpellingHabits(tuple(sorted(named)), doubts), confusions


def list_repairs(repairer: SpellingRepairer, transcript: Transcript, weights: Floats) -> Repairs:
    """Of a line that is searched in pieces, there is nothing to compare."""
    line, said = transcript
    graph, *more = repairer.graphs(line, weights)
    features = edge_features(repairer.model, graph.line, graph.edges)
    repairs: Repairs = {}
    for path in islice(graph.paths(), 0 if more else _PATHS):
        words, guesses = [*line.words], 0
        for start, end, replacement in reversed(repairer.path_edits(graph, path)):
            words[start:end] = replacement
            guesses += sum(word not in said for word in replacement)
        if tuple(words) not in repairs:
            errors = Levenshtein.distance(words, said) + _WRONG_GUESS * guesses
            repairs[tuple(words)] = features[path].sum(axis=0), errors
    return repairs


def fit(lists: Sequence[Repairs]) -> dict[str, float]:
    """Minimum-risk training. The language models' weights sum to one, as the beam assumes."""
    if not (lists := [each for each in lists if len(each) > 1]):
        return USUAL_WEIGHTS
    features = np.array([row for each in lists for row, _ in each.values()], np.float64)
    errors = np.array([count for each in lists for _, count in each.values()])
    sizes = [*map(len, lists)]
    starts, prior = offsets_of(sizes)[:-1], weights_of(USUAL_WEIGHTS).astype(np.float64)

    def risk(weights: Doubles) -> tuple[float, Doubles]:
        scores = features @ weights
        shares = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        shares /= np.add.reduceat(shares, starts).repeat(sizes)
        expected = np.add.reduceat(shares * errors, starts)
        gradient = (shares * (errors - expected.repeat(sizes))) @ features
        away = (weights - prior) * np.where(_LANGUAGE_MODELS, 10, 1)
        return expected.sum() + _L2 * away @ (weights - prior), gradient + 2 * _L2 * away

    bounds = [(0.01 if is_model else None, None) for is_model in _LANGUAGE_MODELS]
    found = minimize(risk, prior, jac=True, bounds=bounds, options={"maxiter": 60}).x
    return dict(
        zip(FEATURES, (found / found[_LANGUAGE_MODELS].sum()).round(3).tolist(), strict=True)
    )
