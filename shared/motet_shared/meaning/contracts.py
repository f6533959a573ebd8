"""What the `check` stage takes and gives."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Struct

from motet_shared.fields import LazyField
from motet_shared.nbest import NBest

_KINDS = "`negation`, `number`, `currency`, `name`, `term`, `question` or `untranslated`."
UNTRANSLATED = "untranslated"


@dataclass(frozen=True, slots=True)
class MeaningWarning:
    """Something that a translation may have changed."""

    kind: Annotated[str, LazyField(description=_KINDS)]
    message: str
    source: Annotated[str, LazyField(description="The source's words at issue, if it has any.")]
    target: Annotated[str, LazyField(description="The translation's, if it has any.")]


class CheckOptions(Struct, frozen=True):
    keep: int = 1
    """How many hypotheses are wanted."""
    prefers_corpus: bool = False
    """Whether a sentence that the training corpus has gets the corpus's translation."""


class CheckedList(Struct, frozen=True):
    """The best hypotheses of those with the fewest faults, and the warnings about the first."""

    nbest: NBest
    warnings: tuple[MeaningWarning, ...] = ()
    penalty: int = 0
    """How grave the faults are. It is 0 if another search could not do better."""
