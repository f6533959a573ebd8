"""The operator's routes for experiments, and the clients' route for feedback."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import fields, replace
from typing import Annotated

from fastapi import APIRouter, Response, Security
from pydantic import BaseModel

from motet_gateway.api.auth import CallerKey, require_admin_key
from motet_gateway.api.in_force import read_in_force
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import API_KEY_ERRORS, api_router, with_examples
from motet_gateway.experiments.differences import Differences, Vote, find_differences, record_vote
from motet_gateway.experiments.feedback import Feedback, Receipt, record_feedback
from motet_gateway.experiments.listing import Listing, Verdicts, describe_change, find_standing
from motet_gateway.experiments.promotions import new_promotion
from motet_gateway.experiments.records import Tables
from motet_gateway.experiments.registry import check_arms
from motet_gateway.experiments.report import Report, read_report
from motet_gateway.experiments.schema import Arm, ChangedExperiment, Experiment, Plan, check_name
from motet_gateway.experiments.traffic import SETTLE_SECONDS, Experiments
from motet_gateway.experiments.trial import find_obstacle
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.translation.options import TranslationOptions
from motet_gateway.translation.pipeline import Pipeline, PipelineOutput
from motet_gateway.translation.routing import Router, find_card
from motet_shared.cards import ModelCard
from motet_shared.catalog import ModelCatalog
from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import parse_pair
from motet_shared.serving.context import CURRENT

_COMPARING_SECONDS = _LOADING_SECONDS = 60
_PLANS = {
    "Fast or best": {"arms": {"a": {"strategy": "fast"}, "b": {"strategy": "best"}}},
    "Another model, for 5%": {
        "arms": {"a": {"model": "zh-en", "weight": 19}, "b": {"model": "hotel"}}
    },
}
_FEEDBACK = {
    "A rating": {"id": "6b39a1c4e8a34c7d9a52e07b41f3c688", "rating": 1},
    "A correction": {"id": "6b39a1c4e8a34c7d9a52e07b41f3c688", "correction": "Thank you."},
}


class Promotion(BaseModel, extra="forbid"):
    """The arm whose model and strategy become the default."""

    arm: str


class TrafficShare(BaseModel, extra="forbid"):
    traffic: float


def feedback_routes(experiments: Experiments, memories: MemoryLibrary) -> APIRouter:
    router = api_router("experiments", errors=(*API_KEY_ERRORS, 404))

    @router.post("/feedback")
    async def feedback(
        body: Annotated[Validated[Feedback], with_examples(_FEEDBACK)], key: CallerKey
    ) -> Receipt:
        """Rates or corrects a translation. A repeat replaces the earlier feedback."""
        return await record_feedback(experiments, memories, body, key)

    return router


def experiment_routes(experiments: Experiments, pipeline: Pipeline) -> APIRouter:
    router = api_router("experiments", "/experiments", (400, 401, 403, 404, 409, 503))
    router.dependencies.append(Security(require_admin_key))
    registry, store = experiments.registry, experiments.store
    routing, verdicts = Router(pipeline.transport, experiments), Verdicts(store)

    async def read_catalog() -> ModelCatalog:
        return (await routing.directions()).catalog

    async def default_cards() -> list[ModelCard]:
        return [await routing.load_default(card) for card in (await routing.directions()).cards]

    async def translate(card: ModelCard, arm: Arm, texts: Sequence[str]) -> PipelineOutput:
        route = await routing.follow_arm(arm, card, TranslationOptions(*parse_pair(card.pair)))
        return await pipeline.translate(*route.legs[0], texts)

    async def propagated(experiment: Experiment) -> Experiment:
        """Returns once every gateway has had time to sync with the store."""
        await asyncio.sleep(SETTLE_SECONDS)
        await experiments.sync()
        return experiment

    async def with_effect(change: Callable[[], Awaitable[Experiment]]) -> ChangedExperiment:
        await experiments.sync()
        before = await read_in_force(experiments, routing)
        experiment = await propagated(await change())
        after = await read_in_force(experiments, routing)
        covered = {pair: each for pair, each in after.items() if experiment.plan.covers(pair)}
        state = {each.name: getattr(experiment, each.name) for each in fields(experiment)}
        return ChangedExperiment(**state, effect=describe_change(before, covered))

    @router.get("")
    async def list_experiments() -> Listing:
        """Every experiment, and each language pair's default strategy and model."""
        await experiments.sync()
        in_force, catalog = await read_in_force(experiments, routing), await read_catalog()
        entries = sorted((await registry.read()).values(), key=lambda each: -each.started)
        return Listing(
            experiments=entries,
            defaults={pair: each.strategy for pair, each in in_force.items()},
            models={pair: each.model for pair, each in in_force.items()},
            verdicts={
                each.name: _pauses(each, catalog) + await verdicts.of(each) for each in entries
            },
            promotions={
                each.name: find_standing(each, in_force) for each in entries if each.promoted
            },
        )

    @router.put("/{name}")
    async def start(
        name: str, plan: Annotated[Validated[Plan], with_examples(_PLANS)]
    ) -> Experiment:
        """Starts an experiment, or changes the traffic share of one that is running."""
        check_name(name)
        CURRENT.get().deadline += _LOADING_SECONDS
        return await propagated(await registry.start(name, await _checked(plan, routing)))

    @router.patch("/{name}")
    async def set_traffic(name: str, body: Validated[TrafficShare]) -> Experiment:
        """Changes the traffic share of a running experiment."""
        return await propagated(await registry.set_traffic(name, body.traffic))

    @router.get("/{name}")
    async def report(name: str) -> Report:
        """An experiment's results so far."""
        experiment = await registry.find(name)
        if not experiment.stopped:
            await propagated(experiment)
            experiment = await registry.find(name)
        found = await read_report(store, experiment)
        found.verdict = _pauses(experiment, await read_catalog()) + found.verdict
        return found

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

    @router.delete("/{name}/arms/{arm}")
    async def drop(name: str, arm: str) -> Experiment:
        """Sends an arm no more traffic. Its users are spread over the other arms."""
        return await propagated(await registry.drop(name, arm, "the operator asked for it"))

    @router.post("/{name}/promote")
    async def promote(name: str, body: Validated[Promotion]) -> ChangedExperiment:
        """Stops an experiment, and makes an arm the default on every gateway."""
        experiment, catalog, promoted = await registry.find(name), await read_catalog(), None
        check_arms(experiment, [body.arm])
        if model := experiment.plan.arms[body.arm].model:
            CURRENT.get().deadline += _LOADING_SECONDS
            await routing.load(model)
            promoted = new_promotion(model, catalog)
        return await with_effect(lambda: registry.promote(experiment.salt, body.arm, promoted))

    @router.delete("/{name}/promote")
    async def undo(name: str) -> ChangedExperiment:
        """Undoes a promotion. If a later one is in force, that stays."""
        return await with_effect(lambda: registry.undo(name))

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


