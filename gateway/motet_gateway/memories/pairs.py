"""A memory's pairs as they are stored: as given, and analysed once so that matching is quick."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import msgspec
from msgspec import Struct

from motet_shared.documents import Markup
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair
from motet_shared.languages.base import Language, Token
from motet_shared.memory import MAX_SEGMENT_TOKENS, Segment
from motet_shared.symbols import marker, placeholder
from motet_shared.text.markup.blocks import visible_text
from motet_shared.text.parallel import SharedSpanFinder, span_order
from motet_shared.text.sentences import split_sentences
from motet_shared.text.spans import MASK, TextSpan, find_spans, mask_spans

MAX_SIDE_CHARACTERS = 100_000
_SURROGATE = re.compile("[\ud800-\udfff]")
_HTML = Markup("html")
_MAX_LENGTH_RATIO = 2.0
"""How far a sentence's share of its side may be from its translation's, if a pair is split."""


class Pair(Struct, frozen=True, array_like=True):
    id: str
    """A hash of the direction and the folded source, so a source has one pair."""
    source: str
    target: str
    added: int
    """In nanoseconds since 1970."""
    is_markup: bool
    """Whether it is HTML or XML, as a correction can be. Only the very same text matches it."""
    keys: tuple[int, ...]
    """From `exact_keys`."""
    segments: tuple[Segment, ...]


decode_pair = msgspec.msgpack.Decoder(Pair).decode


def fold(side: Language, text: str) -> str:
    """The text without its case, spacing and script."""
    return " ".join([token for _, token in side.target_tokens(text)]).casefold()


def shape_of(folded: str) -> str:
    """What exact matches have in common, given a folded text whose spans are masked."""
    return folded.removesuffix(" .").removesuffix(" 。")


def exact_keys(shape: str, span_texts: Iterable[str]) -> tuple[int, int]:
    """The index's keys for a source with these very spans, and for one with any in their places."""
    return key_of("\n".join([shape, *span_texts])), key_of(shape)


def key_of(text: str) -> int:
    return zlib.crc32(text.encode())


class PairAnalyser:
    def __init__(self, direction: str) -> None:
        self.direction = direction
        self.source, self.target = map(language, parse_pair(direction))
        self.shared_spans = SharedSpanFinder(self.source, self.target)

    def pair_id(self, folded: str) -> str:
        return hashlib.blake2b(f"{self.direction} {folded}".encode(), digest_size=10).hexdigest()

    def source_spans(self, text: str) -> list[TextSpan]:
        return find_spans(text, self.shared_spans.in_source)

    def analyse(self, source: str, target: str, added: int, is_markup: bool) -> Pair:
        folded = fold(self.source, source)
        texts = [visible_text(each, _HTML) if is_markup else each for each in (source, target)]
        spans = self.source_spans(texts[0])
        shape = shape_of(fold(self.source, mask_spans(texts[0], spans)) if spans else folded)
        keys = () if is_markup else tuple({*exact_keys(shape, (span.text for span in spans))})
        segments = self._segments(texts[0], texts[1], *self.shared_spans.among(spans, texts[1]))
        return Pair(self.pair_id(folded), source, target, added, is_markup, keys, segments)

    def _segments(
        self, source: str, target: str, spans: list[TextSpan], target_spans: list[TextSpan]
    ) -> tuple[Segment, ...]:
        sources = self.source.source_tokens(mask_spans(source, spans))
        targets = self.target.target_tokens(mask_spans(target, target_spans))
        words, translated = ([word for _, word in side] for side in (sources, targets))
        places = [at for at, word in enumerate(words) if word == MASK]
        slots = (at for at, word in enumerate(translated) if word == MASK)
        order = span_order(spans, target_spans)
        origins = {at: places[number] for at, number in zip(slots, order, strict=True)}
        for at, span in zip(places, spans, strict=True):
            words[at] = placeholder(span.kind)
        segments = []
        for own, other in _sentence_pairs(sources, targets, origins):
            if 0 < len(own) <= MAX_SEGMENT_TOKENS and 0 < len(other) <= 2 * MAX_SEGMENT_TOKENS:
                marked = (
                    marker(origins[at] - own.start) if at in origins else translated[at]
                    for at in other
                )
                source = " ".join(words[own.start : own.stop]).lower()
                segments.append(Segment(source, " ".join(marked)))
        return tuple(segments)


analyser = cache(PairAnalyser)


def encode_pairs(
    direction: str, pairs: Sequence[tuple[str, str]], now: int, is_markup: bool = False
) -> list[tuple[str, bytes]]:
    """The id and the record of each pair. Each counts as added a nanosecond after the last."""
    analyse = analyser(direction).analyse
    analysed = (
        analyse(source.strip(), target.strip(), now + at, is_markup)
        for at, (source, target) in enumerate(pairs)
    )
    return [(pair.id, msgspec.msgpack.encode(pair)) for pair in analysed]


def check_pairs(pairs: Sequence[object]) -> None:
    for number, pair in enumerate(pairs, 1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"pair {number:,} is not two texts: give a source and its translation")
        for text in pair:
            if not (isinstance(text, str) and text.strip()):
                raise InputError(
                    f"pair {number:,} has a side with no text: fill it in or remove it"
                )
            if len(text) > MAX_SIDE_CHARACTERS:
                raise InputError(
                    f"pair {number:,} has over {MAX_SIDE_CHARACTERS:,} characters a side: split it"
                )
            if _SURROGATE.search(text):
                raise InputError(f"pair {number:,} holds a lone surrogate: decode it as UTF-8")


def _sentence_pairs(
    sources: Sequence[Token], targets: Sequence[Token], origins: dict[int, int]
) -> list[tuple[range, range]]:
    """Each sentence with its translation if they clearly correspond, and else the whole pair."""
    whole = [(range(len(sources)), range(len(targets)))]
    if len(own := split_sentences(sources)) < 2 or len(own) != len(
        other := split_sentences(targets)
    ):
        return whole
    split = [*zip(own, other, strict=True)]
    ratios = [(len(a) + 2) / (len(b) * len(sources) / len(targets) + 2) for a, b in split]
    keeps_spans = all(origins[at] in a for a, b in split for at in b if at in origins)
    is_even = max(chain(ratios, (1 / each for each in ratios))) <= _MAX_LENGTH_RATIO
    return split if keeps_spans and is_even else whole
