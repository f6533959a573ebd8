"""What a gateway knows about a model and its systems, without loading either."""

from collections.abc import Collection
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import force_setattr

from motet_shared.strategy import Strategy

ALL_ENGINES = "engines"
"""In a decoder service's `--systems`, it stands for every outside engine."""
ALL_TRAINED = "trained"
"""And this for every other system."""


class SystemCard(Struct, frozen=True):
    """What a system takes, needs and allows."""

    takes: Literal["tokens", "text"] = "tokens"
    """Which field of a `Sentence` it translates."""
    needs_tree: bool = False
    tunable: bool = True
    """Whether it has weights of its own to tune."""
    allows_fallback: bool = True
    """If false, it gets text only from a strategy that names it: not as a fallback or warm-up."""
    scores: bool = False
    """Whether it can score the hypotheses of other systems."""
    is_outside: bool = False
    """Whether it is an outside engine: another server, for which Motet waits."""


class ModelCard(Struct, frozen=True, omit_defaults=True):
    pair: str
    version: str
    systems: dict[str, SystemCard]
    """By name, fastest first."""
    strategies: dict[str, Strategy]
    confidence: dict[str, float] = {}
    """The weights of `explain`'s confidence, by signal. Empty where none were fitted."""
    name: str = ""
    """Identifies the model, and is the name of its folder. It defaults to the pair."""
    is_default: bool = False
    """Whether it is its pair's default. No manifest stores this or `versions`."""
    versions: tuple[str, ...] = ()
    """Those that a request can pin."""

    def __post_init__(self) -> None:
        force_setattr(self, "name", self.name or self.pair)

    @property
    def fallbacks(self) -> list[str]:
        """The systems that may translate a text whose strategy does not name them."""
        return [name for name, system in self.systems.items() if system.allows_fallback]

    @property
    def engines(self) -> list[str]:
        return [name for name, system in self.systems.items() if system.is_outside]

    @property
    def own_systems(self) -> list[str]:
        """The systems that training made."""
        return [name for name, system in self.systems.items() if not system.is_outside]

    @property
    def own_strategies(self) -> dict[str, Strategy]:
        """The strategies that send no text to an outside engine."""
        engines = self.engines
        return {
            name: one for name, one in self.strategies.items() if one.systems.isdisjoint(engines)
        }

    def systems_named(self, names: Collection[str]) -> dict[str, SystemCard]:
        """Those that a decoder holds, given its `--systems`."""
        return {
            name: system
            for name, system in self.systems.items()
            if name in names or (ALL_ENGINES if system.is_outside else ALL_TRAINED) in names
        }

    def needs_tree(self, system: str) -> bool:
        return system in self.systems and self.systems[system].needs_tree

    def has_strategy(self, name: str) -> bool:
        """Each system is also a strategy, under its own name."""
        return name in self.strategies or name in self.systems


class ModelId(Struct, frozen=True):
    """Every call names the model's version, so that no answer mixes two versions."""

    name: str
    version: str

    @classmethod
    def of(cls, card: ModelCard) -> Self:
        return cls(card.name, card.version)

    @classmethod
    def parse(cls, text: str) -> Self:
        name, _, version = text.partition("@")
        return cls(name, version)

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"
