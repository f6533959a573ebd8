"""Shows a right-to-left decoder each sentence in mirror image, and turns its lists back."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from motet_models.arrays.ragged import offsets_of
from motet_models.search.decoders.right_to_left import RightToLeftPhrase, mirror_order
from motet_models.search.memory import MemorySearcher
from motet_shared.memory import MemoryHints
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import PhraseOption, Sentence, Span
from motet_shared.symbols import marker


class DirectedSearcher(MemorySearcher):
    def search(
        self,
        sentences: Sequence[Sentence],
        nbest: int = 1,
        pop_limit: int | None = None,
        beam_threshold: float | None = None,
    ) -> list[NBest]:
        limits = nbest, pop_limit, beam_threshold
        if not isinstance(self._spec, RightToLeftPhrase):
            return super().search(sentences, *limits)
        lists = super().search([*map(_mirrored_sentence, sentences)], *limits)
        return [*map(_restored_nbest, lists, sentences)]


def _mirrored_sentence(sentence: Sentence) -> Sentence:
    length = len(sentence.tokens)
    spans = tuple(
        Span(length - 1 - span.position, span.text, span.target[::-1])
        for span in reversed(sentence.spans)
    )
    hints = _mirrored_hints(sentence.memory, length) if sentence.memory else None
    options = tuple(
        PhraseOption(length - each.end, length - each.start, each.target[::-1])
        for each in sentence.options
    )
    return Sentence(sentence.tokens[::-1], spans, memory=hints, options=options)


def _mirrored_hints(hints: MemoryHints, length: int) -> MemoryHints:
    starts, ends, lows, highs = hints.options.T
    size, last = len(hints.tokens), (ends - starts - 1).repeat(highs - lows)
    links = np.where(hints.links == UNLINKED, UNLINKED, last - hints.links).astype(np.int16)
    return replace(
        hints,
        tokens=hints.tokens[::-1].copy(),
        relevances=hints.relevances[::-1].copy(),
        options=np.column_stack((length - ends, length - starts, size - highs, size - lows)),
        links=links[mirror_order(offsets_of(highs - lows))],
    )


def _restored_nbest(nbest: NBest, sentence: Sentence) -> NBest:
    last, order = len(sentence.tokens) - 1, mirror_order(nbest.offsets.astype(np.int64))
    markers = {marker(last - span.position): marker(span.position) for span in sentence.spans}
    links = nbest.links[order]
    return replace(
        nbest,
        words=[markers.get(word, word) for word in nbest.words],
        tokens=nbest.tokens[order],
        links=np.where(links == UNLINKED, links, last - links),
    )
