"""Shows the decoders the quotation marks beside a segment, and takes them out of its translation.

Learnt phrases hold these marks: `said : "` has a translation that `said .` has not.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

from motet_services.normalizer.pairs import Passage
from motet_services.normalizer.segments import Segment
from motet_shared.languages.base import Language
from motet_shared.nbest import Surface
from motet_shared.symbols import placeholder
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS
from motet_shared.text.sentences import is_layout
from motet_shared.text.spacing import detokenise
from motet_shared.text.spans import NAME

QUOTATION_MARKS = frozenset('"“”「」『』«»')
_LEADING_ON = frozenset(",，:：")


class QuoteContext(NamedTuple):
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    colon: str = ""
    """If the segment introduces speech, the mark to decode it with."""
    ending: str = ""
    """And the one to show."""


class QuoteContexts:
    def __init__(self, source: Language, target: Language, learnt: Container[str]) -> None:
        """A model that has not `learnt` phrases with the marks is shown none."""
        self._source, self._target = source, target
        sample = detokenise(source, ["x", ":", '"', "x", ",", '"'])
        marks = [token for _, token in source.source_tokens(sample) if token != "x"]
        self._colon, self._opening, self._comma, self._closing = marks
        self._is_learnt = self._opening in learnt and self._closing in learnt
        (_, opening), _, (_, closing) = target.target_tokens(detokenise(target, [*'"x"']))
        self.phrase = (opening, placeholder(NAME), closing) if self._is_learnt else ()
        """The tokens by which the language model places a quoted phrase."""

    def of(self, passage: Passage, segment: Segment, is_quoted: bool) -> QuoteContext | None:
        """`is_quoted` says that the passage is a quoted phrase."""
        if not (self._is_learnt and (is_quoted or passage.walls)):
            return None
        start, end, walls = segment.positions.start, segment.positions.stop, passage.walls or {}
        words = [word for _, word in passage.tokens[start:end]]
        if not QUOTATION_MARKS.isdisjoint(words):
            return None
        if is_quoted and len(words) == len(passage.tokens) and words[-1].isalnum():
            return QuoteContext((self._opening,), (self._closing,))
        last, following = walls.get(start - 1), walls.get(end)
        follows = bool(last and last.is_speech and not last.opens and last.continues)
        follows &= not is_layout(passage.tokens[start][0])
        before = (self._comma, self._closing) if follows else ()
        has_mark = words[-1] in _LEADING_ON
        if (
            following
            and following.is_speech
            and following.opens
            and not is_layout(passage.tokens[end][0])
            and (has_mark or (words[-1].isalpha() and not self._source.spaced))
            and len(words) - has_mark > 1
        ):
            # Chinese has a colon before speech, but a comma between two parts of it.
            ending = "," if self._target.spaced or follows else ":"
            return QuoteContext(before, (self._opening,), self._colon, ending)
        return QuoteContext(before) if follows else None


def without_context(
    source: Sequence[str], hypothesis: Sequence[str], links: Sequence[int], surface: Surface
) -> tuple[Sequence[str], Sequence[int], Surface]:
    """Drops the marks, and any word that they brought along outside a quoted phrase."""
    marks = [at for at, word in enumerate(hypothesis) if word in QUOTATION_MARKS]
    kept = [at for at, word in enumerate(hypothesis) if word not in QUOTATION_MARKS]
    if source[0] in QUOTATION_MARKS and len(marks) == 2 and marks[0] + 1 < marks[1]:
        own = range(1, len(source) - 1)
        kept = [at for at in kept if marks[0] < at < marks[1] or links[at] in own]
    while kept[1:] and hypothesis[kept[0]] in SENTENCE_ENDS | CLAUSE_ENDS:
        del kept[0]
    if not kept:
        return hypothesis, links, surface
    written = surface and (surface[kept[0]].lstrip(), *(surface[at] for at in kept[1:]))
    return [hypothesis[at] for at in kept], [links[at] for at in kept], written
