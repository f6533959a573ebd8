"""Choosing a model and a strategy for a request, and reading the strategy's plan."""

from collections.abc import Sequence

from msgspec.structs import replace

from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import resolve_language
from motet_shared.strategy import Decoding, ModelCard, Strategy
from motet_shared.syntax import how_to_get_parser, parsed_languages

DEFAULT_STRATEGY = "best"

# Hypotheses that differ only in their tokens can read the same once they are finished.
_HYPOTHESES_PER_ALTERNATIVE = 4


def find_card(cards: Sequence[ModelCard], source: str, target: str) -> ModelCard:
    pair = f"{resolve_language(source)}-{resolve_language(target)}"
    for card in cards:
        if card.pair == pair:
            return card
    if not cards:
        raise UnavailableError("no model is being served: start a normalizer and a decoder")
    pairs = ", ".join(card.pair for card in cards)
    raise InputError(f"there is no model for {pair}: choose from {pairs}, or train one")


def find_strategy(card: ModelCard, name: str) -> Strategy:
    """A strategy of the model. Each system's name is one, even before tuning has listed it."""
    if name in card.strategies:
        return card.strategies[name]
    if name in card.systems:
        return Strategy((Decoding(name),))
    if parsed := parsed_languages(name, card.pair):
        remedy = ", ".join(map(how_to_get_parser, parsed))
        raise InputError(
            f"the {card.pair} model was trained without {name[:40]}: {remedy}, then train again"
        )
    names = ", ".join(strategy_names(card))
    raise InputError(f"the {card.pair} model has no strategy {name[:40]!r}: choose from {names}")


def strategy_names(card: ModelCard) -> list[str]:
    return sorted({*card.strategies, *card.systems})


def sized_for(strategy: Strategy, alternatives: int) -> Strategy:
    """The strategy with an answer list just long enough. Its best hypothesis is the same."""
    size = 1 + alternatives * _HYPOTHESES_PER_ALTERNATIVE
    if not strategy.steps:
        return Strategy((replace(strategy.decodings[0], nbest=size),))
    *earlier, last = strategy.steps
    return replace(strategy, steps=(*earlier, replace(last, keep=size)))


def answer_names(strategy: Strategy) -> list[str]:
    """The lists that can be the answer, best first. A missing list gives way to its inputs."""
    names = [step.output for step in strategy.steps[-1:]]
    for step in reversed(strategy.steps):
        if step.output in names:
            after = names.index(step.output) + 1
            names[after:after] = step.inputs
    return [*names, *(decoding.system for decoding in strategy.decodings)]
