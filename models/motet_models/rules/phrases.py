"""Phrase extraction: every short block of an aligned corpus is a rule."""

import numpy as np

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import consistent_blocks
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.extraction import SITE_BUDGET, Extraction, whole_blocks
from motet_models.rules.orientations import orientations
from motet_models.rules.pruning import quantised, useful_rules
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import reordering_features
from motet_models.rules.tokens import describe_tokens

MAX_PHRASE_WORDS = 7


def extract_phrases(
    corpus: AlignedCorpus | CombinedCorpus,
    source_words: Vocabulary,
    target_words: Vocabulary,
    max_words: int = MAX_PHRASE_WORDS,
    budget: int = SITE_BUDGET,
    prune: bool = False,
) -> RuleSet:
    """Past `budget` occurrences, the longest phrases that occur only once are dropped."""
    combined = CombinedCorpus.of(corpus)
    rows = combined.rows
    tokens = describe_tokens(rows, source_words, target_words)
    blocks = consistent_blocks(rows, max_words, max_words)
    observed = orientations(rows.source.lengths, rows.target.lengths, blocks)
    sites = whole_blocks(np.arange(len(blocks), dtype=np.int32))
    extraction = Extraction(rows, tokens, blocks, sites, budget, combined.pairs)
    reordering = reordering_features(observed[extraction.used], extraction.stats)
    if prune:
        return extraction.ruleset(useful_rules(extraction, combined.source), quantised(reordering))
    return extraction.ruleset(reordering=reordering)
