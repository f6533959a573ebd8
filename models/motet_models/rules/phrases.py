"""Phrase extraction: every short block of an aligned corpus is a rule."""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import consistent_blocks
from motet_models.arrays.types import Floats, Ints, Longs, Records
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.extraction import SITE_BUDGET, Extraction, whole_blocks
from motet_models.rules.orientations import orientations
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import reordering_features
from motet_models.rules.tokens import describe_tokens

MAX_PHRASE_WORDS = 7


class Provenance(NamedTuple):
    """Where each row of a corpus comes from."""

    sentences: Ints
    """Rows with the same number are one sentence pair under different alignments."""
    domains: Ints
    """Which of several corpora, from 0."""


def extract_phrases(
    corpus: AlignedCorpus,
    source_words: Vocabulary,
    target_words: Vocabulary,
    max_words: int = MAX_PHRASE_WORDS,
    provenance: Provenance | None = None,
    budget: int = SITE_BUDGET,
) -> RuleSet:
    """Past `budget` occurrences, the longest phrases that occur only once are dropped."""
    tokens = describe_tokens(corpus, source_words, target_words)
    blocks = consistent_blocks(corpus, max_words, max_words)
    observed = orientations(corpus.source.lengths, corpus.target.lengths, blocks)
    chosen, votes = _distinct_blocks(blocks, provenance)
    extraction = Extraction(corpus, tokens, blocks, whole_blocks(chosen), budget)
    stats, used = extraction.stats, extraction.sites["block"]

    columns: dict[str, Floats] = {}
    if votes is not None:
        total_votes = np.bincount(stats.rule_of, votes[extraction.used])
        columns["agreement"] = np.log(total_votes / stats.counts)
    if provenance and provenance.domains.any():
        domains = provenance.domains[blocks["sentence"][used]]
        for domain in np.unique(provenance.domains).tolist():
            seen = np.bincount(stats.rule_of[domains == domain], minlength=len(stats.counts))
            columns[f"corpus-{domain + 1}"] = (seen > 0).astype(np.float32)
    reordering = reordering_features(observed[used], stats)
    return extraction.ruleset(reordering=reordering, columns=columns)


def _distinct_blocks(
    blocks: Records, provenance: Provenance | None
) -> tuple[Ints | Longs, Longs | None]:
    """Each block of a sentence pair once, and how many alignments have it if there are several.

    Counting it again for each alignment would make a rule seen once look common.
    """
    if provenance is None or len(np.unique(provenance.sentences)) == len(provenance.sentences):
        return np.arange(len(blocks), dtype=np.int32), None
    keys = provenance.sentences[blocks["sentence"]].astype(np.int64)
    for edge in ("start", "end", "target_start", "target_end"):
        keys = keys * 512 + blocks[edge]
    _, first, votes = np.unique(keys, return_index=True, return_counts=True)
    return first, votes
