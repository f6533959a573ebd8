"""Tunes the speech normalizer on a dev set of recogniser output, or else of typed text."""

from collections.abc import Callable, Sequence
from typing import TypeVar, get_args

import numpy as np
from msgspec.structs import replace
from sacrebleu.metrics import BLEU

from motet.corpus import Example
from motet.speech.dev import SpokenExample
from motet.speech.end_to_end import fit_end_to_end, fit_paths
from motet.speech.repair import tune_repair
from motet.translator import Translator
from motet.tuning.weights import fit_weights
from motet_gateway.translation.speech import JUDGING_STRATEGY, implicit_system
from motet_gateway.translation.strategies import DEFAULT_STRATEGY
from motet_models.bundle import Draft
from motet_models.optimize.bleu import bleu_statistics, whole_texts
from motet_models.optimize.optimizers import OptimizerConfig
from motet_models.optimize.sample import TuningSample
from motet_models.speech.paths import PATH_WEIGHTS
from motet_models.speech.punctuation import LabelledWords, Punctuator
from motet_models.speech.rerank import END_TO_END
from motet_services.normalizer.speech import parts
from motet_services.normalizer.speech.inverse_normalizer import shape
from motet_services.normalizer.speech.normalizer import SpeechNormalizer
from motet_shared.languages import language, parse_pair
from motet_shared.speech import (
    SPEECH_STRATEGY,
    CleaningStep,
    Punctuation,
    SpeechOptions,
    Utterance,
)

Item = TypeVar("Item")

TAGGERS: tuple[Punctuation, ...] = ("two-stage", "one-stage", "hidden-event")
MARGIN = 0.3
"""The BLEU by which another choice has to beat the default, since less is mostly chance."""
_MAX_TRANSLATED = 1000
_MAX_FITTED = 4000
_MAX_SCORE_NAMES = 10
_OPTIMIZER = OptimizerConfig(l2=0.01, restarts=2)


def tune_speech(
    draft: Draft,
    dev: Sequence[Example],
    speech_dev: Sequence[SpokenExample] | None,
    seed: int,
    report: Callable[[str], None],
) -> None:
    """Runs after the decoders and the strategies have been tuned."""
    tuner = _Tuner(draft, report)
    tuner.choose_tagger([each.said for each in speech_dev or ()] or [each.source for each in dev])
    if speech_dev:
        tuner.fit_reranking([each for each in speech_dev if each.heard.hypotheses[1:]], seed)
        tuner.fit_repair(speech_dev)
    translated = _sample([each for each in speech_dev or () if each.references])
    with Translator(draft) as translator:
        if translated:
            scorer = SpeechDevScorer(translator, draft.card.pair, translated)
            tuner.choose_steps(scorer)
            tuner.fit_to_translations(speech_dev or (), seed)
            tuner.choose_strategy(scorer, [*draft.card.strategies])
        elif implicit_system(draft.card):
            scorer = SpeechDevScorer(translator, draft.card.pair, tuner.as_transcripts(dev))
            tuner.choose_strategy(scorer, [])
    draft.save(parts.SETTINGS, tuner.normalizer.settings)


class SpeechDevScorer:
    """Scores cleaned texts by the BLEU of their translations, which it caches."""

    def __init__(
        self, translator: Translator, pair: str, examples: Sequence[SpokenExample]
    ) -> None:
        self.heard = [example.heard for example in examples]
        self._translator, self._languages = translator, parse_pair(pair)
        most = max(len(example.references) for example in examples)
        streams = [[(each.references * most)[rank] for each in examples] for rank in range(most)]
        tokenizer = language(self._languages[1]).bleu_tokenizer
        self._metric = BLEU(lowercase=True, tokenize=tokenizer, references=streams)
        self._cached: dict[str, dict[str, str]] = {}

    def bleu(self, texts: Sequence[str], strategy: str = JUDGING_STRATEGY) -> float:
        cached = self._cached.setdefault(strategy, {})
        new = sorted(set(texts) - cached.keys())
        translations = self._translator.translate(new, *self._languages, strategy)
        cached.update(zip(new, translations, strict=True))
        return float(self._metric.corpus_score([cached[text] for text in texts], None).score)


