"""Finds rules with slots: blocks with one or two smaller blocks cut out."""

from typing import NamedTuple

import numpy as np

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import consistent_blocks
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.types import Flags, Ints, Longs, Record, Records, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.extraction import NO_HOLE, SITE, Extraction, whole_blocks
from motet_models.rules.phrases import MAX_PHRASE_WORDS
from motet_models.rules.tokens import describe_tokens

MAX_SPAN = 10
_MAX_TARGET_SPAN = 15
_MAX_SOURCE_SYMBOLS = 5


class GapPolicy(NamedTuple):
    """Which blocks may have gaps (`frames`), and which may become gaps (`holes`)."""

    frames: Flags
    holes: Flags
    are_minimal: bool
    """Whether slots may touch in the source, and even fill it, as in GHKM's minimal rules."""
    sizes: Longs
    max_size: int
    """Limits a frame's size less its holes', unless the words that remain are one phrase."""


class Blocks:
    """The blocks of a corpus, and the facts by which a grammar picks among them.

    `corpus` has a row for each alignment of each pair, but the spans lie in one copy of the text.
    """

    def __init__(self, aligned: AlignedCorpus | CombinedCorpus) -> None:
        combined = CombinedCorpus.of(aligned)
        self.corpus = corpus = combined.rows
        self.pairs = combined.pairs
        self.records = blocks = consistent_blocks(corpus, MAX_SPAN, _MAX_TARGET_SPAN)
        self.source_spans, self.target_spans = self._spans(self.pairs[blocks["sentence"]])
        self.widths = blocks["end"] - blocks["start"]
        heights = blocks["target_end"] - blocks["target_start"]
        self.are_short = np.maximum(self.widths, heights) <= MAX_PHRASE_WORDS

        linked_source, linked_target = linked_tokens(corpus)
        (starts, ends), target_spans = self._spans(blocks["sentence"])
        linked_before = np.append(0, np.cumsum(linked_source))
        self._linked_words = linked_before[ends] - linked_before[starts]
        self.have_tight_source = _is_tight(linked_source, starts, ends)
        self.have_tight_target = _is_tight(linked_target, *target_spans)

    def _spans(self, rows: Ints) -> tuple[tuple[Longs, Longs], tuple[Longs, Longs]]:
        """Each block's source span and target span, were it in that row."""
        blocks, (source, target) = self.records, (side.offsets[rows] for side in self.corpus[:2])
        target_spans = target + blocks["target_start"], target + blocks["target_end"]
        return (source + blocks["start"], source + blocks["end"]), target_spans

    def extract(
        self, phrases: Flags, policy: GapPolicy, words: tuple[Vocabulary, Vocabulary]
    ) -> Extraction:
        """The rules of the blocks `phrases`, and all rules with gaps that the policy allows."""
        arguments = frozen((self.records, self._linked_words, policy))
        gapped = np.empty(_find_gapped_sites(*arguments, np.empty(0, SITE)), SITE)
        _find_gapped_sites(*arguments, gapped)
        sites = np.concatenate([whole_blocks(np.flatnonzero(phrases)), gapped], dtype=SITE)
        tokens = describe_tokens(self.corpus, *words)
        return Extraction(self.corpus, tokens, self.records, sites, pairs=self.pairs)


def _is_tight(is_linked: Flags, starts: Longs, ends: Longs) -> Flags:
    """Whether each span begins and ends with a linked word."""
    return is_linked[starts] & is_linked[ends - 1]


def linked_tokens(corpus: AlignedCorpus) -> tuple[Flags, Flags]:
    """Which tokens of each side have a link."""
    source, target = (
        np.bincount(ends, minlength=len(text.values)) > 0
        for text, ends in zip(corpus[:2], corpus.link_ends(), strict=True)
    )
    return source, target


def is_attested(extraction: Extraction) -> Flags:
    """Which rules to keep. Those with slots that were seen once are many, and add little."""
    return np.asarray((extraction.stats.counts > 1) | (extraction.examples["first"] == NO_HOLE))


@kernel
def _find_gapped_sites(blocks: Records, linked: Longs, policy: GapPolicy, sites: Records) -> int:
    """Counts the sites, and writes as many as there is room for."""
    inside, count, earliest = np.empty(len(blocks) + 1, np.int64), 0, 0
    for frame in range(len(blocks)):
        if not policy.frames[frame]:
            continue
        # Blocks are in order of sentence and start, so those inside the frame follow `earliest`.
        opening = blocks[frame].sentence, blocks[frame].start
        while (blocks[earliest].sentence, blocks[earliest].start) < opening:
            earliest += 1
        holes, index = 0, earliest
        while index < len(blocks) and blocks[index].sentence == blocks[frame].sentence:
            if blocks[index].start >= blocks[frame].end:
                break
            inside[holes] = index
            holes += policy.holes[index] and _lies_within(blocks[index], blocks[frame])
            index += 1
        inside[holes] = NO_HOLE
        for place, first in enumerate(inside[:holes]):
            for second in inside[place + 1 : holes + 1]:
                if _is_rule(blocks, linked, policy, frame, first, second):
                    if count < len(sites):
                        site = sites[count]
                        site.block, site.first, site.second = frame, first, second
                    count += 1
    return count


@inline
def _lies_within(hole: Record, frame: Record) -> bool:
    is_narrower = hole.end <= frame.end and hole.end - hole.start < frame.end - frame.start
    is_inside = frame.target_start <= hole.target_start and hole.target_end <= frame.target_end
    return bool(is_narrower and is_inside)


@inline
def _is_rule(
    blocks: Records, linked: Longs, policy: GapPolicy, frame: int, first: int, second: int
) -> bool:
    whole, one = blocks[frame], blocks[first]
    symbols = whole.end - whole.start - (one.end - one.start - 1)
    links, size = linked[frame] - linked[first], policy.sizes[frame] - policy.sizes[first]
    words_are_one_phrase = one.start == whole.start or one.end == whole.end
    if second != NO_HOLE:
        other = blocks[second]
        if other.start < one.end + (not policy.are_minimal):
            return False
        if other.target_start < one.target_end and one.target_start < other.target_end:
            return False
        symbols -= other.end - other.start - 1
        links, size = links - linked[second], size - policy.sizes[second]
        words_are_one_phrase = one.start == whole.start and other.end == whole.end
    is_small = symbols <= _MAX_SOURCE_SYMBOLS and (size <= policy.max_size or words_are_one_phrase)
    return bool(is_small and (links > 0 or policy.are_minimal))
