"""A sentence as the normalizer hands it to every other stage."""

from msgspec import Struct

from motet_shared.memory import MemoryHints

MAX_SENTENCE_TOKENS = 250
"""The longest sentence that a decoder accepts. The normalizer splits longer ones."""


class Span(Struct, frozen=True):
    """Source text that reaches the output exactly once, as `text`.

    In the sentence it is one placeholder token, and in every hypothesis one marker token.
    A protected span's text is its source. A forced span's is its translation.
    """

    position: int
    text: str
    target: tuple[str, ...] = ()
    """A forced translation's tokens, by which the language model places it."""


class UnknownWord(Struct, frozen=True):
    """A word that the model lacks, for which the tokens `start:end` are a guess: a name, or pieces.

    A system that knows the word translates it. Its hypotheses then lack the markers of those
    tokens, and have words that are linked to `start`.
    """

    start: int
    end: int
    word: str
    is_doubtful: bool = False
    """Whether it was spelt as a name, and may well be an ordinary word."""


class PhraseOption(Struct, frozen=True):
    """A rule's translation of the tokens `start:end`, which competes with a system's own."""

    start: int
    end: int
    target: tuple[str, ...]
    """In its own case."""


class Tree(Struct, frozen=True):
    """A dependency tree, with one entry in each field for each token."""

    heads: tuple[int, ...]
    """The position of each token's head. A root is its own."""
    tags: tuple[str, ...]
    relations: tuple[str, ...]


class Sentence(Struct, frozen=True):
    """Tokens, none empty and none holding white space, and the spans among them."""

    tokens: tuple[str, ...]
    spans: tuple[Span, ...] = ()
    tree: Tree | None = None
    """Added by the `parse` stage, and only for the systems that read it."""
    text: str = ""
    """The sentence in its own case and spacing, with one MASK character for each span."""
    memory: MemoryHints | None = None
    """Added by the `align` stage, if the request's memory has near matches."""
    unknown: tuple[UnknownWord, ...] = ()
    options: tuple[PhraseOption, ...] = ()
