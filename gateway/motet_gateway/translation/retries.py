"""What is tried next for a sentence whose answer the meaning check finds fault with."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from motet_gateway.translation.strategies import answer_names, sized_for, widened
from motet_shared.cards import ModelCard
from motet_shared.meaning.contracts import CheckedList
from motet_shared.strategy import Decoding, Strategy

_LONGER_LIST = 20
_WIDER_LIST, _WIDER_POP_LIMIT, _WIDER_TOKENS = 60, 100, 25


def _penalty(answer: CheckedList) -> int:
    return answer.penalty


def _penalty_and_warnings(answer: CheckedList) -> int:
    """An untranslated word has no penalty, since no search mends it. Another system may."""
    return answer.penalty + len(answer.warnings)


class Retry(NamedTuple):
    """It is for the sentences that still have faults, and its answer wins if it has fewer."""

    strategy: Strategy
    reused: Collection[str]
    """The lists that would only come out the same, and so are not made again."""
    faults: Callable[[CheckedList], int] = _penalty
    max_tokens: float = math.inf


def first_attempt(card: ModelCard, strategy: Strategy, size: int) -> Strategy:
    """A lone text system would only give the same texts again, so it gives all of them at once."""
    if _is_lone_text_system(card, strategy):
        return sized_for(strategy, max(size, _LONGER_LIST))
    return strategy


def list_retries(card: ModelCard, strategy: Strategy, size: int) -> list[Retry]:
    """A longer list from the same search, a wider search, and then the second opinion.

    A neural system that stands alone has no more to offer, so a statistical decoder is asked.
    """
    texts = [name for name, system in card.systems.items() if system.takes == "text"]
    longer, retries = max(size, _LONGER_LIST), []
    if not _is_lone_text_system(card, strategy):
        earlier = answer_names(strategy)[1:] if strategy.steps else []
        retries.append(Retry(sized_for(strategy, longer), [*texts, *earlier]))
        is_narrowed_for_speed = not strategy.steps and strategy.decodings[0].pop_limit
        if not is_narrowed_for_speed:
            wider = widened(strategy, _WIDER_LIST, _WIDER_POP_LIMIT)
            retries.append(Retry(wider, texts, max_tokens=_WIDER_TOKENS))
    elif strategy.decodings[0].system in card.fallbacks:
        decoders = [name for name in card.fallbacks if name not in texts]
        retries += (Retry(Strategy((Decoding(name, longer),)), texts) for name in decoders[:1])
    if strategy.second_opinion:
        alone = Strategy((Decoding(strategy.second_opinion, longer),))
        retries.append(Retry(alone, texts, _penalty_and_warnings))
    return retries


def _is_lone_text_system(card: ModelCard, strategy: Strategy) -> bool:
    system = None if strategy.steps else card.systems.get(strategy.decodings[0].system)
    return system is not None and system.takes == "text"
