"""The pairs of spans that are consistent with an alignment: no link leaves the pair."""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import row_of
from motet_models.arrays.types import Ints, Records, frozen, record_type

BLOCK = record_type(
    sentence=np.int32, start=np.int16, end=np.int16, target_start=np.int16, target_end=np.int16
)
"""A source span and a target span, both half-open."""

_LOWEST, _HIGHEST = 0, 1
_FAR = np.iinfo(np.int16).max


def consistent_blocks(corpus: AlignedCorpus, max_source: int, max_target: int) -> Records:
    """Every block that holds a link and fits the lengths, in order of sentence and source span.

    A block may begin or end with unlinked words, on either side.
    """
    count = _enumerate(corpus, max_source, max_target, np.empty(0, BLOCK))
    blocks = np.empty(count, BLOCK)
    _enumerate(corpus, max_source, max_target, blocks)
    return frozen(blocks)


@kernel
def _enumerate(corpus: AlignedCorpus, max_source: int, max_target: int, blocks: Records) -> int:
    """Counts the blocks, and writes as many as there is room for."""
    source, target, links = corpus
    count = 0
    for sentence in range(len(links.offsets) - 1):
        # For each word, the lowest and the highest position that it is linked to.
        sources = np.empty((len(row_of(source, sentence)), 2), np.int32)
        targets = np.empty((len(row_of(target, sentence)), 2), np.int32)
        own_links = row_of(links, sentence)
        _find_extents(own_links, 0, sources)
        _find_extents(own_links, 1, targets)

        for start in range(len(sources)):
            low, high = _FAR, -1
            for end in range(start + 1, min(start + max_source, len(sources)) + 1):
                low = min(low, sources[end - 1, _LOWEST])
                high = max(high, sources[end - 1, _HIGHEST])
                if high - low >= max_target:
                    break
                if high < 0 or not _stays_within(targets[low : high + 1], start, end):
                    continue
                for target_start in range(_widened(targets, low, -1), low + 1):
                    limit = min(_widened(targets, high, 1) + 1, target_start + max_target)
                    for target_end in range(high + 1, limit + 1):
                        if count < len(blocks):
                            block = blocks[count]
                            block.sentence, block.start, block.end = sentence, start, end
                            block.target_start, block.target_end = target_start, target_end
                        count += 1
    return count


@routine
def _find_extents(links: Ints, side: int, extents: Ints) -> None:
    for position in range(len(extents)):
        extents[position, _LOWEST], extents[position, _HIGHEST] = _FAR, -1
    for link in range(0, len(links), 2):
        position, other = links[link + side], links[link + 1 - side]
        extents[position, _LOWEST] = min(extents[position, _LOWEST], other)
        extents[position, _HIGHEST] = max(extents[position, _HIGHEST], other)


@inline
def _stays_within(extents: Ints, start: int, end: int) -> bool:
    for position in range(len(extents)):
        if extents[position, _LOWEST] < start or extents[position, _HIGHEST] >= end:
            return False
    return True


@inline
def _widened(extents: Ints, position: int, step: int) -> int:
    """The farthest position that steps over unlinked words alone can reach."""
    while 0 <= position + step < len(extents) and extents[position + step, _HIGHEST] < 0:
        position += step
    return position
