"""How many replicas a fleet runs of each service, as `--scale` and `motet scale` write it."""

from collections.abc import Collection, Iterable, Mapping

from motet_shared.cards import ModelCard
from motet_shared.errors import InputError
from motet_shared.stages import DECODE, SERVICES

GATEWAY = "gateway"
OTHER_SERVICES = [name for name in SERVICES if name != DECODE.service]
_MAX_REPLICAS = 64


def parse_scale(entries: Iterable[str], systems: Collection[str]) -> dict[str, int]:
    """Replica counts by name. A system's name may start with `decoder-` or `decoder:`."""
    names = [*systems, *OTHER_SERVICES, GATEWAY]
    replicas = {}
    for entry in (each for joined in entries for each in joined.split(",")):
        name, _, count = entry.strip().partition("=")
        name = name.removeprefix("decoder-").removeprefix("decoder:")
        fewest = int(name in (GATEWAY, "normalizer"))
        if name not in names:
            raise InputError(f"there is no {name!r} to scale: choose from {', '.join(names)}")
        if count not in map(str, range(fewest, _MAX_REPLICAS + 1)):
            raise InputError(f"to scale, write {name}=N, with N from {fewest} to {_MAX_REPLICAS}")
        replicas[name] = int(count)
    return replicas


def check_decoders(cards: Iterable[ModelCard], replicas: Mapping[str, int]) -> None:
    for card in cards:
        if not any(replicas.get(system, 1) for system in card.systems):
            raise InputError(
                f"that scale leaves {card.name} no running decoder: "
                f"keep one of {', '.join(card.systems)}"
            )
