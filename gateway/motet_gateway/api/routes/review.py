"""The operator's routes for reviewing corrections, and answers with warnings."""

from typing import Annotated

from fastapi import APIRouter, Response, Security
from pydantic import BaseModel, Field, StringConstraints

from motet_gateway.api.auth import require_admin_key
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import api_router
from motet_gateway.errors import HttpError
from motet_gateway.experiments.corrections import Correction, corrections_table, keep_correction
from motet_gateway.experiments.review import (
    KEEP_DAYS,
    KINDS,
    MAX_KEPT,
    Kind,
    ReviewItem,
    ReviewSettings,
)
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import Change, Delete
from motet_gateway.store.keys import Keys
from motet_gateway.store.memories import MemoryId
from motet_gateway.store.owners import KEYLESS, Owner
from motet_shared.errors import InputError

_LISTED = 50


class Queue(BaseModel):
    waiting: int
    items: list[ReviewItem] = Field(description=f"The oldest {_LISTED}.")


class Review(BaseModel):
    """What awaits review."""

    settings: ReviewSettings
    keeps_corpus: bool = Field(description="Whether the gateway has --keep-corrections.")
    most_kept: int = MAX_KEPT
    days_kept: int = KEEP_DAYS
    queues: dict[Kind, Queue]
    keys: list[str] = Field(description="The names of the API keys.")


class Acceptance(BaseModel, extra="forbid"):
    translation: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    memory: str = Field(description="It is made if need be.")
    key: str | None = Field(None, description="Its key's name. Default: callers without a key.")


def review_routes(experiments: Experiments, memories: MemoryLibrary) -> APIRouter:
    router = api_router("review", "/admin/review", (400, 401, 403, 404, 503))
    router.dependencies.append(Security(require_admin_key))
    review, store, keys = experiments.review, experiments.store, Keys(experiments.store)

    async def find(item_id: str) -> tuple[Kind, ReviewItem]:
        for kind in KINDS:
            if item := await review.find(kind, item_id):
                return kind, item
        raise HttpError(404, "that item has been reviewed meanwhile, or has expired")

    async def owner(name: str | None) -> Owner:
        if found := (await keys.named(name)).owner if name else KEYLESS:
            return found
        raise InputError(f"the key {name} has not been used since the upgrade: use it once first")

    @router.get("")
    async def list_review() -> Review:
        """The recent corrections, and the recent answers with warnings."""
        await review.sync()
        found = {kind: await review.read(kind) for kind in KINDS}
        return Review(
            settings=review.settings,
            keeps_corpus=experiments.keep_corrections,
            queues={
                kind: Queue(waiting=len(f), items=f[::-1][:_LISTED]) for kind, f in found.items()
            },
            keys=sorted({key.name for key in (await keys.by_digest()).values()}),
        )

    @router.put("/settings")
    async def configure(body: Validated[ReviewSettings]) -> ReviewSettings:
        """Chooses what is kept. Every gateway follows within a second."""
        await review.configure(body)
        return body

    @router.post("/items/{id}/accept", status_code=204, response_class=Response)
    async def accept(id: str, body: Validated[Acceptance]) -> None:
        """Adds the item's source and a translation to a memory. A kept correction becomes that."""
        kind, item = await find(id)
        memory = MemoryId.of(await owner(body.key), body.memory)
        await memories.stored.create(memory)
        await memories.correct(memory, item.pair, item.source, body.translation, item.is_markup)
        changes: list[Change] = [review.delete(kind, id)]
        if await store.get(corrections_table(item.pair), id):
            reviewed = Correction(item.source, body.translation)
            changes.append(keep_correction(item.pair, id, reviewed))
        await store.write(changes)

    @router.delete("/items/{id}", status_code=204, response_class=Response)
    async def reject(id: str) -> None:
        """Deletes an item, also from the corrections that are kept as a corpus."""
        kind, item = await find(id)
        await store.write([review.delete(kind, id), Delete(corrections_table(item.pair), id)])

    return router
