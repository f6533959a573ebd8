"""Which strategies a model gets."""

from collections.abc import Sequence

from motet_models.combine.methods import METHODS
from motet_services.rescorer.service import RERANK
from motet_shared.strategy import Decoding, Step, Strategy


def plan_strategies(decodings: Sequence[Decoding], preset: str = "default") -> dict[str, Strategy]:
    """Cheapest first. Steps without weights are there to be tuned."""
    systems = tuple(decoding.system for decoding in decodings)
    plans = {system: Strategy((Decoding(system),)) for system in systems}
    for decoding in decodings:
        name = f"{decoding.system}-rescored"
        rerank = Step("rescorer", RERANK, (decoding.system,), name)
        plans[name] = Strategy((decoding,), (rerank,))
    mbr = Step("combiner", "mbr", systems, "mbr", weights=dict(METHODS["mbr"].untuned))
    plans["mbr"] = Strategy(tuple(decodings), (mbr,))
    merge = Step("combiner", "pool", systems, "pooled", weights=dict(METHODS["pool"].untuned))
    rerank = Step("rescorer", RERANK, ("pooled",), "pool")
    plans["pool"] = Strategy(tuple(decodings), (merge, rerank))
    return plans