def _pauses(experiment: Experiment, catalog: ModelCatalog) -> str:
    """The start of a running experiment's verdict, where an arm cannot be served."""
    return "".join(
        f"Paused on {pair}: {why}. "
        for pair, card in catalog.defaults.items()
        if not experiment.stopped and experiment.plan.covers(pair)
        if (why := find_obstacle(experiment, card, catalog))
    )


async def _checked(plan: Plan, routing: Router) -> Plan:
    """The plan with its pair in the models' own codes, once every arm can be served."""
    directions = await routing.directions()
    cards, catalog = directions.cards, directions.catalog
    if plan.pair is not None:
        cards = [find_card(cards, *parse_pair(plan.pair))]
    if not cards:
        raise UnavailableError("no model is being served, so no strategy is known: try again")
    pairs = {catalog.pair_of(catalog.find(arm.model)) for arm in plan.arms.values() if arm.model}
    if pairs := pairs | ({cards[0].pair} if plan.pair else set()):
        if len(pairs) > 1:
            raise InputError(
                f"an experiment with models is on one pair, not {' and '.join(sorted(pairs))}: "
                "start one for each"
            )
        plan = replace(plan, pair=pairs.pop())
    for card in filter(lambda card: plan.covers(card.pair), cards):
        options = TranslationOptions(*parse_pair(card.pair))
        for arm in plan.arms.values():
            await routing.follow_arm(arm, await routing.load_default(card), options)
    return plan
