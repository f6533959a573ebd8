"""The orientations of neighbouring blocks in an aligned corpus, for reordering models.

Two blocks are neighbours when they share a corner: straight if the source-left one comes first in
the target too, and inverted if it comes second.
"""

import numpy as np
from numpy.typing import NDArray

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.grid import batches
from motet_models.align.spans import consistent_blocks
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.types import Ints, Longs, Record, Records, frozen, record_type
from motet_models.rules.ruleset import JUMP, MONOTONE, SWAP

EXAMPLE = record_type(
    sentence=np.int32,
    start=np.int16,
    middle=np.int16,
    end=np.int16,
    left_target_start=np.int16,
    left_target_end=np.int16,
    right_target_start=np.int16,
    right_target_end=np.int16,
    inverted=np.bool_,
)
MAX_BLOCK_WORDS = 20

# The part that a block plays at each of its four corners.
_STRAIGHT_LEFT, _STRAIGHT_RIGHT, _INVERTED_LEFT, _INVERTED_RIGHT = range(4)
_NO_BLOCK = -1


def reordering_examples(corpus: AlignedCorpus) -> Records:
    """An example for each shared corner (Xiong et al. 2006).

    Of the blocks that meet there, it takes the smallest if straight and the largest if inverted.
    """

    def examples_of(batch: tuple[int, int]) -> Records:
        part = AlignedCorpus(*(rows.take(np.arange(*batch)) for rows in corpus))
        blocks = consistent_blocks(part, MAX_BLOCK_WORDS, MAX_BLOCK_WORDS)
        examples = _examples(part.source.lengths, part.target.lengths, blocks).copy()
        examples["sentence"] += batch[0]
        return examples

    parts = map_on_cores(examples_of, batches(corpus.source, corpus.target))
    return frozen(np.concatenate([np.empty(0, EXAMPLE), *parts], dtype=EXAMPLE))


@kernel
def orientations(source_lengths: Longs, target_lengths: Longs, blocks: Records) -> NDArray[np.int8]:
    """Each block's orientation to whichever precedes it in the target, and to whichever follows."""
    found = np.empty((len(blocks), 2), np.int8)
    first = 0
    for sentence in range(len(source_lengths)):
        rows, columns = source_lengths[sentence], target_lengths[sentence]
        corners = np.full((rows + 1, columns + 1, 4), _NO_BLOCK, np.int32)
        last = _mark_corners(blocks, first, sentence, corners)
        # The ends of the sentence count as straight neighbours.
        corners[0, 0, _STRAIGHT_LEFT] = corners[rows, columns, _STRAIGHT_RIGHT] = first
        for index in range(first, last):
            block = blocks[index]
            found[index, 0] = _orientation(
                corners[block.start, block.target_start, _STRAIGHT_LEFT],
                corners[block.end, block.target_start, _INVERTED_RIGHT],
            )
            found[index, 1] = _orientation(
                corners[block.end, block.target_end, _STRAIGHT_RIGHT],
                corners[block.start, block.target_end, _INVERTED_LEFT],
            )
        first = last
    return found


@kernel
def _examples(source_lengths: Longs, target_lengths: Longs, blocks: Records) -> Records:
    examples = np.zeros(2 * len(blocks), EXAMPLE)  # a block is the left one at two corners
    first = count = 0
    for sentence in range(len(source_lengths)):
        rows, columns = source_lengths[sentence], target_lengths[sentence]
        corners = np.full((rows + 1, columns + 1, 4), _NO_BLOCK, np.int32)
        first = _mark_corners(blocks, first, sentence, corners)
        for row in range(1, rows):
            for column in range(1, columns):
                for part in (_STRAIGHT_LEFT, _INVERTED_LEFT):
                    left, right = corners[row, column, part], corners[row, column, part + 1]
                    if left != _NO_BLOCK and right != _NO_BLOCK:
                        _describe(examples[count], blocks[left], blocks[right])
                        count += 1
    return examples[:count]


@routine
def _mark_corners(blocks: Records, first: int, sentence: int, corners: Ints) -> int:
    """Notes the block that plays each part at each corner. Returns the next sentence's first."""
    index = first
    while index < len(blocks) and blocks[index].sentence == sentence:
        block = blocks[index]
        _keep_best(blocks, index, corners[block.end, block.target_end], _STRAIGHT_LEFT)
        _keep_best(blocks, index, corners[block.start, block.target_start], _STRAIGHT_RIGHT)
        _keep_best(blocks, index, corners[block.end, block.target_start], _INVERTED_LEFT)
        _keep_best(blocks, index, corners[block.start, block.target_end], _INVERTED_RIGHT)
        index += 1
    return index


@inline
def _keep_best(blocks: Records, index: int, corner: Ints, part: int) -> None:
    if corner[part] != _NO_BLOCK:
        larger_by = _size(blocks[index]) - _size(blocks[corner[part]])
        if (larger_by <= 0) if part >= _INVERTED_LEFT else (larger_by >= 0):
            return
    corner[part] = index


@inline
def _size(block: Record) -> int:
    words: int = block.end - block.start + block.target_end - block.target_start
    return words


@inline
def _orientation(straight_neighbour: int, inverted_neighbour: int) -> int:
    if straight_neighbour != _NO_BLOCK:
        return MONOTONE
    return SWAP if inverted_neighbour != _NO_BLOCK else JUMP


@inline
def _describe(example: Record, left: Record, right: Record) -> None:
    example.sentence = left.sentence
    example.start, example.middle, example.end = left.start, left.end, right.end
    example.left_target_start, example.left_target_end = left.target_start, left.target_end
    example.right_target_start, example.right_target_end = right.target_start, right.target_end
    example.inverted = right.target_start < left.target_start
