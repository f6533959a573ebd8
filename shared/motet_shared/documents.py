"""What the normalizer takes and gives at either end of the pipeline."""

from msgspec import Struct

from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence


class PrepareOptions(Struct, frozen=True):
    """How to read the texts of one call."""


class Document(Struct, frozen=True):
    """One text, as sentences and whatever `finish` needs to lay their translations out."""

    sentences: tuple[Sentence, ...]


class FinishOptions(Struct, frozen=True):
    alternatives: int = 0


class Translated(Struct, frozen=True):
    """A document, and a non-empty list for each of its sentences."""

    document: Document
    lists: tuple[NBest, ...]


class Finished(Struct, frozen=True):
    text: str
    alternatives: tuple[str, ...] = ()
