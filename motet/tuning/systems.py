"""Tunes a decoder: decode, add the lists to those of earlier rounds, optimise, and again."""

from collections.abc import Sequence

import numpy as np

from motet.translator import Translator
from motet.tuning.effort import Effort
from motet.tuning.length import fit_word_weight
from motet.tuning.weights import fit_weights
from motet_models.bundle import Draft
from motet_models.search.scorers.language import LM_FEATURE
from motet_models.search.systems import set_weights, system_settings
from motet_models.tune.bleu import LENGTH, REFERENCE_LENGTH
from motet_models.tune.judge import Judge
from motet_models.tune.sample import Sample
from motet_shared.nbest import NBest
from motet_shared.stages import DECODE
from motet_shared.strategy import Decoding

STIFFNESS = 0.5
BREVITY = 1.5
"""With the plain penalty, a decoder's first choices come out about 2% too short."""
_PROBED_EXAMPLES = 300


class SystemTuner:
    def __init__(
        self, draft: Draft, system: str, effort: Effort, random: np.random.Generator
    ) -> None:
        self.decoding = Decoding(system, effort.nbest)
        self._draft = draft
        self._search = effort.search(STIFFNESS, BREVITY)
        self._random = random
        self._sample: Sample | None = None
        self._context: list[NBest] = []

    def decode(self, judge: Judge) -> list[NBest]:
        """The judge's sentences, under the weights so far."""
        return self._decode(self.decoding, judge)

    def fit_length(self, judge: Judge) -> None:
        """Changes the word bonus, if the output is far from the references' length."""
        system, probe = self.decoding.system, judge.head(_PROBED_EXAMPLES)
        weights = system_settings(self._draft, system).weights

        def lengths(weight: float) -> tuple[float, float]:
            if weight != system_settings(self._draft, system).weights["words"]:
                set_weights(self._draft, system, {"words": weight})
            totals = probe.first_statistics(self._decode(Decoding(system), probe)).sum(axis=0)
            return totals[LENGTH], totals[REFERENCE_LENGTH]

        fit_word_weight(lengths, weights["words"], abs(weights[LM_FEATURE]) / 2)

    def learn(self, judge: Judge, lists: Sequence[NBest], is_last: bool) -> None:
        """Gives the draft better weights. A later judge may add sentences after the earlier's."""
        self._context += lists[len(self._context) :]
        fresh = Sample.of(lists, judge.statistics(lists, self._context))
        self._sample = self._sample.merged(fresh) if self._sample else fresh
        start = system_settings(self._draft, self.decoding.system).weights
        search = self._search if is_last else self._search._replace(restarts=0)
        found = fit_weights(self._sample, lists[0].names, start, search, self._random)
        set_weights(self._draft, self.decoding.system, found)
        self.fit_length(judge)

    def _decode(self, decoding: Decoding, judge: Judge) -> list[NBest]:
        with Translator(self._draft) as translator:
            return translator.call(DECODE, self._draft.card.pair, decoding, judge.sentences)
