"""The operator's routes for experiments, and the clients' route for feedback."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Response, Security
from pydantic import BaseModel

from motet_gateway.api.auth import require_admin_key, require_api_key
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import API_KEY_ERRORS, api_router, with_examples
from motet_gateway.experiments.differences import Differences, Vote, find_differences, record_vote
from motet_gateway.experiments.feedback import Feedback, Receipt, record_feedback
from motet_gateway.experiments.records import Tables
from motet_gateway.experiments.report import Listing, Report, read_report
from motet_gateway.experiments.schema import Experiment, Plan, check_name
from motet_gateway.experiments.traffic import SETTLE_SECONDS, Experiments
from motet_gateway.translation.pipeline import Pipeline, PipelineOutput
from motet_gateway.translation.routing import Directions, default_strategy, find_card
from motet_gateway.translation.strategies import find_strategy
from motet_shared.cards import ModelCard
from motet_shared.errors import UnavailableError
from motet_shared.languages import parse_pair
from motet_shared.serving.context import CURRENT

_COMPARING_SECONDS = 60
_PLANS = {"Fast or best": {"arms": {"a": {"strategy": "fast"}, "b": {"strategy": "best"}}}}
_FEEDBACK = {
    "A rating": {"id": "6b39a1c4e8a34c7d9a52e07b41f3c688", "rating": 1},
    "A correction": {"id": "6b39a1c4e8a34c7d9a52e07b41f3c688", "correction": "Thank you."},
}


class Promotion(BaseModel, extra="forbid"):
    """The arm whose strategy becomes the default."""

    arm: str


def feedback_routes(experiments: Experiments) -> APIRouter:
    router = api_router("experiments", errors=(*API_KEY_ERRORS, 404))

    @router.post("/feedback", dependencies=[Security(require_api_key)])
    async def feedback(body: Annotated[Validated[Feedback], with_examples(_FEEDBACK)]) -> Receipt:
        """Rates or corrects a translation. A repeat replaces the earlier feedback."""
        return await record_feedback(experiments, body)

    return router


def experiment_routes(experiments: Experiments, pipeline: Pipeline) -> APIRouter:
    router = api_router("experiments", "/experiments", (400, 401, 403, 404, 409, 503))
    router.dependencies.append(Security(require_admin_key))
    registry, store = experiments.registry, experiments.store

    async def default_cards() -> list[ModelCard]:
        return Directions(await pipeline.transport.cards()).cards

    async def translate(card: ModelCard, strategy: str, texts: Sequence[str]) -> PipelineOutput:
        return await pipeline.translate(card, find_strategy(card, strategy), texts)

    async def propagated(experiment: Experiment) -> Experiment:
        """Returns once every gateway has had time to sync with the store."""
        await asyncio.sleep(SETTLE_SECONDS)
        await experiments.sync()
        return experiment

    @router.get("")
    async def list_experiments() -> Listing:
        """Every experiment, and each language pair's default strategy."""
        entries = list((await registry.read()).values())
        defaults = {card.pair: default_strategy(entries, card) for card in await default_cards()}
        newest_first = sorted(entries, key=lambda each: -each.started)
        return Listing(experiments=newest_first, defaults=defaults)

    @router.put("/{name}")
    async def start(
        name: str, plan: Annotated[Validated[Plan], with_examples(_PLANS)]
    ) -> Experiment:
        """Starts an experiment, or changes the traffic share of one that is running."""
        check_name(name)
        return await propagated(await registry.start(name, _checked(plan, await default_cards())))

    @router.get("/{name}")
    async def report(name: str) -> Report:
        """An experiment's results so far."""
        experiment = await registry.find(name)
        if not experiment.stopped:
            await propagated(experiment)
        return await read_report(store, experiment)

    @router.delete("/{name}")
    async def stop(name: str) -> Experiment:
        """Stops an experiment. Its users' text is deleted, and its report stays."""
        return await propagated(await registry.stop(name))

    @router.delete("/{name}/results")
    async def forget(name: str) -> Experiment:
        """Stops an experiment, and deletes it with all its results."""
        experiment = await propagated(await registry.forget(name))
        tables = Tables(experiment)
        await store.write([*tables.drop_text(time.time()), *tables.drop_results()])
        return experiment

    @router.post("/{name}/promote")
    async def promote(name: str, body: Validated[Promotion]) -> Experiment:
        """Stops an experiment, and makes an arm's strategy the default on every gateway."""
        return await propagated(await registry.promote(name, body.arm))

    @router.delete("/{name}/promote")
    async def undo(name: str) -> Experiment:
        """Undoes a promotion."""
        return await propagated(await registry.undo(name))

    @router.get("/{name}/differences")
    async def differences(name: str) -> Differences:
        """Translates recent texts by every arm, and lists those on which the arms disagree."""
        CURRENT.get().deadline += _COMPARING_SECONDS  # the request is small, but its work is not
        await experiments.sync()
        experiment = await registry.find(name)
        return await find_differences(store, experiment, await default_cards(), translate)

    @router.post("/{name}/votes", status_code=204, response_class=Response)
    async def vote(name: str, body: Validated[Vote]) -> None:
        """Says which of two arms translated a text better."""
        await record_vote(store, await registry.find(name), body)

    return router


def _checked(plan: Plan, cards: Sequence[ModelCard]) -> Plan:
    """The plan with its pair in the models' own codes, if they have all of its strategies."""
    if plan.pair is not None:
        cards = [find_card(cards, *parse_pair(plan.pair))]
        plan = replace(plan, pair=cards[0].pair)
    if not cards:
        raise UnavailableError("no model is being served, so no strategy is known: try again")
    for card in cards:
        for arm in plan.arms.values():
            find_strategy(card, arm.strategy)
    return plan
