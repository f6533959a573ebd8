"""GET /status: what a gateway serves, and what it lacks. `motet status` prints it."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from motet_gateway.api.schemas import api_router
from motet_gateway.experiments.promotions import promoted_model
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.store import open_store
from motet_shared.cards import ModelId
from motet_shared.catalog import ModelCatalog
from motet_shared.errors import UnavailableError
from motet_shared.stages import Transport

Check = Callable[[], Awaitable[object]]
"""Raises UnavailableError unless a part works."""


class Status(BaseModel):
    """The fleet as one gateway sees it."""

    state: Literal["ok", "degraded", "down"]
    models: list[str] = Field(description="Each model, and the version in use.")
    defaults: dict[str, str] = Field({}, description="What each pair's requests get, by default.")
    replicas: dict[str, int] = Field(description="Those up, by service. Empty under `motet serve`.")
    parts: dict[str, bool] = Field(description="Whether the cache and the store answer.")


def status_routes(
    transport: Transport,
    experiments: Experiments,
    replica_counts: Callable[[], dict[str, int]],
    store_address: str | None,
    check_cache: Check | None,
) -> APIRouter:
    router = api_router("health", errors=())

    async def check_store() -> None:
        async with aclosing(open_store(store_address)) as store:
            await store.size("status")

    @router.get("/status")
    async def status() -> Status:
        """The models in use, and the replicas of each service."""
        replicas = dict(sorted(replica_counts().items()))
        checks = {"store": check_store, "cache": check_cache}
        parts = {name: await _passes(check) for name, check in checks.items() if check}
        is_complete = all(replicas.values()) and all(parts.values())
        is_ready = await _passes(transport.check_ready)
        catalog = ModelCatalog(await transport.cards())
        return Status(
            state=("ok" if is_complete else "degraded") if is_ready else "down",
            models=sorted(str(ModelId.of(card)) for card in catalog.by_name.values()),
            defaults={
                pair: str(promoted_model(experiments.promoted, pair, catalog) or ModelId.of(card))
                for pair, card in catalog.defaults.items()
            },
            replicas=replicas,
            parts=parts,
        )

    return router


async def _passes(check: Check) -> bool:
    try:
        await check()
    except UnavailableError:
        return False
    return True
