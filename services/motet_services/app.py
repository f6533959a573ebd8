"""Any of the four services over HTTP: a route for each of its stages."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response

from motet_models.bundle import Bundle
from motet_services.local import LocalTransport
from motet_services.warming import warm_service
from motet_shared.errors import InputError
from motet_shared.serving import wire
from motet_shared.serving.web import new_app
from motet_shared.stages import DECODE, SERVICES, STAGES, Stage
from motet_shared.strategy import ModelCard


def service_app(
    service: str, bundles: Sequence[Bundle], systems: Sequence[str] = (), threads: int | None = None
) -> FastAPI:
    """A warmed service. A decoder holds only `systems`, if any are named."""
    if service not in SERVICES:
        raise InputError(f"there is no service {service!r}: choose from {', '.join(SERVICES)}")
    cards = [bundle.card for bundle in bundles]
    if service == DECODE.service and systems:
        cards = _holding(cards, systems)
    transport = LocalTransport(bundles, threads)
    for card in cards:
        warm_service(transport, service, card)

    app = new_app(f"Motet {service}")
    offer = wire.encode(wire.Offer(service, tuple(cards)))

    @app.get(wire.OFFER_PATH)
    async def describe() -> Response:
        """The models and systems that this process holds."""
        return Response(offer, media_type=wire.MEDIA_TYPE)

    for stage in STAGES:
        if stage.service == service:
            app.post(wire.stage_path(stage), name=stage.name)(_endpoint(transport, stage))
    return app


def _holding(cards: Sequence[ModelCard], systems: Sequence[str]) -> list[ModelCard]:
    trained = sorted({system for card in cards for system in card.systems})
    if unknown := [system for system in systems if system not in trained]:
        raise InputError(
            f"no model has the system {unknown[0]!r}: choose from {', '.join(trained)}"
        )
    return [
        msgspec.structs.replace(card, systems=held)
        for card in cards
        if (held := tuple(system for system in card.systems if system in systems))
    ]


def _endpoint(
    transport: LocalTransport, stage: Stage[Any, Any, Any]
) -> Callable[[Request], Awaitable[Response]]:
    async def run(request: Request) -> Response:
        """Takes a model, options and items, and gives a result for each item, in MessagePack."""
        try:
            call = wire.decode_call(await request.body(), stage)
        except msgspec.DecodeError as error:
            raise InputError(f"this is not a {stage.name} call ({error})") from None
        results = await transport.call(stage, call.model, call.options, call.items)
        return Response(wire.encode(results), media_type=wire.MEDIA_TYPE)

    return run
