"""The rescorer: adds features to a list's own, and ranks it again by all of them."""

from collections.abc import Sequence

from motet_models.bundle import Bundle
from motet_models.memory.weights import RESCORING_WEIGHTS
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.features import FEATURE_SET, FEATURE_SETS
from motet_models.rescore.memory import favour_memory
from motet_shared.errors import InputError
from motet_shared.nbest import MARGIN, NBest
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

RERANK = "rerank"
UNTUNED = {MARGIN: 1.0}


class Rescorer:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._feature_sets = {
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
        if lists and wanted:
            batch = BilingualBatch(self._bundle, [item.sentence for item in items], lists)
            names = [name for feature in wanted for name in feature.names]
            lists = batch.with_features(names, [feature.compute(batch) for feature in wanted])
        weights = step.weights or UNTUNED
        return [
            favour_memory(item.sentence, one.ranked(weights), RESCORING_WEIGHTS, step.keep)
            if item.sentence.memory
            else one.ranked(weights, step.keep)
            for item, one in zip(items, lists, strict=True)
        ]
