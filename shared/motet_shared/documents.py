"""The inputs and outputs of the normalizer's `prepare` and `finish` stages."""

from typing import Literal, NamedTuple

from msgspec import Struct

from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence

Format = Literal["text", "html", "xml"]


class Markup(Struct, frozen=True):
    """How a text is marked up. The fields after `format` are for XML, and are DeepL's."""

    format: Format = "text"
    ignore_tags: frozenset[str] = frozenset()
    """Elements whose content is not translated."""
    splitting_tags: frozenset[str] = frozenset()
    """Elements that always end a sentence."""
    non_splitting_tags: frozenset[str] = frozenset()
    """Elements that never end one."""
    outline_detection: bool = True
    """Whether any other element ends a sentence, unless it stands amid text."""
    joins_lines: bool = False
    """Whether a line end is only a space, as it always is in HTML."""


PLAIN_TEXT = Markup()


class MixedLines(Struct, frozen=True):
    """Says that texts have lines in several languages, and how to tell them apart."""

    served: tuple[str, ...]
    usual: str
    """The language of any line that is too short to tell."""


class PrepareOptions(Struct, frozen=True):
    """Options for preparing the texts of one call."""

    split: bool = True
    """False reads a text as training does: as written, and in one sentence if a decoder can."""
    markup: Markup = PLAIN_TEXT
    glossary: tuple[tuple[str, str], ...] = ()
    """Terms and their translations. Of two entries for one term, the later counts."""
    script: str = ""
    """The target script, needed here because a lone date or term is translated at once."""
    drop_unknown: bool = False
    """Leaves out the words that neither the corpus nor the dictionary translates."""
    punctuate: bool = True
    """Supplies missing final marks and commas. False for a decoder that writes its own."""
    mixed: MixedLines | None = None
    """If given, only the lines in the source language are translated."""


class InlineElement(NamedTuple):
    """A pair of inline tags. A list of them is in the order in which they open."""

    opening: str
    """Empty if an earlier sentence opened it."""
    closing: str
    """Empty if a later sentence closes it."""
    start: int
    end: int
    depth: int = 0


class Aside(NamedTuple):
    """A parenthesis or footnote mark, which is left out of its sentence for the decoders."""

    position: int
    """Among the sentence's tokens and asides."""
    space: str
    text: str


class SentenceLayout(Struct, frozen=True):
    """A sentence's original case, spacing and markup, which `finish` restores."""

    before: str
    """Text to put before its translation unchanged: layout, and parts that need no decoder."""
    written: tuple[str, ...]
    """Each token in the case that it was typed in."""
    spaces: tuple[str, ...]
    """The white space before each token."""
    continues: bool = False
    """Whether it is a later segment of a sentence."""
    unknown: tuple[int, ...] = ()
    """The positions of the words that the training corpus lacks."""
    elements: tuple[InlineElement, ...] = ()
    """With offsets that count tokens and asides."""
    format: Format = "text"
    """How its words are escaped. Its spans are escaped already."""
    ending: str | None = None
    """If it was typed without a final mark, what its translation ends in: `?`, `,` or nothing."""
    asides: tuple[Aside, ...] = ()
    has_context: bool = False
    """Whether its tokens include the quotation marks beside it, which its translation must not."""


class Inset(NamedTuple):
    """A text within a text that is translated apart, such as a quoted title or an `alt`."""

    key: str
    """Stands in its place in the document, or in another inset."""
    start: int
    """Its first sentence. The last is the one before the next inset's first."""
    after: str
    delimiter: str = ""
    """The end of the attribute or CDATA section that holds it, if one does."""
    source: str = ""
    """Its text before translation, in which the keys of earlier insets can stand."""


class Document(Struct, frozen=True):
    """One text, as sentences and whatever `finish` needs to lay their translations out.

    A text without words has no sentences.
    """

    sentences: tuple[Sentence, ...]
    layouts: tuple[SentenceLayout, ...] = ()
    after: str = ""
    insets: tuple[Inset, ...] = ()
    """Their sentences come after the text's own."""


class FinishOptions(Struct, frozen=True):
    alternatives: int = 0
    script: str = ""
    """From `resolve_script`. Empty for the script that the model writes."""
    gives_insets: bool = False


class TranslatedDocument(Struct, frozen=True):
    """A document, and a non-empty n-best list for each of its sentences."""

    document: Document
    lists: tuple[NBest, ...]


class FinishedText(Struct, frozen=True):
    text: str
    alternatives: tuple[str, ...] = ()
    insets: dict[str, str] | None = None
    """Each inset's translation by its key, if the options ask for them."""
