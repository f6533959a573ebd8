"""What the normalizer takes and gives at either end of the pipeline."""

from typing import NamedTuple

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
    script: str = ""
    """As for `finish`, since a date or a term with no word beside it is written at once."""
    drop_unknown: bool = False
    """Leaves out the words that neither the corpus nor the dictionary translates."""


class Element(NamedTuple):
    """A pair of inline tags. A list of them is in the order in which they open."""

    opening: str
    """Empty if an earlier sentence opened it."""
    closing: str
    """Empty if a later sentence closes it."""
    start: int
    end: int
    depth: int = 0


class SentenceLayout(Struct, frozen=True):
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
    elements: tuple[Element, ...] = ()
    """Over its tokens."""
    is_html: bool = False
    """If so, its spans are escaped already."""


class Document(Struct, frozen=True):
    """One text, as sentences and whatever `finish` needs to lay their translations out.

    A text without words has no sentences.
    """

    sentences: tuple[Sentence, ...]
    layouts: tuple[SentenceLayout, ...] = ()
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
