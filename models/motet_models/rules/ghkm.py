"""String-to-tree rules: minimal and composed GHKM rules (Galley et al. 2006), and SPMT rules.

The target's tree is binarised around its heads: a head with any run of whole dependents is a node.
A frontier node is one whose words are a block.
"""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.bits import bit_count, bits_of, extend_hash, pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.table import Table, new_table, set_default
from motet_models.arrays.types import Flags, Floats, Ints, Longs, Records, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.classify.features import paired
from motet_models.rules.extraction import NO_HOLE
from motet_models.rules.gapped import Blocks, GapPolicy, is_attested
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import numbered
from motet_models.syntax.trees import CONSTITUENT, PART, Trees, describe_spans

NO_LABEL = 0
"""The label of a phrase that is not a tree node. It fits no slot."""
_MOST_COMPOSED = 3


class GhkmRules(NamedTuple):
    rules: RuleSet
    labels: Ints
    """For each rule, the commonest labels of its root, its first slot and its second."""
    merges: Table
    """The rules without words: from `merge_key` to (log-probability, root label)."""


@inline
def merge_key(left: int, right: int, is_inverted: bool) -> int:
    return extend_hash(extend_hash(is_inverted + 0, left), right)


def extract_ghkm(
    corpus: AlignedCorpus, trees: Trees, words: tuple[Vocabulary, Vocabulary]
) -> GhkmRules:
    blocks = Blocks(corpus)
    syntax = describe_spans(trees, *blocks.target_spans)
    is_node = np.isin(syntax.shapes, (CONSTITUENT, PART))
    node_labels = np.where(is_node, paired(trees.tags[syntax.heads], syntax.shapes) | 1, NO_LABEL)
    frontier = is_node & blocks.have_tight_source
    sizes = _sizes(blocks.records, frozen(frontier))
    policy = GapPolicy(frontier, frontier, True, sizes, _MOST_COMPOSED)
    extraction = blocks.extract(blocks.are_short, policy, words)

    sites, stats = extraction.sites, extraction.stats
    indexes = np.stack([sites["block"], sites["first"], sites["second"]], axis=1)
    labels = np.where(indexes == NO_HOLE, NO_LABEL, node_labels[indexes]).astype(np.int32)
    labellings = paired(paired(labels[:, 0], labels[:, 1]), labels[:, 2])
    typical, shares = _commonest(stats.rule_of, labellings)

    is_merge = (extraction.lengths == 2).all(axis=1) & (sites["second"] != NO_HOLE)
    first, second = (blocks.records[sites[hole][is_merge]] for hole in ("first", "second"))
    merges = _merges(labels[is_merge], second["target_start"] < first["target_start"])
    kept = is_attested(extraction) & ~is_merge[stats.examples]
    columns = {"labelling": np.log(shares), "unlabelled": labels[typical, 0] == NO_LABEL}
    rules = extraction.ruleset(kept, columns=columns)
    return frozen(GhkmRules(rules, labels[typical[kept]], merges))


def _commonest(groups: Ints, values: Ints) -> tuple[Longs, Floats]:
    """For each group, a member with its commonest value, and that value's share."""
    kinds = numbered(groups.astype(np.int64) << 32 | values)
    counts = np.bincount(kinds)[kinds]
    best = np.zeros(groups.max(initial=-1) + 1, np.int64)
    np.maximum.at(best, groups, counts << 32 | np.arange(len(groups)))
    return best & 0xFFFF_FFFF, ((best >> 32) / np.bincount(groups)).astype(np.float32)


def _merges(labels: Ints, are_inverted: Flags) -> Table:
    """The probability of each order given the two labels, and the commonest result."""
    children = numbered(labels[:, 1].astype(np.int64) << 32 | labels[:, 2])
    orders = numbered(2 * children.astype(np.int64) + are_inverted)
    typical, _ = _commonest(orders, labels[:, 0])
    logprobs = np.log(np.bincount(orders) / (np.bincount(children)[children[typical]] + 1))
    return _merge_table(labels[typical], are_inverted[typical], logprobs)


@kernel
def _merge_table(labels: Ints, are_inverted: Flags, logprobs: Floats) -> Table:
    table = new_table(len(labels))
    for row in range(len(labels)):
        key = merge_key(labels[row, 1], labels[row, 2], are_inverted[row])
        set_default(table, key, pack(bits_of(logprobs[row]), labels[row, 0]))
    return table


@kernel
def _sizes(blocks: Records, frontier: Flags) -> Longs:
    """How many minimal rules build each frontier node, those of single words aside."""
    sizes = np.zeros(len(blocks), np.int64)
    for index in range(len(blocks) - 1, -1, -1):
        whole, inner = blocks[index], index
        if not frontier[index]:
            continue
        opening = whole.sentence, whole.start
        while inner > 0 and (blocks[inner - 1].sentence, blocks[inner - 1].start) == opening:
            inner -= 1
        # In a binary tree, each inner node is one more place where frontier nodes meet.
        boundaries = 0
        for other in range(inner, len(blocks)):
            block = blocks[other]
            if block.sentence != whole.sentence or block.start >= whole.end:
                break
            if frontier[other] and block.end <= whole.end:
                boundaries |= 1 << (block.start - whole.start)
        sizes[index] = bit_count(boundaries) - 1
    return sizes
