"""What a reply says of the memory that its request named."""

from dataclasses import dataclass
from typing import Annotated, Literal

from motet_shared.fields import LazyField

_KINDS = "`exact` if the memory translated all of the text, and `near` if it had a part in it."


@dataclass(frozen=True, slots=True)
class MemoryMatch:
    match: Annotated[Literal["exact", "near", "none"], LazyField(description=_KINDS)]
    pairs: Annotated[
        tuple[str, ...], LazyField(description="The id of each sentence's nearest pair.")
    ] = ()


NO_MATCH = MemoryMatch("none")
