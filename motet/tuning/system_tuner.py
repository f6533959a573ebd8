"""Tunes a decoder: decode, add the lists to those of earlier rounds, optimise, and again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet.translator import Translator
from motet.tuning.budget import TuningBudget
from motet.tuning.length import fit_word_weight
from motet.tuning.weights import fit_weights
from motet_models.bundle import Draft
from motet_models.optimize.bleu import LENGTH, REFERENCE_LENGTH, corpus_bleu
from motet_models.optimize.sample import Sample
from motet_models.optimize.scorer import DevSetScorer
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.scorers.language import LM_FEATURE
from motet_models.systems.registry import system_class
from motet_shared.nbest import NBest, Weights
from motet_shared.stages import DECODE
from motet_shared.strategy import Decoding

L2 = 0.5
BREVITY = 1.5
"""With the plain penalty, a decoder's first choices come out about 2% too short."""
_PENALTIES = ("distortion", *REORDERING_FEATURES)
"""Lists hold few unlikely orders, so they cannot show what a reward for those would do."""
_PROBED_EXAMPLES = 300
_ASTRAY = 0.94
"""Weights that keep less of the best BLEU so far have fallen for hypotheses that no list showed."""


class _Probed(NamedTuple):
    bleu: float
    weights: dict[str, float]


class SystemTuner:
    def __init__(
        self, draft: Draft, system: str, budget: TuningBudget, random: np.random.Generator
    ) -> None:
        self.decoding = Decoding(system, budget.nbest)
        self._draft, self._system = draft, system_class(system)
        self._search = budget.search(L2, BREVITY)
        self._random = random
        self._sample: Sample | None = None
        self._context: list[NBest] = []
        self._probes: list[_Probed] = []

    def decode(self, judge: DevSetScorer) -> list[NBest]:
        """The judge's sentences, under the weights so far."""
        return self._decode(self.decoding, judge)

    def probe(self, judge: DevSetScorer) -> None:
        """Tries the weights on the first few examples, and mends the word bonus if need be."""
        few, system = judge.head(_PROBED_EXAMPLES), self.decoding.system

        def measure() -> tuple[float, float]:
            statistics = few.first_statistics(self._decode(Decoding(system), few))
            self._probes.append(_Probed(corpus_bleu(statistics), self._weights))
            return statistics[:, LENGTH].sum(), statistics[:, REFERENCE_LENGTH].sum()

        def lengths(bonus: float) -> tuple[float, float]:
            if bonus != self._weights["words"]:
                self._set_weights({"words": bonus})
            return measure()

        if self._weights.keys() >= {"words", LM_FEATURE}:
            fit_word_weight(lengths, self._weights["words"], abs(self._weights[LM_FEATURE]) / 2)
        else:
            measure()

    def learn(self, judge: DevSetScorer, lists: Sequence[NBest], is_last: bool) -> None:
        """Gives the draft better weights. A later judge may add sentences after the earlier's."""
        self._context += lists[len(self._context) :]
        fresh = Sample.of(lists, judge.statistics(lists, self._context))
        self._sample = self._sample.merged(fresh) if self._sample else fresh
        search = self._search if is_last else self._search._replace(restarts=0)
        found = fit_weights(self._sample, lists[0].names, self._sound(), search, self._random)
        found |= {name: max(found[name], 0.0) for name in _PENALTIES if name in found}
        self._set_weights(found)
        self.probe(judge)
        if is_last and (sound := self._sound()) != self._weights:
            self._set_weights(sound)
            self.probe(judge)

    @property
    def _weights(self) -> dict[str, float]:
        return self._system.weights(self._draft, self.decoding.system)

    def _set_weights(self, weights: Weights) -> None:
        self._system.set_weights(self._draft, self.decoding.system, weights)

    def _sound(self) -> Weights:
        """The current weights or, if those went astray, the best so far."""
        best = max(self._probes, key=lambda each: each.bleu, default=None)
        if best and self._probes[-1].bleu < _ASTRAY * best.bleu:
            return dict.fromkeys(self._weights, 0.0) | best.weights
        return self._weights

    def _decode(self, decoding: Decoding, judge: DevSetScorer) -> list[NBest]:
        with Translator(self._draft) as translator:
            return translator.call(DECODE, self._draft.card.pair, decoding, judge.sentences)
