"""The operator's routes for models: what each pair is served by, promotion and rollback."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from fastapi import APIRouter, Response, Security
from pydantic import BaseModel, Field

from motet_gateway.api.auth import require_admin_key
from motet_gateway.api.in_force import read_in_force
from motet_gateway.api.model_folder import FolderOfModels, StoredModel, Version
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import api_router
from motet_gateway.cluster.versions import providers
from motet_gateway.errors import HttpError
from motet_gateway.experiments.listing import InForce
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.translation.routing import Router
from motet_gateway.translation.strategies import strategy_names
from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import ModelError, UnavailableError
from motet_shared.stages import Transport

if TYPE_CHECKING:  # `motet serve` has no replicas, and need not import an HTTP client
    from motet_gateway.cluster.registry import ReplicaRegistry

_ELSEWHERE = "To promote or roll back, run `motet models` where the folder can be written."
_NO_FOLDER = "This gateway has no folder of models, so it knows no scores and cannot change them."
_READ_ONLY = "This gateway's folder of models is read-only."


class ReplicaHealth(BaseModel):
    url: str
    is_up: bool


class ModelStatus(StoredModel):
    served: str | None = Field(description="The version in use, which follows `current`.")
    strategies: list[str]
    outside: list[str] = Field(description="The strategies that send text to an outside engine.")


class PairStatus(BaseModel):
    in_force: InForce
    models: list[ModelStatus]
    services: dict[str, list[ReplicaHealth] | None] = Field(
        description="The replicas that hold the model in force. Null: in the gateway's process."
    )


class Pairs(BaseModel):
    pairs: dict[str, PairStatus]
    obstacle: str | None = Field(description="Why this gateway cannot change the models, if not.")
    store_failure: str | None = Field(description="If set, `in_force` is as it was last read.")


class VersionPromotion(BaseModel, extra="forbid"):
    version: str


class Rollback(BaseModel, extra="forbid"):
    current: str = Field(description="The version to leave, so that a repeat goes no further back.")


def model_routes(
    transport: Transport,
    experiments: Experiments,
    registry: "ReplicaRegistry | None",
    folder: FolderOfModels | None,
) -> APIRouter:
    router = api_router("models", "/admin/models", (400, 401, 403, 404, 409, 503))
    router.dependencies.append(Security(require_admin_key))
    routing = Router(transport, experiments)

    @router.get("")
    async def list_pairs() -> Pairs:
        """For each pair: the model and strategy in force, the versions, and the replicas."""
        store_failure = None
        try:
            await experiments.sync()
        except UnavailableError as error:  # the replicas are worth seeing all the more
            store_failure = str(error)
        in_force = await read_in_force(experiments, routing)
        cards = (await routing.directions()).catalog.by_name
        stored, obstacle = await asyncio.to_thread(_read_folder, folder)
        models = [
            _status(stored.get(name) or _from_card(cards[name]), cards.get(name))
            for name in dict.fromkeys([*cards, *stored])
        ]
        pairs = {}
        for pair, chosen in in_force.items():
            model = ModelId.parse(chosen.model)
            card = (registry and registry.loaded(model)) or cards[model.name]
            pairs[pair] = PairStatus(
                in_force=chosen,
                models=[each for each in models if each.pair == pair],
                services={
                    name: _replicas(registry, name, model) if registry else None
                    for name in sorted(providers(card))
                },
            )
        return Pairs(pairs=pairs, obstacle=obstacle, store_failure=store_failure)

    async def change(name: str, work: Callable[[FolderOfModels, StoredModel], None]) -> None:
        stored, obstacle = await asyncio.to_thread(_read_folder, folder)
        if obstacle or not folder:
            raise HttpError(409, str(obstacle))
        if name not in stored:
            raise HttpError(404, f"the folder has no such model: choose from {', '.join(stored)}")
        try:
            await asyncio.to_thread(work, folder, stored[name])
        except ModelError as error:
            raise HttpError(409, str(error)) from None
        except OSError as error:
            cause = f"The folder of {name} cannot be changed ({error.strerror})."
            raise HttpError(409, f"{cause} {_ELSEWHERE}") from None

    @router.post("/{name}/promote", status_code=204, response_class=Response)
    async def promote_version(name: str, body: Validated[VersionPromotion]) -> None:
        """Makes a version the current one. The services take it up once they have loaded it."""
        await change(name, lambda models, _: models.promote(name, body.version))

    @router.post("/{name}/rollback", status_code=204, response_class=Response)
    async def roll_back(name: str, body: Validated[Rollback]) -> None:
        """Goes back to the version that the current one replaced."""

        def work(models: FolderOfModels, model: StoredModel) -> None:
            if model.current != body.current:
                raise HttpError(409, f"{name} has changed to {model.current} meanwhile: look again")
            models.roll_back(name)

        await change(name, work)

    @router.post("/{name}/default", status_code=204, response_class=Response)
    async def make_default(name: str) -> None:
        """Makes a model its pair's default."""
        await change(name, lambda models, _: models.make_default(name))

    return router


def _read_folder(folder: FolderOfModels | None) -> tuple[dict[str, StoredModel], str | None]:
    """The models by name, and why they cannot be changed, if they cannot."""
    try:
        stored = {model.name: model for model in folder.read()} if folder else {}
    except (ModelError, OSError) as error:
        return {}, f"The folder of models cannot be read: {error}."
    if not (folder and stored):
        return {}, f"{_NO_FOLDER} {_ELSEWHERE}"
    return stored, None if folder.is_writable() else f"{_READ_ONLY} {_ELSEWHERE}"


def _from_card(card: ModelCard) -> StoredModel:
    """As much as the services tell of a model."""
    versions = [Version(version=each) for each in dict.fromkeys([card.version, *card.versions])]
    return StoredModel(
        name=card.name,
        pair=card.pair,
        is_default=card.is_default,
        current=card.version,
        versions=versions,
    )


def _status(model: StoredModel, card: ModelCard | None) -> ModelStatus:
    strategies = strategy_names(card) if card else []
    own = [*card.own_strategies, *card.own_systems] if card else []
    return ModelStatus(
        **dict(model),
        served=card.version if card else None,
        strategies=strategies,
        outside=[name for name in strategies if name not in own],
    )


def _replicas(registry: "ReplicaRegistry", service: str, model: ModelId) -> list[ReplicaHealth]:
    up = registry.available(service, model)
    return [
        ReplicaHealth(url=url, is_up=replica in up)
        for url, replica in sorted(registry.replicas.items())
        if (service, model) in replica.provides()
    ]
