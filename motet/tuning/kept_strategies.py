"""Carries an operator's strategies and engines over to a new version, and says what cannot be."""

import logging
from collections.abc import Callable, Sequence

from motet.tuning.custom_strategies import all_stored_plans, obstacle, store_plans
from motet.tuning.engines import keep_engines
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, strategy_names
from motet_models.bundle import Bundle, Draft
from motet_shared.errors import ModelError

log = logging.getLogger("motet.training")


def keep_plans(draft: Draft, earlier: Sequence[Bundle]) -> None:
    """Stores their definitions, for tuning. Of two with one name, the first model's wins."""
    for model in reversed(earlier):
        try:
            if plans := all_stored_plans(model):
                store_plans(draft, plans)
        except ModelError as error:
            log.warning("The strategies of `motet tune --strategies` are not kept, since %s", error)


def complete_strategies(
    draft: Draft, earlier: Sequence[Bundle], note: Callable[[str], None]
) -> None:
    """Adds the engines to a tuned draft, and reports on each strategy that the first model had."""
    for model in earlier:
        keep_engines(draft, model, note)
    if not earlier:
        return
    before, plans = earlier[0].card, all_stored_plans(draft)
    defined = [name for name in plans if name in before.strategies]
    for name in defined:
        if cause := obstacle(name, plans[name], draft.card):
            if not obstacle(name, plans[name], before):
                log.warning("Your strategy %s is not kept, since %s.", name, cause)
        else:
            note(f"kept your strategy {name}")
    if lost := [name for name in strategy_names(before) if not draft.card.has_strategy(name)]:
        log.warning(
            "The new version has no strategy %s. A request that names one is refused, and "
            "traffic that a promotion sent to one goes to `%s`.",
            *(", ".join(lost), DEFAULT_STRATEGY),
        )
