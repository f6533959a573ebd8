"""Builds a segment's words into a sentence for the decoders, and its layout."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from msgspec.structs import replace

from motet_services.normalizer.unknown import Word
from motet_shared.documents import Aside, InlineElement, SentenceLayout
from motet_shared.sentence import Sentence, Span, UnknownWord
from motet_shared.symbols import placeholder
from motet_shared.text.spans import ASIDE, MASK


def is_aside(word: Word) -> bool:
    return word.span is not None and word.span.kind == ASIDE


def build_sentence(
    typed: Sequence[Sequence[Word]],
    groups: Sequence[Sequence[Word]],
    elements: Sequence[InlineElement],
    layout: SentenceLayout,
    drops_unknown: bool,
) -> tuple[Sentence, SentenceLayout]:
    """Each group replaces one typed word, and `elements` index those words."""
    words = [*chain.from_iterable(groups)]
    # A text system sees words as typed, unless they were dropped or turned into spans.
    shown = [
        one
        for word, group in zip(typed, groups, strict=True)
        for one in (group if any(g.span for g in group) or (drops_unknown and not group) else word)
    ]
    asides = [
        Aside(at, word.space, word.span.text)
        for at, word in enumerate(words)
        if at and word.span and is_aside(word)
    ]
    if asides:  # one that has no word before it stays in the sentence
        words, shown = (
            [one for one in each if one is words[0] or not is_aside(one)] for each in (words, shown)
        )
    sentence = Sentence(
        tuple(placeholder(span.kind) if span else word.lower() for _, word, span, *_ in words),
        tuple(Span(at, one.span.text, one.span.target) for at, one in enumerate(words) if one.span),
        text="".join(one.space + (MASK if one.span else one.written) for one in shown).lstrip(),
        unknown=tuple(_unknown_words(words)),
    )
    starts = [*accumulate(map(len, groups), initial=0)]
    moved = (one._replace(start=starts[one.start], end=starts[one.end]) for one in elements)
    return sentence, replace(
        layout,
        written=tuple(word.written for word in words),
        spaces=tuple(word.space for word in words),
        unknown=tuple(at for at, word in enumerate(words) if word.is_unknown),
        elements=tuple(moved),
        asides=tuple(asides),
    )


def _unknown_words(words: Sequence[Word]) -> Iterator[UnknownWord]:
    for at, word in enumerate(words):
        if guess := word.guess:
            yield UnknownWord(at, at + guess.length, guess.word, guess.is_doubtful)
