"""What a memory has for prepared sentences: an exact match's answer, or near matches' hints."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.memories.exact import ExactMatch, Value, match_masked, match_pair
from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.match import NO_MATCH, MemoryMatch
from motet_gateway.memories.names import NameChange, differing_words, name_change, renamed
from motet_gateway.memories.pairs import PairAnalyser, analyser, fold
from motet_gateway.translation.memory import without_blocking
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import SentenceLayout
from motet_shared.meaning.contracts import CheckedList
from motet_shared.memory import Segment
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import ALIGN, Matched, NoOptions, Transport
from motet_shared.symbols import marker
from motet_shared.text.spans import MASK

_MATCHES_TRIED_FOR_NAMES = 3


class Recalled(NamedTuple):
    sentences: list[Sentence]
    """With the hints of their near matches."""
    answers: list[CheckedList | None]
    """Those of exact matches, which are the user's own words and need no check."""
    matches: list[MemoryMatch]


async def recall(
    transport: Transport,
    card: ModelCard,
    index: MemoryIndex,
    sentences: Sequence[Sentence],
    layouts: Sequence[SentenceLayout],
    translate_names: Callable[[list[str]], Awaitable[Sequence[str]]],
) -> Recalled:
    def look_up() -> list[_Query]:
        sides = analyser(card.pair)
        return [_Query(index, sides, *each) for each in zip(sentences, layouts, strict=True)]

    queries = await without_blocking(look_up, sum(len(each.text) for each in sentences))
    if changes := [(each, each.change) for each in queries if each.change]:
        names = iter(await translate_names([name for _, each in changes for name in each[1:]]))
        for query, change in changes:
            query.rename(change, (next(names), next(names)))
    if found := [each for each in queries if each.match is not NO_MATCH]:
        items = [each.item for each in found]
        aligned = await transport.call(ALIGN, ModelId.of(card), NoOptions(), items)
        for query, item in zip(found, aligned, strict=True):
            query.item = item
    return Recalled(
        [each.item.sentence for each in queries],
        [CheckedList(each.item.answer) if each.item.answer else None for each in queries],
        [each.match for each in queries],
    )


class _Query:
    """Looks one sentence up. An unknown word that became a span is a word again here."""

    def __init__(
        self, index: MemoryIndex, sides: PairAnalyser, sentence: Sentence, layout: SentenceLayout
    ) -> None:
        stop_if_cancelled()
        self._index, self._sides, self._layout = index, sides, layout
        self._spans = [span for span in sentence.spans if layout.written[span.position] == MASK]
        self._values = [Value(sentence.tokens[s.position][1:-1], s.text) for s in self._spans]
        typed = (layout.written[span.position] for span in sentence.spans)
        text = re.sub(MASK, lambda _: next(typed), sentence.text)
        self._folded = fold(sides.source, text)
        self.item, self.match = Matched(sentence), NO_MATCH
        self.change: NameChange | None = None
        """A pair that would match exactly with another name."""

        # A question mark that was not typed need not be in the pair.
        forms = [self._folded[:-2], self._folded] if layout.ending == "?" else [self._folded]
        if any(self._answer(match_masked(index, sides, each, self._values)) for each in forms):
            return
        written = zip(sentence.tokens, layout.written, strict=True)
        tokens = [token if word == MASK else word.lower() for token, word in written]
        if near := index.nearest(tokens):
            self.item = Matched(sentence, layout.written, tuple(segment for _, segment in near))
            self.match = MemoryMatch("near", (near[0][0],))
            changes = (self._change(tokens, *each) for each in near[:_MATCHES_TRIED_FOR_NAMES])
            self.change = next(filter(None, changes), None)

    def rename(self, change: NameChange, translations: Sequence[str]) -> None:
        if pair := renamed(self._sides, change, translations):
            self._answer(match_pair(self._sides, pair, self._folded, self._values))

    def _change(self, tokens: list[str], pair_id: str, segment: Segment) -> NameChange | None:
        words, source = segment.source.split(" "), self._sides.source
        if self._layout.ending is not None and words[-1] != tokens[-1]:
            tokens = tokens[:-1]
        if not ((runs := differing_words(tokens, words)) and (pair := self._index.find(pair_id))):
            return None
        join = (" " if source.spaced else "").join
        old, new = join(words[runs[1]]), join(self._layout.written[runs[0]])
        is_first = runs[0].start == 0 and 0 not in self._layout.unknown
        return name_change(source, pair, old, new, is_first)

    def _answer(self, exact: ExactMatch | None) -> bool:
        """Takes a match's translation, in the case and spacing that it was given in."""
        if not exact:
            return False
        pieces = exact.pieces
        masked = (each.replace(MASK, " ") if isinstance(each, str) else MASK for each in pieces)
        slots = (marker(self._spans[each].position) for each in pieces if isinstance(each, int))
        tokens = self._sides.target.target_tokens("".join(masked))
        surface = tuple(space + (next(slots) if word == MASK else word) for space, word in tokens)
        if surface:
            nbest = NBest.of([[word.lstrip().lower() for word in surface]])
            self.item = Matched(self.item.sentence, answer=replace(nbest, surfaces=(surface,)))
            self.match = MemoryMatch("exact", (exact.pair.id,))
        return bool(surface)
