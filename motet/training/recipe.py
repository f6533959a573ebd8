"""A recipe says which methods training uses. A preset is a recipe with a name."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from motet_models.search.systems import DECODERS
from motet_shared.errors import InputError


class Recipe(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    effort: Literal["quick", "default", "full"]
    """How much goes into rescoring, combination and tuning."""
    decoders: tuple[str, ...]
    held_out: Annotated[int, Meta(ge=2)]
    """The most pairs to tune on, when the user gives none."""
    lm_order: Annotated[int, Meta(ge=1, le=10)] = 5
    phrase_length: Annotated[int, Meta(ge=0)] = 7
    """0 is unlimited."""
    domain_features: bool = True
    """Whether a phrase says which corpora it was found in."""
    fold_dev: bool = False
    """Whether to learn from the dev set too, once the weights are tuned."""


PRESETS = {
    "quick": Recipe("quick", ("phrase", "btg-bound"), held_out=1000),
    "default": Recipe("default", ("phrase", "btg-bound", "btg-lar", "btg-unibrack"), held_out=1500),
    "full": Recipe("full", tuple(DECODERS), held_out=2500),
}


def recipe_for(preset: str, options: Mapping[str, Any]) -> Recipe:
    """A preset with some options changed. A list may be written as names joined by commas."""
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}: choose from {', '.join(PRESETS)}")
    fields = msgspec.to_builtins(PRESETS[preset])
    for name, value in options.items():
        if name not in fields:
            raise InputError(f"there is no option {name!r}: choose from {', '.join(fields)}")
        is_joined = isinstance(fields[name], list | tuple) and isinstance(value, str)
        fields[name] = value.replace(",", " ").split() if is_joined else value
    try:
        return msgspec.convert(fields, Recipe, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"the recipe has a wrong value: {error}") from None


def read_options(file: Path | None, assignments: Iterable[str]) -> dict[str, Any]:
    """The options in a TOML file, and then those written as NAME=VALUE."""
    try:
        options = tomllib.loads(file.read_text("utf-8-sig")) if file else {}
    except ValueError as error:
        raise InputError(f"cannot read the recipe {file} as TOML in UTF-8: {error}") from None
    for name, equals, value in (assignment.partition("=") for assignment in assignments):
        if not equals:
            raise InputError(f"{name!r} has no value: write --set {name}=VALUE")
        options[name] = value
    return options
