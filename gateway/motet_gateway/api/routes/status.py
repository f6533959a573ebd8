"""GET /status: what a gateway serves, and what it lacks. `motet status` prints it."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from msgspec import Meta, Struct

from motet_gateway.api.openapi import documented
from motet_gateway.api.parameters import json_reply
from motet_shared.cards import ModelId
from motet_shared.errors import UnavailableError
from motet_shared.stages import Transport

Check = Callable[[], Awaitable[object]]
"""Raises UnavailableError unless a part works."""


class Status(Struct, frozen=True):
    """The fleet as one gateway sees it."""

    state: Literal["ok", "degraded", "down"]
    models: Annotated[list[str], Meta(description="Each pair, and the version in use.")]
    replicas: Annotated[
        dict[str, int],
        Meta(description="How many take calls, by service. Empty if all run in one process."),
    ]
    parts: Annotated[dict[str, bool], Meta(description="Whether the cache and the store answer.")]


def status_routes(
    transport: Transport, replica_counts: Callable[[], dict[str, int]], parts: Mapping[str, Check]
) -> APIRouter:
    router = APIRouter(tags=["health"])

    @router.get("/status", **documented(Status, errors=()))
    async def status() -> Response:
        """The models in use, and the replicas of each service."""
        replicas = dict(sorted(replica_counts().items()))
        working = {name: await _passes(check) for name, check in parts.items()}
        is_whole = all(replicas.values()) and all(working.values())
        is_ready = await _passes(transport.check_ready)
        models = sorted(str(ModelId.of(card)) for card in await transport.cards())
        return json_reply(
            Status(
                ("ok" if is_whole else "degraded") if is_ready else "down",
                models,
                replicas,
                working,
            )
        )

    return router


async def _passes(check: Check) -> bool:
    try:
        await check()
    except UnavailableError:
        return False
    return True
