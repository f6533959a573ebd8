"""Finds a system's class by the system's name."""

import re
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec

from motet_models.nmt.settings import NEURAL
from motet_models.search.storage import DECODERS
from motet_models.systems.neural import NeuralSystem
from motet_models.systems.protocol import System
from motet_models.systems.statistical import StatisticalSystem
from motet_shared.cards import SystemCard
from motet_shared.errors import InputError

SYSTEMS: dict[str, type[System]] = {
    **dict.fromkeys(DECODERS, StatisticalSystem),
    NEURAL: NeuralSystem,
}
"""The built-in systems, fastest first."""

_PLUGIN_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")


def system_class(name: str) -> type[System]:
    """A built-in system, or else the `SYSTEM` of the module `motet_system_NAME`."""
    engine = name.partition("@")[0]
    if engine in SYSTEMS:
        return SYSTEMS[engine]
    module = f"motet_system_{engine.replace('-', '_')}"
    if not (_PLUGIN_NAME.fullmatch(engine) and find_spec(module)):
        raise InputError(
            f"there is no decoder {engine!r}: choose from {', '.join(SYSTEMS)}, "
            f"or install the module {module}"
        )
    plugin: type[System] = import_module(module).SYSTEM
    return plugin


def system_cards(names: Iterable[str]) -> dict[str, SystemCard]:
    return {name: system_class(name).card(name) for name in names}