class _Tuner:
    def __init__(self, draft: Draft, report: Callable[[str], None]) -> None:
        self._draft = draft
        self._report = report
        self.normalizer = SpeechNormalizer(draft)

    def choose_tagger(self, texts: Sequence[str]) -> None:
        cleaner = self.normalizer.cleaner
        if not cleaner.punctuator:
            return
        lines = map(cleaner.line, _sample(texts))
        labelled = [LabelledWords.of(line) for line in lines if line.is_typed]
        scores = {method: mark_f1(cleaner.punctuator, method, labelled) for method in TAGGERS}
        self._report("Marks, F1: " + ", ".join(f"{name} {f1:.1%}" for name, f1 in scores.items()))
        self._update(punctuation=max(scores, key=scores.__getitem__))

    def fit_reranking(self, examples: Sequence[SpokenExample], seed: int) -> None:
        """Fits the reranking weights for BLEU against the true text."""
        if not examples:
            return
        self._report("Tuning the reranking of hypotheses")
        names = {name for each in examples for name in each.heard.hypotheses[0].scores}
        self._update(score_names=(*sorted(names)[:_MAX_SCORE_NAMES],) if len(names) > 1 else ())
        lists = [self.normalizer.features(example.heard) for example in examples]
        heard = [["  ".join(one.hypothesis(rank)) for rank in range(len(one))] for one in lists]
        said = [["  ".join(self.normalizer.cleaner.spoken_words(each.said))] for each in examples]
        sample = TuningSample.of(lists, bleu_statistics(whole_texts(heard), whole_texts(said)))
        start, random = self.normalizer.settings.rerank_weights, np.random.default_rng(seed)
        self._update(rerank_weights=fit_weights(sample, lists[0].names, start, _OPTIMIZER, random))

    def fit_repair(self, examples: Sequence[SpokenExample]) -> None:
        self._report("Tuning the repair of misheard words")
        self._update(**tune_repair(self.normalizer.cleaner, examples))

    def choose_steps(self, scorer: SpeechDevScorer) -> None:
        skip = set(self.normalizer.settings.skip)
        best = scorer.bleu(self._clean(scorer.heard, SpeechOptions()))
        for step in get_args(CleaningStep):
            bleu = scorer.bleu(self._clean(scorer.heard, SpeechOptions(skip=(*skip ^ {step},))))
            change = "With" if step in skip else "Without"
            self._report(f"{change} {step}: BLEU {bleu:.2f} against {best:.2f}")
            if bleu > best + MARGIN:
                skip, best = skip ^ {step}, bleu
        self._update(skip=tuple(sorted(skip)))

    def fit_to_translations(self, examples: Sequence[SpokenExample], seed: int) -> None:
        """Fits end-to-end reranking and lattice decoding, for the BLEU of the translations."""
        examples = _sample([each for each in examples if each.references], _MAX_FITTED)
        if weights := fit_end_to_end(self._draft, self.normalizer, examples, seed):
            self._draft.save(END_TO_END, weights)
        if paths := fit_paths(self._draft, examples, seed):
            self._draft.save(PATH_WEIGHTS, paths)
            named = ", ".join(f"{name} {weight:.2f}" for name, weight in paths.search.items())
            self._report(f"The weights of a lattice's arcs: {named}")

    def choose_strategy(self, scorer: SpeechDevScorer, names: Sequence[str]) -> None:
        """Chooses among `best`, the strategies with a Pinyin system, and implicit punctuation."""
        card, texts = self._draft.card, self._clean(scorer.heard, SpeechOptions())
        scores = {DEFAULT_STRATEGY: scorer.bleu(texts, DEFAULT_STRATEGY) + MARGIN}
        for name in names:
            if any("pinyin" in decoding.system for decoding in card.strategies[name].decodings):
                scores[name] = scorer.bleu(texts, name)
        if implicit := implicit_system(card):
            # Its view drops the marks. They are still added, for a request that names a strategy.
            scores[implicit] = scorer.bleu(texts, implicit)
        winner = max(scores, key=scores.__getitem__)
        self._report(f"The strategy for speech is {winner}")
        if winner != DEFAULT_STRATEGY:
            chosen = {SPEECH_STRATEGY: card.strategies[winner]}
            self._draft.describe(card.systems, card.strategies | chosen)

    def as_transcripts(self, examples: Sequence[Example]) -> list[SpokenExample]:
        """Typed text as a recogniser that made no mistake would give it."""
        cleaner = self.normalizer.cleaner
        gap = " " * cleaner.language.spaced
        return [
            SpokenExample(Utterance.of(gap.join(cleaner.spoken_words(text))), text, references)
            for text, references in _sample(examples)
        ]

    def _clean(self, heard: Sequence[Utterance], options: SpeechOptions) -> list[str]:
        return [each.texts[0].text for each in self.normalizer.normalize(options, heard)]

    def _update(self, **fields: object) -> None:
        self.normalizer = SpeechNormalizer(self._draft, replace(self.normalizer.settings, **fields))


def mark_f1(punctuator: Punctuator, method: Punctuation, lines: Sequence[LabelledWords]) -> float:
    right = marks = 0
    for words, labels in lines:
        guesses = punctuator.marks([*map(shape, words)], method) if words else []
        right += sum(guess == label > 0 for guess, label in zip(guesses, labels, strict=True))
        marks += sum(map(bool, (*guesses, *labels)))
    return 2 * right / max(marks, 1)


def _sample(items: Sequence[Item], most: int = _MAX_TRANSLATED) -> Sequence[Item]:
    return items[:: 1 + (len(items) - 1) // most] if items else items
