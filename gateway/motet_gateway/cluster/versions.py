"""Which version of each model a gateway uses, while the services change over one by one."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from motet_shared.cards import ModelCard, ModelId
from motet_shared.serving.wire import Inventory
from motet_shared.stages import DECODE, PREPARE, provider

NEW_SYSTEM_SECONDS = 30.0
"""How long a version waits for a service that nothing has needed before."""


class VersionSelector:
    """Chooses the version that most replicas call current, unless it would lack more services."""

    def __init__(self) -> None:
        self.cards: dict[str, ModelCard] = {}
        """By name. A model whose services are down stays listed, so it gives 503 and not 400."""
        self.loaded: dict[ModelId, ModelCard] = {}
        """The versions, current or not, that every running service which they need holds."""
        self.proposed: list[ModelId] = []
        """The versions that any replica calls current, which every service is asked to hold.

        A replica that could not load a version has fallen back alone, until the others join it.
        """
        self._first_seen: dict[ModelId, float] = {}

    def choose(
        self, inventories: Sequence[Inventory], provided: Collection[tuple[str, ModelId]]
    ) -> bool:
        """Chooses from the live replicas' inventories. Returns whether any model can translate."""
        now = time.monotonic()
        decodable = {model for name, model in provided if name.startswith(DECODE.service)}
        servable = {
            model: card
            for inventory in inventories
            if inventory.service == PREPARE.service
            for card in inventory.cards
            if (model := ModelId.of(card)) in decodable
        }
        self._first_seen = {model: self._first_seen.get(model, now) for model in servable}
        votes = Counter(model for inventory in inventories for model in inventory.current)
        self.proposed = list(votes)
        self._forget_deleted(servable.values(), {model.name for model in votes})

        def lacking(model: ModelId) -> int:
            present = self.cards.get(model.name)
            expected = {name for name, held in provided if held.name == model.name}
            needed = providers(servable[model])
            if present and now - self._first_seen[model] < NEW_SYSTEM_SECONDS:
                expected |= needed - providers(present)
            return sum((name, model) not in provided for name in needed & expected)

        def is_present(model: ModelId) -> bool:
            return model.name in self.cards and self.cards[model.name].version == model.version

        def cost(model: ModelId) -> tuple[int, int, bool]:
            return lacking(model), -votes[model], not is_present(model)

        # A version that is loaded only because a request pinned it must not become the current one.
        candidates = [model for model in servable if votes[model] or is_present(model)]
        worst_first = sorted(candidates, key=cost, reverse=True)
        self.cards |= {model.name: servable[model] for model in worst_first}
        self.loaded = {model: card for model, card in servable.items() if not lacking(model)}
        return bool(servable)

    def _forget_deleted(self, servable: Iterable[ModelCard], current: Collection[str]) -> None:
        """A model is gone if no replica calls it current, while another is its pair's default."""
        pairs = {card.pair for card in servable if card.is_default and card.name in current}
        kept = (
            card for card in self.cards.values() if card.name in current or card.pair not in pairs
        )
        self.cards = {card.name: card for card in kept}


def providers(card: ModelCard) -> set[str]:
    """The services and decoders that a model's strategies can call."""
    steps = (step for strategy in card.strategies.values() for step in strategy.steps)
    return {
        PREPARE.service,
        *(provider(DECODE.service, system) for system in card.systems),
        *(provider(step.service, step.system) for step in steps),
    }
