"""Any of the four services over HTTP: a route for each of its stages."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from motet_services.rollout import RollingTransport
from motet_shared.cards import ALL_ENGINES, ALL_TRAINED, ModelId
from motet_shared.errors import InputError
from motet_shared.serving import wire
from motet_shared.serving.threads import in_thread_if_large
from motet_shared.serving.web import new_app
from motet_shared.stages import DECODE, SERVICES, STAGES, Stage, Transport

log = logging.getLogger("motet.models")


def service_app(
    service: str, models: Path, systems: Sequence[str] = (), threads: int | None = None
) -> FastAPI:
    """A warmed service. A decoder holds only `systems`, if any are named."""
    if service not in SERVICES:
        raise InputError(f"there is no service {service!r}: choose from {', '.join(SERVICES)}")
    systems = systems if service == DECODE.service else ()
    transport = RollingTransport(models, [service], systems, threads)
    held = {system for card in transport.held.values() for system in card.systems}
    for system in sorted(set(systems) - held - {ALL_ENGINES, ALL_TRAINED}):
        log.warning("no model has the system %s: it is idle until one does", system)

    async def inventory(request: Request) -> Response:
        in_use = request.headers.get(wire.IN_USE_HEADER, "").split(",")
        transport.keep(map(ModelId.parse, in_use))
        current = tuple(transport.current.values())
        refusals = {str(model): reason for model, reason in transport.refusals.items()}
        return _reply(wire.Inventory(service, tuple(transport.held.values()), current, refusals))

    # Plain routes: the bodies are MessagePack, so FastAPI's own would only add to each hop.
    app = new_app(f"Motet {service}", lifespan=lambda _app: transport.connected())
    app.add_route(wire.INVENTORY_PATH, inventory)
    for stage in STAGES:
        if stage.service == service:
            run = partial(_run, transport, stage)
            app.router.routes.append(_StageRoute(wire.stage_path(stage), run, methods=["POST"]))
    return app


class _StageRoute(Route):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self  # for the metrics and the log: FastAPI notes only its own routes
        await super().handle(scope, receive, send)


async def _run(transport: Transport, stage: Stage[Any, Any, Any], request: Request) -> Response:
    try:
        call = await in_thread_if_large(partial(wire.decode_call, await request.body(), stage))
    except msgspec.DecodeError as error:
        raise InputError(f"this is not a {stage.name} call ({error})") from None
    results = await transport.call(stage, call.model, call.options, call.items)
    return await in_thread_if_large(partial(_reply, results))


def _reply(message: object) -> Response:
    return Response(wire.encode(message), media_type=wire.MEDIA_TYPE)
