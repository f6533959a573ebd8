"""The name of a new model."""

from motet_models.bundle import NAME
from motet_shared.errors import InputError


def model_name(name: str | None, pair: str) -> str:
    if not NAME.fullmatch(name := pair if name is None else name):
        raise InputError(
            f"{name!r} cannot name a model: use up to 64 letters, digits, dots, hyphens and "
            "underscores, and start with a letter or a digit"
        )
    return name
