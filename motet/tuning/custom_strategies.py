"""Strategies that an operator defines in a TOML file."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from motet.tuning.engine_plans import strategies_of
from motet_models.bundle import Bundle, Draft
from motet_models.combine.methods import METHODS
from motet_models.rescore.features import FEATURE_SET
from motet_services.rescorer.service import RERANK
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError
from motet_shared.strategy import Decoding, Service, Step, Strategy

MAX_LIST = 1000
MAX_POP_LIMIT = 10_000

_PLANS = "defined-strategies"
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_LARGEST_WEIGHT = 1e6

_Size = Annotated[int, Meta(ge=1, le=MAX_LIST)]
_Weight = Annotated[float, Meta(ge=-_LARGEST_WEIGHT, le=_LARGEST_WEIGHT)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class _SystemTable(_Table, frozen=True):
    name: str
    nbest: _Size = 300
    pop_limit: Annotated[int, Meta(ge=1, le=MAX_POP_LIMIT)] | None = None
    beam_threshold: Annotated[float, Meta(gt=0, le=1000)] | None = None


class _StepTable(_Table, frozen=True):
    method: str
    inputs: Annotated[tuple[str, ...], Meta(min_length=1)]
    output: str | None = None
    keep: _Size | None = None
    options: dict[str, float | str] = {}
    weights: dict[str, _Weight] = {}


class _StrategyTable(_Table, frozen=True):
    systems: Annotated[tuple[str | _SystemTable, ...], Meta(min_length=1)]
    steps: tuple[_StepTable, ...] = ()
    second_opinion: str | None = None


def read_plans(file: Path, card: ModelCard) -> dict[str, Strategy]:
    """A strategy for each table of the file, with its steps in an order that they can run in."""
    try:
        tables = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"cannot read {file} as TOML in UTF-8: {error}") from None
    if not tables:
        raise InputError(f"{file} defines no strategy: give each one a table, such as [duet]")
    plans = {}
    for name, table in tables.items():
        try:
            plans[name] = _plan(name, msgspec.convert(table, _StrategyTable), card)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{file}, strategy {name!r}: {error}") from None
    _check_trained_steps(plans, card.strategies)
    return plans


def stored_plans(bundle: Bundle) -> dict[str, Strategy]:
    """The strategies that operators have added and that its own systems can run, before tuning."""
    card = bundle.card
    return {
        name: plan
        for name, plan in all_stored_plans(bundle).items()
        if plan.systems.isdisjoint(card.engines) and not obstacle(name, plan, card)
    }


def obstacle(name: str, plan: Strategy, card: ModelCard) -> str:
    """Why a strategy that was defined for another version does not fit this one, if it does not."""
    if missing := sorted(plan.systems - card.systems.keys()):
        return f"it needs {', '.join(missing)}: train with that in --decoders, and it comes back"
    if taken := {name, *(step.output for step in plan.steps)} & card.systems.keys():
        return f"{min(taken)} is now a system's name: define it again under another"
    return ""


def all_stored_plans(bundle: Bundle) -> dict[str, Strategy]:
    return bundle.load(_PLANS, dict[str, Strategy]) if _PLANS in bundle else {}


def store_plans(draft: Draft, plans: Mapping[str, Strategy]) -> None:
    draft.save(_PLANS, all_stored_plans(draft) | dict(plans))


def _plan(name: str, definition: _StrategyTable, card: ModelCard) -> Strategy:
    systems = list(card.systems)
    scorers = [system for system in systems if card.systems[system].scores]
    if name in systems:
        raise InputError("that is the name of a system: choose another")
    if any(name in strategies_of(engine) for engine in card.engines):
        raise InputError("that is the name of an engine's own strategy: choose another")
    listed = [_SystemTable(one) if isinstance(one, str) else one for one in definition.systems]
    decodings = [Decoding(*msgspec.structs.astuple(system)) for system in listed]
    steps = [_step(step, name, scorers) for step in definition.steps]
    outputs = [step.output for step in steps]
    lists = [*(system.name for system in listed), *outputs]
    inputs = [source for step in steps for source in step.inputs]
    for chosen in (name, *outputs):
        if not _NAME.fullmatch(chosen):
            raise InputError(f"{chosen!r} is no name: use up to 40 of a-z, 0-9, - and _")
    _check_known("system", (system.name for system in listed), systems)
    if (twice := _repeated([*lists, *set(systems).intersection(outputs)])) is not None:
        raise InputError(
            f"two lists are named {twice!r}: list a system once, and give each step its own output"
        )
    _check_known("input", inputs, lists)

    try:
        order = list(TopologicalSorter({step.output: step.inputs for step in steps}).static_order())
    except CycleError as error:
        cycle = " -> ".join(error.args[1])
        raise InputError(
            f"its steps form a cycle ({cycle}): take one of these inputs out"
        ) from None
    if len(unused := [each for each in lists if each not in inputs]) > 1:
        raise InputError(
            f"no step takes {' or '.join(unused)}, and only one list can be the answer: "
            "combine them in a step, or take the others out"
        )
    steps.sort(key=lambda step: order.index(step.output))
    _check_known("system", filter(None, [definition.second_opinion]), systems)
    plan = Strategy(tuple(decodings), tuple(steps), definition.second_opinion or None)
    if name == "fast" and (private := sorted(plan.systems.difference(card.fallbacks))):
        raise InputError(
            f"Motet also uses `fast` unasked, so it cannot have {private[0]}: choose another name"
        )
    return plan


def _step(step: _StepTable, strategy: str, scorers: Sequence[str]) -> Step:
    services: dict[str, Service] = {RERANK: "rescorer"}
    services |= dict.fromkeys(METHODS, "combiner")
    services |= dict.fromkeys(scorers, "decoder")
    _check_known("method", [step.method], list(services))
    service = services[step.method]
    options = {RERANK: (FEATURE_SET,), **{name: each.options for name, each in METHODS.items()}}
    _check_known(f"{step.method} option", step.options, options.get(step.method, ()))
    if service != "combiner" and len(step.inputs) > 1:
        raise InputError(f"{step.method} takes one input: put a pool step before it")
    if (twice := _repeated(step.inputs)) is not None:
        raise InputError(f"a {step.method} step has the input {twice!r} twice: list it once")
    output = strategy if step.output is None else step.output
    return Step(service, step.method, step.inputs, output, step.keep, step.options, step.weights)


def _check_trained_steps(plans: Mapping[str, Strategy], existing: Mapping[str, Strategy]) -> None:
    """Refuses two trainable steps with one output, under whose name each stores its model."""
    trainable = {name for name, method in METHODS.items() if method.train}
    owners: dict[str, str] = {}
    kept = {name: plan for name, plan in existing.items() if name not in plans}
    for name, plan in (kept | dict(plans)).items():
        for step in (step for step in plan.steps if step.method in trainable):
            if owners.setdefault(step.output, name) != name and name in plans:
                raise InputError(
                    f"the strategies {owners[step.output]} and {name} both train a step with the "
                    f"output {step.output!r}: give the one in {name} another"
                )


def _check_known(kind: str, names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            remedy = f"choose from {', '.join(known)}" if known else "take it out"
            raise InputError(f"there is no {kind} {name!r}: {remedy}")


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name in names if names.count(name) > 1), None)
