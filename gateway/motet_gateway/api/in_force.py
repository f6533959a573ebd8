"""The model and strategy that each pair's requests get by default, and who chose them."""

from contextlib import suppress

from motet_gateway.experiments.listing import InForce
from motet_gateway.experiments.promotions import model_promotion, promoted_model, strategy_promotion
from motet_gateway.experiments.schema import Experiment
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.translation.routing import Router, default_strategy
from motet_shared.cards import ModelId
from motet_shared.errors import UnavailableError


async def read_in_force(experiments: Experiments, routing: Router) -> dict[str, InForce]:
    """By pair. A promoted version that does not load is listed too, so that it can be undone."""
    catalog, promoted, found = (await routing.directions()).catalog, experiments.promoted, {}
    for pair, default in catalog.defaults.items():
        model = promoted_model(promoted, pair, catalog) or ModelId.of(default)
        card = catalog.by_name[model.name]
        with suppress(UnavailableError):
            card = await routing.load(str(model))
        of_model = model_promotion(promoted, pair, catalog)
        if of_model and model == ModelId.of(default) and _has_lapsed(of_model, model):
            of_model = None
        of_strategy = strategy_promotion(promoted, card)
        found[pair] = InForce(
            model=str(model),
            strategy=default_strategy(promoted, card),
            model_from=of_model.name if of_model else None,
            strategy_from=of_strategy.name if of_strategy else None,
        )
    return found


def _has_lapsed(experiment: Experiment, served: ModelId) -> bool:
    """Whether it promoted a version that has since given way to another."""
    promoted = experiment.plan.arms[experiment.promoted or ""].model or ""
    return ModelId.parse(promoted).version not in ("", served.version)
