"""The strategies that come with an outside engine. Each builds on the model's `best`."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.translation.strategies import answer_names, own_best, sized_for
from motet_models.combine.methods import METHODS
from motet_services.rescorer.service import RERANK
from motet_shared.cards import ModelCard
from motet_shared.nbest import Weights
from motet_shared.strategy import Decoding, Step, Strategy

UNTUNED = METHODS["mbr"].untuned
"""The rescorer's initial weights would trust the model's own knowledge over a better engine."""
_OWN_HYPOTHESES = 20


class EngineStrategies(NamedTuple):
    combined: str
    second_opinion: str


def strategies_of(engine: str) -> EngineStrategies:
    return EngineStrategies(f"{engine}-combined", f"{engine}-second-opinion")


def plan_engine(card: ModelCard, engine: str, weights: Weights) -> dict[str, Strategy]:
    """`weights` rank the combination. With none, it is a plan to be tuned."""
    names, own = strategies_of(engine), own_best(card)
    listed = sized_for(own, _OWN_HYPOTHESES)
    inputs, pooled = (answer_names(own)[0], engine), f"{engine}-candidates"
    steps = (
        Step("combiner", "pool", inputs, pooled, weights=dict(METHODS["pool"].untuned)),
        Step("rescorer", RERANK, (pooled,), names.combined, _OWN_HYPOTHESES, {}, dict(weights)),
    )
    return {
        engine: Strategy((Decoding(engine),)),
        names.combined: Strategy((*listed.decodings, Decoding(engine)), (*listed.steps, *steps)),
        names.second_opinion: replace(own, second_opinion=engine),
    }


def carried_weights(earlier: Mapping[str, Strategy], card: ModelCard, engine: str) -> Weights:
    """The weights of an earlier version's combination, for the list that `best` now gives."""
    *_, pool, rerank = earlier[strategies_of(engine).combined].steps
    was, now = pool.inputs[0], answer_names(own_best(card))[0]
    renamed = {f"{kind}:{was}": f"{kind}:{now}" for kind in ("from", "margin")}
    return {renamed.get(name, name): weight for name, weight in rerank.weights.items()}
