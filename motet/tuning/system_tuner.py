"""Tunes a system: decode, add the lists to those of earlier rounds, optimise, and again."""

from collections.abc import Sequence

import numpy as np

from motet.translator import call_stage
from motet.tuning.budget import TuningBudget
from motet.tuning.length import fit_word_weight
from motet.tuning.weights import fit_system_weights
from motet_models.bundle import Draft
from motet_models.optimize.bleu import LENGTH, REFERENCE_LENGTH, corpus_bleu
from motet_models.optimize.sample import TuningSample
from motet_models.optimize.scorer import DevSetScorer
from motet_models.search.scorers.language import LM_FEATURE
from motet_models.systems.registry import system_class
from motet_shared.nbest import NBest, Weights
from motet_shared.sentence import Sentence
from motet_shared.stages import DECODE
from motet_shared.strategy import Decoding

L2 = 0.5
BREVITY = 1.5
"""The brevity penalty's weight. At 1, a decoder's first choices come out about 2% too short."""
_VALIDATION_EXAMPLES = 300
_MIN_BLEU_RATIO = 0.94
"""Weights that keep less of the best BLEU so far are overfitted to the lists, and are dropped."""


class SystemTuner:
    def __init__(
        self, draft: Draft, system: str, budget: TuningBudget, random: np.random.Generator
    ) -> None:
        self.decoding = Decoding(system, budget.nbest)
        self._draft, self._name, self._system = draft, system, system_class(system)
        self._config, self._random = budget.optimizer_config(L2, BREVITY), random
        self._sample: TuningSample | None = None
        self._context: list[NBest] = []
        self._translated: dict[Sentence, NBest] = {}
        self._history: list[tuple[float, Weights]] = []
        """The BLEU and the weights of each validation."""

    def decode(self, dev: DevSetScorer) -> list[NBest]:
        return self._decode(self.decoding, dev.sentences)

    def validate(self, dev: DevSetScorer) -> None:
        """Scores the weights on the first examples, and corrects the word bonus if there is one."""
        few, weights = dev.head(_VALIDATION_EXAMPLES), self._weights

        def lengths(**changes: float) -> tuple[float, float]:
            self._set_weights(changes)
            lists = self._decode(Decoding(self._name), few.sentences)
            statistics = few.first_statistics(lists)
            self._history.append((corpus_bleu(statistics), self._weights))
            return statistics[:, LENGTH].sum(), statistics[:, REFERENCE_LENGTH].sum()

        if weights.keys() >= {"words", LM_FEATURE}:
            step = abs(weights[LM_FEATURE]) / 2
            fit_word_weight(lambda bonus: lengths(words=bonus), weights["words"], step)
        else:
            lengths()

    def optimize(self, dev: DevSetScorer, lists: Sequence[NBest], is_last: bool) -> None:
        """One round: fits to these lists and all earlier ones. `dev` may grow between rounds."""
        self._context += lists[len(self._context) :]
        fresh = TuningSample.of(lists, dev.statistics(lists, self._context))
        self._sample = self._sample.merged(fresh) if self._sample else fresh
        config = self._config if is_last else self._config._replace(restarts=0)
        names, start = lists[0].names, self._trusted_weights()
        self._set_weights(fit_system_weights(self._sample, names, start, config, self._random))
        self.validate(dev)
        if is_last and (trusted := self._trusted_weights()) != self._weights:
            self._set_weights(trusted)
            self.validate(dev)

    def _decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        """Weights only rank a text system's translations, so it translates each sentence once."""
        if self._draft.card.systems[self._name].takes != "text":
            return call_stage(self._draft, DECODE, decoding, sentences)
        if new := [each for each in dict.fromkeys(sentences) if each not in self._translated]:
            lists = call_stage(self._draft, DECODE, self.decoding, new)
            self._translated |= dict(zip(new, lists, strict=True))
        weights = self._weights
        return [self._translated[each].ranked(weights, decoding.nbest) for each in sentences]

    @property
    def _weights(self) -> dict[str, float]:
        return self._system.weights(self._draft, self._name)

    def _set_weights(self, changes: Weights) -> None:
        if not changes.items() <= self._weights.items():  # a decoder would rank its rules again
            self._system.set_weights(self._draft, self._name, changes)

    def _trusted_weights(self) -> Weights:
        """The current weights or, if they lost too much BLEU, the best so far."""
        bleu, best = max(self._history, key=lambda each: each[0], default=(0.0, {}))
        if self._history and self._history[-1][0] < _MIN_BLEU_RATIO * bleu:
            return {**dict.fromkeys(self._weights, 0.0), **best}
        return self._weights
