"""The rescorer: adds features to a list's own, and ranks it again by all of them."""

from collections.abc import Sequence

import numpy as np

from motet_models.bundle import Bundle
from motet_models.memory.weights import RESCORING_WEIGHTS
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.features import FEATURE_SET, FEATURE_SETS, Feature
from motet_models.rescore.memory import favour_memory
from motet_models.rescore.mismatches import MISMATCHES, ranked_with_mismatches
from motet_shared.errors import InputError
from motet_shared.nbest import MARGIN, NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

RERANK = "rerank"
UNTUNED = {MARGIN: 1.0}


class Rescorer:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._feature_sets: dict[str, list[Feature]] = {
            name: [one for one in features if all(part in bundle for part in one.parts)]
            for name, features in FEATURE_SETS.items()
        }

    def rescore(self, step: Step, items: Sequence[Candidates]) -> list[NBest]:
        """Reranks each sentence's first list.

        Only weighted features are computed. A step without weights gets all of its set, and the
        list keeps its order.
        """
        if step.method != RERANK:
            raise InputError(f"the rescorer has no method {step.method!r}: use {RERANK}")
        if not all(item.lists and all(item.lists.values()) for item in items):
            raise InputError("there is nothing to rescore: give each sentence a non-empty list")
        if (chosen := step.options.get(FEATURE_SET, "all")) not in self._feature_sets:
            raise InputError(
                f"the step {step.output} has {FEATURE_SET} = {chosen!r}: "
                f"choose from {', '.join(FEATURE_SETS)}"
            )
        lists = [next(iter(item.lists.values())) for item in items]
        wanted = [
            feature
            for feature in self._feature_sets[str(chosen)]
            if not step.weights or any(map(step.weights.get, feature.names))
        ]
        sentences = [item.sentence for item in items]
        names = [name for feature in wanted for name in feature.names]
        # The slowest feature by far, which few hypotheses need.
        defers_mismatches = MISMATCHES in names and step.weights.get(MISMATCHES, 0) > 0
        if lists and wanted:
            batch = BilingualBatch(self._bundle, sentences, lists)
            columns = [
                np.zeros(batch.bounds[-1])
                if defers_mismatches and MISMATCHES in feature.names
                else feature.compute(batch)
                for feature in wanted
            ]
            lists = batch.with_features(names, columns)
        pairs = zip(sentences, lists, strict=True)
        return [self._ranked(step, *each, defers_mismatches) for each in pairs]

    def rescore_all(self, steps: Sequence[Step], items: Sequence[Candidates]) -> list[list[NBest]]:
        """For each sentence, the result of each step on those of its inputs that are given."""
        by_step = [self.rescore(step, [each.inputs_of(step) for each in items]) for step in steps]
        return [[lists[at] for lists in by_step] for at in range(len(items))]

    def _ranked(self, step: Step, sentence: Sentence, nbest: NBest, is_deferred: bool) -> NBest:
        weights = step.weights or UNTUNED
        keep = len(nbest) if sentence.memory or step.keep is None else step.keep
        if is_deferred:
            nbest = ranked_with_mismatches(self._bundle.card.pair, sentence, nbest, weights, keep)
        else:
            nbest = nbest.ranked(weights, keep)
        if sentence.memory:
            return favour_memory(sentence, nbest, RESCORING_WEIGHTS, step.keep)
        return nbest
