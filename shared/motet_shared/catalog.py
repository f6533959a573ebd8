"""Finds the model that a name, or `name@version`, stands for."""

from collections.abc import Iterable

from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import InputError, UnavailableError


class ModelCatalog:
    """The models that are served, each by the card of its current version."""

    def __init__(self, cards: Iterable[ModelCard]) -> None:
        self.by_name = {card.name: card for card in sorted(cards, key=_precedence)}
        self.defaults: dict[str, ModelCard] = {}
        """The default model of each pair."""
        for card in self.by_name.values():
            self.defaults.setdefault(card.pair, card)

    def find(self, reference: str) -> ModelId:
        """A name alone stands for the model's current version."""
        name, is_pinned, version = reference.partition("@")
        if not self.by_name:
            raise UnavailableError("no model is being served: start a normalizer and a decoder")
        if not (card := self.by_name.get(name)):
            names = ", ".join(self.by_name)
            raise InputError(f"there is no model {name[:64]!r}: choose from {names}")
        if is_pinned and version != card.version and version not in card.versions:
            raise InputError(
                f"the model {name} has no version {version[:40]!r}, which may have been deleted: "
                f"name one in full, or only {name} for its current version, {card.version}"
            )
        return ModelId(name, version or card.version)

    def pair_of(self, model: ModelId) -> str:
        return self.by_name[model.name].pair

    def find_by_pair(self, references: Iterable[str]) -> dict[str, ModelId]:
        found: dict[str, ModelId] = {}
        for model in map(self.find, references):
            if (other := found.setdefault(self.pair_of(model), model)) != model:
                raise InputError(f"{other} and {model} translate the same pair: name only one")
        return found


def _precedence(card: ModelCard) -> tuple[bool, bool, str]:
    return not card.is_default, card.name != card.pair, card.name
