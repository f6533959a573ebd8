"""The combiner's methods. To add one, write a function of a batch and list it in METHODS."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from motet_models.bundle import Bundle, Draft
from motet_models.combine.pool import CONSENSUS, pool
from motet_models.rescore.batch import Batch
from motet_models.rescore.risk import EXPECTED_BLEU, expected_bleu
from motet_shared.nbest import NBest, Weights
from motet_shared.stages import Candidates
from motet_shared.strategy import Step


class Method(NamedTuple):
    propose: Callable[[Bundle, Step, Sequence[Candidates]], list[NBest]]
    """Gives hypotheses with features for each sentence, from any non-empty set of its lists."""
    untuned: Weights
    """Ranks them for a step that has no weights."""
    options: tuple[str, ...] = ()
    """The names of those that a step may set."""
    searches: bool = False
    """Whether what it proposes depends on the step's weights, so that tuning takes rounds."""
    simplex: bool = False
    """Whether the simplex method tunes it."""
    train: Callable[[Draft, Step, Sequence[Candidates]], None] | None = None
    """Learns a part of its own from dev lists, before the step is tuned."""


def _pool(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    return [pool(item.lists) for item in items]


def _mbr(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    batch = Batch(_pool(bundle, step, items))
    return batch.with_features([EXPECTED_BLEU], [expected_bleu(batch)])


METHODS = {
    "pool": Method(_pool, {CONSENSUS: 1.0}),
    "mbr": Method(_mbr, {EXPECTED_BLEU: 1.0}),
}


def untuned_weights(step: Step) -> Weights:
    return METHODS[step.method].untuned
