"""Hierarchical rules (Chiang 2007): phrases, and phrases with up to two gaps."""

from typing import NamedTuple

import numpy as np

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.types import Longs
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.dependency import is_well_formed
from motet_models.rules.gapped import Blocks, GapPolicy, is_attested
from motet_models.rules.pruning import useful_rules
from motet_models.rules.ruleset import RuleSet
from motet_models.syntax.trees import Trees


class HierarchicalRules(NamedTuple):
    rules: RuleSet
    target_spans: Longs
    """The target spans of an example of each rule: see `Extraction.target_spans`."""


def extract_hierarchical(
    corpus: AlignedCorpus | CombinedCorpus,
    words: tuple[Vocabulary, Vocabulary],
    target_trees: Trees | None = None,
    prune: bool = False,
) -> HierarchicalRules:
    """With trees, a rule with gaps and what fills each must be well formed (Shen et al. 2008)."""
    blocks = Blocks(corpus)
    tight = blocks.have_tight_source & blocks.have_tight_target
    if target_trees is not None:
        tight &= is_well_formed(target_trees, *blocks.target_spans)
    policy = GapPolicy(tight, tight, False, np.zeros(len(tight), np.int64), 0)
    extraction = blocks.extract(blocks.are_short, policy, words)
    kept = useful_rules(extraction, corpus.source) if prune else is_attested(extraction)
    spans = extraction.target_spans(extraction.examples[kept])
    return HierarchicalRules(extraction.ruleset(kept), spans)
