"""The View base class, and the mapping of sentences into a view and n-best lists back."""

from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import ClassVar

from msgspec.structs import replace

from motet_models.align.corpus import AlignedCorpus
from motet_models.bundle import Bundle, Draft
from motet_models.search.origins import with_origins
from motet_shared.nbest import NBest
from motet_shared.sentence import PhraseOption, Sentence

ViewTokens = list[tuple[str, int]]
"""Each token of the view, and the position of the token that it comes from."""


class View(ABC):
    """Another spelling, segmentation or order of the source, on which a system is trained."""

    languages: ClassVar[tuple[str, ...]] = ()
    """The source languages that it suits, or none for all."""
    reorders: ClassVar[bool] = False
    """Whether it only changes the order of tokens, so that dictionary rules stay as they are."""
    realigns: ClassVar[bool] = False
    """Whether the corpus is aligned again in this view, even if it has the same tokens."""

    def __init__(self, bundle: Bundle) -> None:  # noqa: B027 (most views read no part)
        """Loads the view's parts."""

    @classmethod  # noqa: B027
    def train(cls, draft: Draft, corpus: AlignedCorpus) -> None:
        """Saves the view's parts, from the corpus as it was before the view."""

    @abstractmethod
    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        """The sentences in this view. Each placeholder has to come out once, unchanged."""


class Segmentation(View):
    """A view that only moves the borders between tokens."""

    @abstractmethod
    def cut(self, tokens: Sequence[str]) -> list[str]:
        """Pieces that together have the tokens' characters."""

    def spell(self, piece: str) -> str:
        return piece

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        return [*map(self._viewed, sentences)]

    def _viewed(self, tokens: Sequence[str]) -> ViewTokens:
        pieces, ends = self.cut(tokens), list(accumulate(map(len, tokens)))
        starts = accumulate(map(len, pieces), initial=0)
        return [(self.spell(piece), bisect(ends, next(starts))) for piece in pieces]


def viewed_sentence(sentence: Sentence, viewed: ViewTokens) -> Sentence:
    moved = {origin: position for position, (_, origin) in enumerate(viewed)}
    spans = tuple(replace(span, position=moved[span.position]) for span in sentence.spans)
    options = tuple(_viewed_options(sentence.options, viewed))
    return Sentence(tuple(token for token, _ in viewed), spans, options=options)


def _viewed_options(options: Sequence[PhraseOption], viewed: ViewTokens) -> Iterator[PhraseOption]:
    """Those whose tokens are still together."""
    for option in options:
        own = [at for at, (_, origin) in enumerate(viewed) if option.start <= origin < option.end]
        if own and own[-1] - own[0] < len(own):
            yield PhraseOption(own[0], own[-1] + 1, option.target)


def restored_nbest(nbest: NBest, sentence: Sentence, viewed: ViewTokens) -> NBest:
    """The list of a viewed sentence, with links and markers that point into the original."""
    return with_origins(nbest, sentence, [origin for _, origin in viewed])
