"""The `align` stage: links a memory's matches to a sentence, by the model's lexicons."""

import numpy as np
from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.memory.hints import HintMaker
from motet_shared.languages import language, parse_pair
from motet_shared.memory import MemoryHints
from motet_shared.sentence import Span
from motet_shared.stages import Matched
from motet_shared.text.spacing import detokenise
from motet_shared.text.spans import MASK

_UNMATCHED = "\0"


class MatchAligner:
    def __init__(self, bundle: Bundle) -> None:
        self._maker, self._target = HintMaker(bundle), language(parse_pair(bundle.card.pair)[1])

    def align(self, item: Matched) -> Matched:
        sentence, answer = item.sentence, item.answer
        if answer:
            links = self._maker.links(sentence.tokens, answer.hypothesis(0))
            return Matched(sentence, answer=replace(answer, links=np.array(links, np.int16)))
        # A word that the model does not know may have become a name, which is only a guess.
        tokens = [*sentence.tokens]
        guessed = {s.position for s in sentence.spans if item.written[s.position] != MASK}
        for span in sentence.spans:
            if span.position in guessed:
                tokens[span.position] = item.written[span.position].lower()
            elif span.target:
                tokens[span.position] = _UNMATCHED
        hints = self._maker.hints(tokens, item.segments)
        if guessed:
            spans = tuple(
                self._reworded(s, hints) if s.position in guessed else s for s in sentence.spans
            )
            settled = [span.position for span in spans if span not in sentence.spans]
            unknown = tuple(
                word
                for word in sentence.unknown
                if not any(word.start <= at < word.end for at in settled)
            )
            sentence = replace(sentence, spans=spans, unknown=unknown)
            hints = _without(hints, guessed)
        return Matched(replace(sentence, memory=hints))

    def _reworded(self, span: Span, hints: MemoryHints) -> Span:
        """The span as the memory translates its word, which every kind of system then keeps."""
        starts, ends = hints.options[:, 0], hints.options[:, 1]
        own = np.flatnonzero((starts == span.position) & (ends == span.position + 1))
        if not len(own):
            return span
        low, high = hints.options[own[hints.bonuses[own, 1].argmax()], 2:]
        words = [hints.words[token] for token in hints.tokens[low:high].tolist()]
        text = detokenise(self._target, words)
        # A span's text is written as it is, so it must not be able to pass for markup.
        return replace(span, text=text) if {*"<>&"}.isdisjoint(text) else span


def _without(hints: MemoryHints, positions: set[int]) -> MemoryHints:
    """The hints without the options that cover any of some positions."""
    starts, ends, lows, highs = hints.options.T
    is_kept = np.all([(at < starts) | (at >= ends) for at in positions], axis=0)
    links = hints.links[is_kept.repeat(highs - lows)]
    return replace(
        hints, options=hints.options[is_kept], links=links, bonuses=hints.bonuses[is_kept]
    )
