"""Looks a model's strategies up by name, and reads their plans."""

from collections.abc import Iterable

from msgspec.structs import replace

from motet_shared.cards import ModelCard
from motet_shared.errors import InputError
from motet_shared.strategy import Decoding, Step, Strategy
from motet_shared.syntax import how_to_get_parser, parsed_languages

DEFAULT_STRATEGY = "best"

# Hypotheses that differ only in their tokens can read the same once they are finished.
_HYPOTHESES_PER_ALTERNATIVE = 4


def find_strategy(card: ModelCard, name: str) -> Strategy:
    """A strategy of the model. Each system's name is one, even before tuning has listed it."""
    if name in card.strategies:
        return card.strategies[name]
    if name in card.systems:
        return Strategy((Decoding(name),))
    if parsed := parsed_languages(name, card.pair):
        remedy = ", ".join(map(how_to_get_parser, parsed))
        raise InputError(
            f"the {card.name} model was trained without {name[:40]}: {remedy}, then train again"
        )
    names = ", ".join(strategy_names(card))
    raise InputError(f"the {card.name} model has no strategy {name[:40]!r}: choose from {names}")


def own_best(card: ModelCard) -> Strategy:
    """`best`, without any engine that an operator has put in it."""
    best = card.strategies[DEFAULT_STRATEGY]
    for engine in card.engines:
        best = best.without(engine)
    return best if best.decodings else Strategy((Decoding(card.fallbacks[0]),))


def strategy_names(card: ModelCard) -> list[str]:
    return sorted({*card.strategies, *card.systems})


def list_size(alternatives: int) -> int:
    """How many hypotheses it takes to give a translation and so many alternatives."""
    return 1 + alternatives * _HYPOTHESES_PER_ALTERNATIVE


def sized_for(strategy: Strategy, size: int) -> Strategy:
    """The strategy with an answer list of this size. Its best hypothesis is the same."""
    if not strategy.steps:
        return replace(strategy, decodings=(replace(strategy.decodings[0], nbest=size),))
    *earlier, last = strategy.steps
    return replace(strategy, steps=(*earlier, replace(last, keep=size)))


def widened(strategy: Strategy, size: int, pop_limit: int) -> Strategy:
    """The strategy with at least this pop limit, and every list at least this long."""
    decodings = (
        replace(each, nbest=max(each.nbest, size), pop_limit=max(each.pop_limit or 0, pop_limit))
        for each in strategy.decodings
    )
    steps = (replace(each, keep=each.keep and max(each.keep, size)) for each in strategy.steps)
    return replace(strategy, decodings=tuple(decodings), steps=tuple(steps))


def in_calls(steps: Iterable[Step]) -> list[list[Step]]:
    """Neighbouring steps of the rescorer share a call, unless one needs another's list."""
    calls: list[list[Step]] = []
    for step in steps:
        last = calls[-1] if calls else []
        is_alike = last and last[0].service == step.service == "rescorer"
        if is_alike and all(each.output not in step.inputs for each in last):
            last.append(step)
        else:
            calls.append([step])
    return calls


def answer_names(strategy: Strategy) -> list[str]:
    """The lists that can be the answer, best first. A missing list gives way to its inputs."""
    names = [step.output for step in strategy.steps[-1:]]
    for step in reversed(strategy.steps):
        if step.output in names:
            after = names.index(step.output) + 1
            names[after:after] = step.inputs
    return [*names, *(decoding.system for decoding in strategy.decodings)]
