"""The defaults that promoted arms set.

A promoted model overrides the folder of models only until the operator makes a newer choice there.
Otherwise training, `motet models promote` and rollbacks would change nothing that is served.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from motet_gateway.experiments.schema import Experiment, PromotedModel
from motet_shared.cards import ModelCard, ModelId
from motet_shared.catalog import ModelCatalog


def promoted_strategy(experiments: Iterable[Experiment], card: ModelCard) -> str | None:
    """The strategy last promoted for the pair, among those that its model has."""
    promoted = [
        experiment.plan.arms[experiment.promoted].strategy
        for experiment in experiments
        if experiment.promoted and experiment.plan.covers(card.pair)
    ]
    return next(filter(card.has_strategy, filter(None, reversed(promoted))), None)


def promoted_model(
    experiments: Sequence[Experiment], pair: str, catalog: ModelCatalog
) -> ModelId | None:
    """The model last promoted for the pair, among those that are served and still in effect."""
    for experiment in reversed(experiments):
        promoted = experiment.plan.pair == pair and still_promoted(experiment, catalog)
        if promoted and ModelId.parse(promoted.model).name in catalog.by_name:
            return catalog.find(promoted.model)
    return None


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
