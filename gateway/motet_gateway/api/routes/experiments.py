"""The operator's routes for experiments, and the clients' route for feedback."""

import asyncio
import time
from collections.abc import Awaitable, Sequence

from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from msgspec.structs import replace

from motet_gateway.api.auth import Authenticator
from motet_gateway.api.openapi import DOOR_ERRORS, documented
from motet_gateway.api.parameters import RequestParser, json_reply, read_parameters
from motet_gateway.experiments.differences import find_differences, take_vote
from motet_gateway.experiments.feedback import take_feedback
from motet_gateway.experiments.records import Tables
from motet_gateway.experiments.report import Report, read_report
from motet_gateway.experiments.schema import (
    Differences,
    Experiment,
    Feedback,
    Listing,
    Plan,
    Promotion,
    Receipt,
    Vote,
    check_name,
)
from motet_gateway.experiments.traffic import SETTLE_SECONDS, Experiments
from motet_gateway.translation.pipeline import Pipeline, PipelineOutput
from motet_gateway.translation.routing import Directions, default_strategy, find_card
from motet_gateway.translation.strategies import find_strategy
from motet_shared.cards import ModelCard
from motet_shared.errors import UnavailableError
from motet_shared.languages import parse_pair
from motet_shared.serving.context import CURRENT

_COMPARING_SECONDS = 60
_ERRORS = (400, 401, 403, 404, 409, 503)
_PLANS = {"Fast or best": {"arms": {"a": {"strategy": "fast"}, "b": {"strategy": "best"}}}}
_FEEDBACK = {
    "A rating": {"id": "6b39a1c4e8a34c7d9a52e07b41f3c688", "rating": 1},
    "A correction": {"id": "6b39a1c4e8a34c7d9a52e07b41f3c688", "correction": "Thank you."},
}


def experiments_page() -> StaticFiles:
    """The page holds no data: it asks the routes below, with the admin key."""
    return StaticFiles(packages=[("motet_gateway", "web/experiments")], html=True)


def feedback_routes(parser: RequestParser, experiments: Experiments) -> APIRouter:
    router = APIRouter(tags=["experiments"])

    @router.post("/feedback", **documented(Receipt, Feedback, _FEEDBACK, (*DOOR_ERRORS, 404)))
    async def feedback(request: Request) -> Response:
        """Rates or corrects a translation. A repeat replaces the earlier feedback."""
        given, _caller = await parser.enter(request, Feedback)
        return json_reply(await take_feedback(experiments, given))

    return router


def experiment_routes(
    authenticator: Authenticator, experiments: Experiments, pipeline: Pipeline
) -> APIRouter:
    scheme = HTTPBearer(scheme_name="Admin key", auto_error=False)  # for /docs to offer
    router = APIRouter(
        prefix="/experiments",
        tags=["experiments"],
        dependencies=[Depends(scheme), Depends(authenticator.admit_admin)],
    )
    registry, store = experiments.registry, experiments.store

    async def translate(card: ModelCard, strategy: str, texts: Sequence[str]) -> PipelineOutput:
        return await pipeline.translate(card, find_strategy(card, strategy), texts)

    async def settle() -> None:
        await asyncio.sleep(SETTLE_SECONDS)
        await experiments.sync()

    async def settled(change: Awaitable[Experiment]) -> Response:
        experiment = await change
        await settle()
        return json_reply(experiment)

    @router.get("", **documented(Listing, errors=_ERRORS))
    async def list_experiments() -> Response:
        """Every experiment, and each language pair's default strategy."""
        entries = list((await registry.read()).values())
        cards = Directions(await pipeline.transport.cards()).cards
        defaults = {card.pair: default_strategy(entries, card) for card in cards}
        return json_reply(Listing(sorted(entries, key=lambda each: -each.started), defaults))

    @router.put("/{name}", **documented(Experiment, Plan, _PLANS, _ERRORS))
    async def start(name: str, request: Request) -> Response:
        """Starts an experiment, or changes the traffic share of one that is running."""
        check_name(name)
        plan = _checked(
            await read_parameters(request, Plan), Directions(await pipeline.transport.cards()).cards
        )
        return await settled(registry.start(name, plan))

    @router.get("/{name}", **documented(Report, errors=_ERRORS))
    async def report(name: str) -> Response:
        """What an experiment has shown so far."""
        experiment = await registry.find(name)
        if not experiment.stopped:
            await settle()
        return json_reply(await read_report(store, experiment))

    @router.delete("/{name}", **documented(Experiment, errors=_ERRORS))
    async def stop(name: str) -> Response:
        """Stops an experiment. Its users' text is deleted, and its report stays."""
        return await settled(registry.stop(name))

    @router.delete("/{name}/results", **documented(Experiment, errors=_ERRORS))
    async def forget(name: str) -> Response:
        """Stops an experiment, and deletes it with all its results."""
        tables = Tables(await registry.find(name))
        reply = await settled(registry.forget(name))
        await store.write([*tables.drop_text(time.time()), *tables.drop_results()])
        return reply

    @router.post("/{name}/promote", **documented(Experiment, Promotion, errors=_ERRORS))
    async def promote(name: str, request: Request) -> Response:
        """Stops an experiment, and makes an arm's strategy the default on every gateway."""
        promotion = await read_parameters(request, Promotion)
        return await settled(registry.promote(name, promotion.arm))

    @router.delete("/{name}/promote", **documented(Experiment, errors=_ERRORS))
    async def undo(name: str) -> Response:
        """Undoes a promotion."""
        return await settled(registry.undo(name))

    @router.get("/{name}/differences", **documented(Differences, errors=_ERRORS))
    async def differences(name: str) -> Response:
        """Translates recent texts by every arm, and lists those on which the arms disagree."""
        CURRENT.get().deadline += _COMPARING_SECONDS  # the request is small, but its work is not
        await experiments.sync()
        experiment, cards = (
            await registry.find(name),
            Directions(await pipeline.transport.cards()).cards,
        )
        return json_reply(await find_differences(store, experiment, cards, translate))

    @router.post("/{name}/votes", **documented(None, Vote, errors=_ERRORS, status=204))
    async def vote(name: str, request: Request) -> Response:
        """Says which of two arms translated a text better."""
        await take_vote(store, await registry.find(name), await read_parameters(request, Vote))
        return Response(status_code=204)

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
