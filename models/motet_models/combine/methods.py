"""The combiner's methods. To add one, write a function of a batch and list it in METHODS."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from motet_models.bundle import Bundle, Draft
from motet_models.combine import confusion
from motet_models.combine.aligners.registry import ALIGNERS
from motet_models.combine.expansion import expand
from motet_models.combine.options import count_option
from motet_models.combine.pool import CONSENSUS, RANKS, VOTES, concatenate, pool, vote
from motet_models.combine.selection import UNTUNED_SELECTION, select
from motet_models.rescore.batch import NBestBatch
from motet_models.rescore.risk import EXPECTED_BLEU, expected_bleu
from motet_shared.combining import NETWORK_PREFIX
from motet_shared.nbest import NBest, Weights
from motet_shared.stages import Candidates
from motet_shared.strategy import Step


class Method(NamedTuple):
    propose: Callable[[Bundle, Step, Sequence[Candidates]], list[NBest]]
    """Gives hypotheses with features for each sentence, from any non-empty set of its lists."""
    untuned: Weights
    """The weights for a step that has none."""
    options: tuple[str, ...] = ()
    """The options that a step may set."""
    searches: bool = False
    """Whether what it proposes depends on the step's weights, so that tuning takes rounds."""
    simplex: bool = False
    """Whether the simplex method tunes it."""
    train: Callable[[Draft, Step, Sequence[Candidates]], None] | None = None
    """Learns a part of its own from dev lists, before the step is tuned."""


def _pool(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    return [pool(item.lists) for item in items]


def _concatenate(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    return [concatenate(item.lists) for item in items]


def _mbr(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    batch = NBestBatch(_pool(bundle, step, items))
    return batch.with_features([EXPECTED_BLEU], [expected_bleu(batch)])


def _expand(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    order, chains = count_option(step, "order"), count_option(step, "chains")
    return [expand(item.lists, order, chains) for item in items]


def _vote(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    return [vote(item.lists) for item in items]


def _network(aligner: str) -> Method:
    train = confusion.train_aligner if aligner == confusion.TRAINED_ALIGNER else None
    options = ("hypotheses", "backbones")
    return Method(confusion.decode, confusion.UNTUNED_NETWORK, options, searches=True, train=train)


NETWORK_METHODS = {NETWORK_PREFIX + aligner: _network(aligner) for aligner in ALIGNERS}
METHODS = {
    "pool": Method(_pool, {CONSENSUS: 1.0}),
    "concatenate": Method(_concatenate, {CONSENSUS: 1.0}),
    "mbr": Method(_mbr, {EXPECTED_BLEU: 1.0}),
    "select": Method(select, UNTUNED_SELECTION, simplex=True),
    "expand": Method(_expand, {CONSENSUS: 1.0}, ("order", "chains")),
    "vote": Method(_vote, {VOTES: 1.0, RANKS: 0.01}),
    **NETWORK_METHODS,
}


def untuned_weights(step: Step) -> Weights:
    return METHODS[step.method].untuned
