"""What each preset trains."""

from collections.abc import Sequence
from dataclasses import dataclass

from motet_models.search.systems import DECODERS
from motet_shared.errors import InputError


@dataclass(frozen=True)
class Preset:
    decoders: tuple[str, ...]
    held_out: int
    """The most pairs to tune on, when the user gives none."""
    lm_order: int = 5


PRESETS = {
    "quick": Preset(("phrase", "btg-bound"), held_out=1000),
    "default": Preset(("phrase", "btg-bound"), held_out=1500),
    "full": Preset(tuple(DECODERS), held_out=2500),
}


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"there is no preset {name!r}: choose from {', '.join(PRESETS)}")
    return PRESETS[name]


def decoders_named(names: Sequence[str]) -> tuple[str, ...]:
    """The decoders without repeats. `all` stands for every one."""
    for name in names:
        if name not in DECODERS and name != "all":
            raise InputError(
                f"there is no decoder {name!r}: choose from {', '.join(DECODERS)}, or all"
            )
    return tuple(name for name in DECODERS if name in names or "all" in names)
