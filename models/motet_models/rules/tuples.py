"""Tuples (Mariño et al. 2006): the smallest blocks of each sentence pair, as rules and as text."""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import BLOCK
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Records, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.rules.extraction import Extraction, whole_blocks
from motet_models.rules.pruning import ranks_by_source
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import FIRST_EXTRACTED_RULE
from motet_models.rules.tokens import describe_tokens
from motet_models.rules.unfolding import Segmentation, segment

MAX_TUPLE_WORDS = 10
MOST_TRANSLATIONS = 30


def extract_tuples(
    corpus: AlignedCorpus, words: tuple[Vocabulary, Vocabulary], unfold: bool
) -> tuple[RuleSet, Ragged]:
    """The rules, and each sentence pair as its tuples, by their numbers in a rule table.

    A tuple that is too long, or is pruned, is UNKNOWN there.
    """
    cut = segment(corpus, unfold)
    blocks = np.concatenate([cut.blocks, _embedded_words(cut)], dtype=BLOCK)
    widths = blocks["end"] - blocks["start"], blocks["target_end"] - blocks["target_start"]
    sites = whole_blocks(np.flatnonzero(np.maximum(*widths) <= MAX_TUPLE_WORDS))
    extraction = Extraction(cut.corpus, describe_tokens(cut.corpus, *words), blocks, sites)
    used, stats = extraction.sites["block"], extraction.stats

    is_kept = ranks_by_source(stats.sources, stats.counts) < MOST_TRANSLATIONS
    numbers = np.where(is_kept, FIRST_EXTRACTED_RULE + is_kept.cumsum() - 1, UNKNOWN)
    symbols = np.full(len(blocks), UNKNOWN, np.int32)
    symbols[used] = numbers[stats.rule_of]
    lengths = np.bincount(cut.blocks["sentence"], minlength=corpus.source.row_count)
    text = Ragged(symbols[: len(cut.blocks)], offsets_of(lengths))

    columns = {"deletions": extraction.lengths[stats.examples, 1] == 0}
    return extraction.ruleset(is_kept, columns=columns), frozen(text)


def _embedded_words(cut: Segmentation) -> Records:
    """The one-to-one links inside longer tuples, so that their words can be translated alone."""
    source, _, links = cut.corpus
    sources, targets = cut.corpus.link_ends()
    widths = cut.blocks["end"] - cut.blocks["start"]
    is_embedded = widths.repeat(widths)[sources] > 1
    is_embedded &= (np.bincount(sources)[sources] == 1) & (np.bincount(targets)[targets] == 1)
    blocks = np.empty(is_embedded.sum(), BLOCK)
    blocks["sentence"] = source.owners[sources[is_embedded]]
    blocks["start"], blocks["target_start"] = links.values.reshape(-1, 2)[is_embedded].T
    blocks["end"], blocks["target_end"] = blocks["start"] + 1, blocks["target_start"] + 1
    return blocks
