"""Treelet rules (Quirk et al. 2005): connected pieces of the source's dependency tree."""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.extraction import NO_HOLE
from motet_models.rules.gapped import Blocks, GapPolicy, is_attested
from motet_models.rules.ruleset import RuleSet
from motet_models.syntax.trees import CONSTITUENT, CROSSING, SIBLINGS, Trees, describe_spans


def extract_treelets(
    corpus: AlignedCorpus, trees: Trees, words: tuple[Vocabulary, Vocabulary]
) -> RuleSet:
    """Slots stand for whole dependents, so the words that remain hang together.

    Other phrases are kept too, since parsers err. A feature says how often each was a treelet.
    """
    blocks = Blocks(corpus)
    shapes = describe_spans(trees, *blocks.source_spans).shapes
    frames = blocks.have_tight_target & (shapes != CROSSING)
    holes = blocks.have_tight_target & np.isin(shapes, (CONSTITUENT, SIBLINGS))
    policy = GapPolicy(frames, holes, False, np.zeros(len(frames), np.int64), 0)
    extraction = blocks.extract(blocks.are_short, policy, words)
    sites, stats = extraction.sites, extraction.stats
    is_treelet = (sites["first"] != NO_HOLE) | (shapes[sites["block"]] != CROSSING)
    share = (np.bincount(stats.rule_of, is_treelet) / stats.counts).astype(np.float32)
    return extraction.ruleset(is_attested(extraction), columns={"treelet": share})
