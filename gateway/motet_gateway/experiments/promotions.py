"""The defaults that promoted arms set.

A promoted model overrides the folder of models only until the operator makes a newer choice there.
Otherwise training, `motet models promote` and rollbacks would change nothing that is served.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from motet_gateway.experiments.schema import Experiment, PromotedModel
from motet_shared.cards import ModelCard, ModelId
from motet_shared.catalog import ModelCatalog


def strategy_promotion(experiments: Iterable[Experiment], card: ModelCard) -> Experiment | None:
    """The last to promote a strategy for the pair, among the strategies that its model has."""
    for experiment in reversed([*experiments]):
        strategy = experiment.promoted_strategy
        if strategy and experiment.plan.covers(card.pair) and card.has_strategy(strategy):
            return experiment
    return None


def promoted_strategy(experiments: Iterable[Experiment], card: ModelCard) -> str | None:
    experiment = strategy_promotion(experiments, card)
    return experiment.promoted_strategy if experiment else None


def model_promotion(
    experiments: Sequence[Experiment], pair: str, catalog: ModelCatalog
) -> Experiment | None:
    """The last to promote a model for the pair, among those that are served and still in effect."""
    for experiment in reversed(experiments):
        promoted = experiment.plan.pair == pair and still_promoted(experiment, catalog)
        if promoted and ModelId.parse(promoted.model).name in catalog.by_name:
            return experiment
    return None


def promoted_model(
    experiments: Sequence[Experiment], pair: str, catalog: ModelCatalog
) -> ModelId | None:
    experiment = model_promotion(experiments, pair, catalog)
    promoted = still_promoted(experiment, catalog) if experiment else None
    return catalog.find(promoted.model) if promoted else None


def new_promotion(reference: str, catalog: ModelCatalog) -> PromotedModel:
    card = catalog.by_name[catalog.find(reference).name]
    return PromotedModel(reference, catalog.defaults[card.pair].name, card.version)


def still_promoted(experiment: Experiment, catalog: ModelCatalog) -> PromotedModel | None:
    """What is left of a promotion: all of it, the model without its version, or nothing."""
    if not (promoted := experiment.promoted_model):
        return None
    name, version = (model := ModelId.parse(promoted.model)).name, model.version
    default = catalog.defaults.get(experiment.plan.pair or "")
    # A gateway that is starting may not see every model yet, and must conclude nothing from that.
    if default and default.is_default and default.name != promoted.default:
        if default.name != name:
            return None
        promoted = replace(promoted, default=name)
    card = catalog.by_name.get(name)
    if card and version and (card.version != promoted.current or version not in card.versions):
        return replace(promoted, model=name, current=card.version)
    return promoted
