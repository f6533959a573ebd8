"""Tunes a decoder: decode, add the lists to those of earlier rounds, optimise, and again."""

from collections.abc import Sequence

import numpy as np

from motet.translator import Translator
from motet.tuning.effort import Effort
from motet.tuning.weights import fit_weights
from motet_models.bundle import Draft
from motet_models.search.systems import set_weights, system_settings
from motet_models.tune.judge import Judge
from motet_models.tune.sample import Sample
from motet_shared.nbest import NBest
from motet_shared.stages import DECODE
from motet_shared.strategy import Decoding

STIFFNESS = 0.5
BREVITY = 1.5
"""With the plain penalty, a decoder's first choices come out about 2% too short."""


class SystemTuner:
    def __init__(
        self, draft: Draft, system: str, effort: Effort, random: np.random.Generator
    ) -> None:
        self.decoding = Decoding(system, effort.nbest)
        self._draft = draft
        self._search = effort.search(STIFFNESS)._replace(brevity=BREVITY)
        self._random = random
        self._sample: Sample | None = None
        self._context: list[NBest] = []

    def decode(self, judge: Judge) -> list[NBest]:
        """The judge's sentences, under the weights so far."""
        with Translator(self._draft) as translator:
            return translator.call(DECODE, self._draft.card.pair, self.decoding, judge.sentences)

    def learn(self, judge: Judge, lists: Sequence[NBest], is_last: bool) -> None:
        """Gives the draft better weights. A later judge may add sentences after the earlier's."""
        self._context += lists[len(self._context) :]
        fresh = Sample.of(lists, judge.statistics(lists, self._context))
        self._sample = self._sample.merged(fresh) if self._sample else fresh
        start = system_settings(self._draft, self.decoding.system).weights
        search = self._search if is_last else self._search._replace(restarts=0)
        found = fit_weights(self._sample, lists[0].names, start, search, self._random)
        set_weights(self._draft, self.decoding.system, found)
