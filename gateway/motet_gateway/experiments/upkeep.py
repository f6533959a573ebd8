"""Keeps experiments in step with the models that are served."""

import asyncio
from contextlib import suppress

from motet_gateway.errors import HttpError
from motet_gateway.experiments.promotions import promoted_model, still_promoted
from motet_gateway.experiments.traffic import Experiments
from motet_shared.catalog import ModelCatalog
from motet_shared.errors import MotetError
from motet_shared.stages import Transport

UPKEEP_SECONDS = 0.5


async def follow_models(experiments: Experiments, transport: Transport) -> None:
    """Records which promotions have lapsed, and keeps the versions of arms loaded.

    An arm with little traffic would otherwise be timed together with its loading.
    """
    catalog = ModelCatalog(await transport.cards())
    promoted = (promoted_model(experiments.promoted, pair, catalog) for pair in catalog.defaults)
    models = set(filter(None, promoted))
    for trial in experiments.trials.values():
        for arm in trial.experiment.arms.values():
            with suppress(MotetError):  # the experiment is paused, and its report says why
                models |= {catalog.find(arm.model)} if arm.model else set()
    with suppress(TimeoutError):  # the loading goes on, and requests report any failure
        async with asyncio.timeout(UPKEEP_SECONDS):
            await asyncio.gather(*map(transport.load, models), return_exceptions=True)

    for experiment in experiments.promoted:
        if (left := still_promoted(experiment, catalog)) != experiment.promoted_model:
            with suppress(HttpError):  # it was deleted meanwhile
                await experiments.registry.narrow_promotion(experiment, left)
