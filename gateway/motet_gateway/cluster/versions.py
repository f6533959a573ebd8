"""Which version of each model a gateway uses, while the services change over one by one."""

import time
from collections import Counter
from collections.abc import Collection, Sequence

from motet_shared.cards import ModelCard, ModelId
from motet_shared.serving.wire import Offer
from motet_shared.stages import DECODE, PREPARE, provider

NEW_SYSTEM_SECONDS = 30.0
"""How long a version waits for a service that nothing has needed before."""


class Versions:
    """Moves to the version that most replicas call current, unless its answers would lack more."""

    def __init__(self) -> None:
        self.cards: dict[str, ModelCard] = {}
        """By name. One whose services are down stays, since asking for it is no client's fault."""
        self._first_seen: dict[ModelId, float] = {}

    def choose(self, offers: Sequence[Offer], provided: Collection[tuple[str, ModelId]]) -> bool:
        """Takes what the replicas that are up hold, and tells whether any of it can translate."""
        now = time.monotonic()
        decodable = {model for name, model in provided if name.startswith(DECODE.service)}
        servable = {
            model: card
            for offer in offers
            if offer.service == PREPARE.service
            for card in offer.cards
            if (model := ModelId.of(card)) in decodable
        }
        self._first_seen = {model: self._first_seen.get(model, now) for model in servable}
        votes = Counter(model for offer in offers for model in offer.current)

        def drawbacks(model: ModelId) -> tuple[int, int, bool]:
            present = self.cards.get(model.name)
            expected = {name for name, held in provided if held.name == model.name}
            needed = providers(servable[model])
            if present and now - self._first_seen[model] < NEW_SYSTEM_SECONDS:
                expected |= needed - providers(present)
            lacking = sum((name, model) not in provided for name in needed & expected)
            return lacking, -votes[model], not present or present.version != model.version

        worst_first = sorted(servable, key=drawbacks, reverse=True)
        self.cards |= {model.name: servable[model] for model in worst_first}
        return bool(servable)


def providers(card: ModelCard) -> set[str]:
    """All that a model's strategies can call."""
    return {
        PREPARE.service,
        *(provider(DECODE.service, system) for system in card.systems),
        *(step.service for strategy in card.strategies.values() for step in strategy.steps),
    }
