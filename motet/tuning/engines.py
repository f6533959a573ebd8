"""Adds outside engines to a model, removes them, and keeps them when it is trained again."""

import asyncio
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import httpx
import numpy as np
from msgspec.structs import replace

from motet.corpus import Example
from motet.tuning.budget import BUDGETS
from motet.tuning.custom_strategies import all_stored_plans, obstacle
from motet.tuning.dev_set import split_dev
from motet.tuning.engine_plans import UNTUNED, carried_weights, plan_engine, strategies_of
from motet.tuning.strategy_tuner import StrategyTuner
from motet_models.bundle import Bundle, Draft
from motet_models.systems.registry import SYSTEMS
from motet_services.engines.apis import APIS
from motet_services.engines.client import EngineClient
from motet_services.engines.settings import Engine, load_engines, parse_url, save_engines
from motet_services.engines.system import EngineSystem
from motet_shared.cards import ALL_ENGINES, ALL_TRAINED, ModelCard
from motet_shared.errors import InputError, ModelError
from motet_shared.nbest import Weights
from motet_shared.stages import SERVICES
from motet_shared.strategy import Decoding

Report = Callable[[str], None]

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,23}")
_RESERVED = frozenset({ALL_ENGINES, ALL_TRAINED, "gateway", "speech", *SERVICES, *SYSTEMS})


def add_engine(
    models: Path,
    model: str,
    name: str,
    engine: Engine,
    dev: Sequence[Example] = (),
    *,
    check: bool = True,
    report: Report = lambda _: None,
) -> Bundle:
    """Publishes a version with the engine added or replaced. It gets no text but that of `dev`."""
    card = Bundle.open(models / model).card
    _check_name(card, name)
    engine = replace(engine, url=str(APIS[engine.api].base_url(parse_url(engine.url))).rstrip("/"))
    engine = asyncio.run(_settled(name, engine, card.pair, check, report))
    with Draft.revise(models, model) as draft:
        _install(draft, name, engine, UNTUNED)
        if dev:
            _install(draft, name, engine, _tuned_weights(draft, name, dev, report))
        return draft.publish()


def remove_engine(models: Path, model: str, name: str) -> Bundle:
    with Draft.revise(models, model) as draft:
        card, engines = draft.card, load_engines(draft)
        if name not in engines:
            remedy = f"choose from {', '.join(engines)}" if engines else "it has none"
            raise InputError(f"the {card.name} model has no engine {name[:40]!r}: {remedy}")
        kept = {key: one for key, one in card.strategies.items() if key not in _names_of(name)}
        if users := [key for key, one in kept.items() if name in one.systems]:
            raise InputError(
                f"the strategy {users[0]} uses {name}: first define it without the engine, "
                "with `motet tune --strategies`"
            )
        save_engines(draft, {key: one for key, one in engines.items() if key != name})
        draft.describe({key: one for key, one in card.systems.items() if key != name}, kept)
        return draft.publish()


def keep_engines(draft: Draft, earlier: Bundle, report: Report) -> None:
    """Gives a draft the engines of an earlier model that it lacks, and sends them nothing."""
    try:
        engines = load_engines(earlier)
    except ModelError:
        report("the engines of the earlier model cannot be read: add them again")
        return
    for name, engine in engines.items():
        if name in draft.card.engines:
            continue
        if _taken(draft.card, name):
            report(f"the engine {name} does not fit the new model: add it again")
            continue
        weights = carried_weights(earlier.card.strategies, draft.card, name)
        _install(draft, name, engine, weights)
        report(f"kept the engine {name} with its weights: `motet engine add --dev` tunes them anew")
    # An operator's strategy that names an engine is not tuned unasked, so it stays as it was.
    kept = {
        name: earlier.card.strategies[name]
        for name, plan in all_stored_plans(draft).items()
        if not plan.systems.isdisjoint(engines)
        and name in earlier.card.strategies
        and not obstacle(name, plan, draft.card)
    }
    draft.describe(draft.card.systems, draft.card.strategies | kept)


def _names_of(engine: str) -> tuple[str, ...]:
    return engine, *strategies_of(engine)


def _check_name(card: ModelCard, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:40]!r} cannot name an engine: use up to 24 of a-z, 0-9, - and _")
    if name not in card.engines and (taken := _RESERVED & {name} or _taken(card, name)):
        raise InputError(f"the name {min(taken)!r} is in use: give the engine another")


def _taken(card: ModelCard, name: str) -> set[str]:
    """The names that an engine needs, and that a system, strategy or list has already."""
    lists = (step.output for each in card.strategies.values() for step in each.steps)
    return {*card.systems, *card.strategies, *lists} & {*_names_of(name), f"{name}-candidates"}


async def _settled(name: str, engine: Engine, pair: str, check: bool, report: Report) -> Engine:
    async with httpx.AsyncClient() as http:
        client = EngineClient(http, name, engine, pair)
        if client.api.key and client.api.key in httpx.URL(engine.url).path:
            raise InputError("an engine's URL is stored in the model: take the key out of it")
        if not check:
            return engine
        if not (checked := await client.checked_settings()):
            report(f"the server gave no list at {client.api.LISTING_ROUTE}: check --url and --api")
        return checked or engine


def _install(draft: Draft, name: str, engine: Engine, weights: Weights) -> None:
    save_engines(draft, load_engines(draft) | {name: engine})
    draft.describe(draft.card.systems | {name: EngineSystem.CARD}, draft.card.strategies)
    plans = plan_engine(draft.card, name, weights)
    draft.describe(draft.card.systems, draft.card.strategies | plans)


def _tuned_weights(draft: Draft, name: str, dev: Sequence[Example], report: Report) -> Weights:
    combined = strategies_of(name).combined
    plan, random = plan_engine(draft.card, name, {})[combined], np.random.default_rng(0)
    full = split_dev(draft, list(plan.systems), dev, False, random).full
    budget = BUDGETS[draft.origin.recipe.get("effort", "default")]
    tuner = StrategyTuner(draft, full, full, budget, random)
    if not any(tuner.decoded(Decoding(name))):
        raise InputError(f"the engine {name} translated none of the dev set: try another model")
    tuned = tuner.tune(plan)
    own = plan.steps[-2].inputs[0]
    for label, lists in {"best": own, name: name, combined: combined}.items():
        report(f"{label}: BLEU {full.bleu(tuned.lists[lists]):.2f} on the dev set")
    return tuned.strategy.steps[-1].weights
