"""What the normalizer takes and gives at either end of the pipeline."""

from msgspec import Struct

from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence


class PrepareOptions(Struct, frozen=True):
    """How to read the texts of one call."""

    split: bool = True
    """False keeps a text in one sentence wherever a decoder can take it, as tuning needs."""
    html: bool = False
    glossary: tuple[tuple[str, str], ...] = ()
    """Terms and their translations. Of two entries for one term, the later counts."""


class Setting(Struct, frozen=True):
    """How a sentence stood in its text."""

    before: str
    """Goes before its translation as it is: layout, and whatever has nothing to translate."""
    written: tuple[str, ...]
    """Each token in the case that it was typed in."""
    spaces: tuple[str, ...]
    """The white space before each token."""
    continues: bool = False
    """Whether it is a later piece of a sentence that was too long."""
    unknown: tuple[int, ...] = ()
    """The positions of the words that the training corpus lacks."""


class Document(Struct, frozen=True):
    """One text, as sentences and whatever `finish` needs to lay their translations out.

    A text without words has no sentences.
    """

    sentences: tuple[Sentence, ...]
    settings: tuple[Setting, ...] = ()
    after: str = ""


class FinishOptions(Struct, frozen=True):
    alternatives: int = 0
    script: str = ""
    """From `resolve_script`. Empty for the script that the model writes."""


class Translated(Struct, frozen=True):
    """A document, and a non-empty list for each of its sentences."""

    document: Document
    lists: tuple[NBest, ...]


class Finished(Struct, frozen=True):
    text: str
    alternatives: tuple[str, ...] = ()
