"""String-to-tree rules: minimal and composed GHKM rules (Galley et al. 2006), and SPMT rules.

Rules that differ only in their labels are different rules. Each has its own counts, besides the
features of its words, which they share.
"""

from dataclasses import dataclass

import numpy as np

from motet_models.align.combined import CombinedCorpus
from motet_models.align.spans import BLOCK, consistent_blocks
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Doubles, Flags, Ints, Records, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.extraction import NO_HOLE, SITE, Extraction, whole_blocks
from motet_models.rules.fragments import FragmentLimits, find_fragments
from motet_models.rules.labels import FIRST_LABEL, LABEL_SYMBOLS, NO_LABEL
from motet_models.rules.phrases import MAX_PHRASE_WORDS
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import numbered
from motet_models.rules.tokens import describe_tokens
from motet_models.syntax.constituents import Constituents

LIMITS = FragmentLimits(words=MAX_PHRASE_WORDS, size=3)
_OPEN_CLASS_SHARE = 0.03
"""A word without a label may take any that this share of the words seen once have."""
_MOST_WORDS_IF_RARE = 3
"""Rules with slots that were seen once are many, and those with more source words seldom match."""


@dataclass(frozen=True)
class GhkmRules:
    rules: RuleSet
    """With the labels of their slots: see `rules/labels.py`."""
    roots: Ints
    fits: Ragged
    """For each label, those of the slots that take it."""
    label_ids: Ints
    """The `label_id` of each label from FIRST_LABEL on."""


def extract_ghkm(
    corpus: CombinedCorpus, nodes: Constituents, words: tuple[Vocabulary, Vocabulary]
) -> GhkmRules:
    label_ids, dense = np.unique(np.stack((nodes.labels, nodes.tags)), return_inverse=True)
    node_labels = (dense.reshape(2, -1) + FIRST_LABEL).astype(np.int32)

    phrases = consistent_blocks(corpus.rows, LIMITS.words, LIMITS.words)
    frontier, sites = find_fragments(corpus, nodes.starts, nodes.ends, LIMITS)
    blocks = frozen(np.concatenate((frontier, phrases), dtype=BLOCK))
    labels, tags = _labels_of(blocks, corpus, nodes, node_labels)
    # The minimal rule of a phrase that is one word, such as NP → NN, has itself as its hole.
    projections = whole_blocks(np.flatnonzero((labels != tags)[: len(frontier)]))
    projections["first"] = projections["block"]
    # Phrases that are no node give no rule, but count towards the probabilities of those that do.
    lexical = whole_blocks(np.arange(len(frontier), len(blocks)))
    sites = np.concatenate((sites, projections, lexical), dtype=SITE)
    tokens = describe_tokens(corpus.rows, *words)
    extraction = Extraction(corpus.rows, tokens, blocks, sites, pairs=corpus.pairs)

    rules, roots = _labelled_rules(extraction, labels, tags)
    fits = [_open_classes(corpus.target, nodes, node_labels)]
    fits += [[FIRST_LABEL + label] for label in range(len(label_ids))]
    return GhkmRules(rules, roots, Ragged.of(fits), label_ids)


def _labels_of(
    blocks: Records, corpus: CombinedCorpus, nodes: Constituents, node_labels: Ints
) -> Ints:
    """The label of each block's target span, and its tag, if it is a node."""
    origins = corpus.target.offsets[corpus.pairs[blocks["sentence"]]]
    keys = (origins + blocks["target_end"] << 32) - (origins + blocks["target_start"])
    node_keys = (nodes.ends << 32) - nodes.starts
    places = np.searchsorted(node_keys, keys).clip(max=len(node_keys) - 1)
    return np.where(node_keys[places] == keys, node_labels[:, places], np.int32(NO_LABEL))


def _labelled_rules(extraction: Extraction, labels: Ints, tags: Ints) -> tuple[RuleSet, Ints]:
    """A rule for each labelling that the sites have, and its root's label."""
    sites, stats = extraction.sites, extraction.stats
    block, first, second = (sites[field] for field in ("block", "first", "second"))
    slots = np.column_stack(
        (
            np.where(
                first == NO_HOLE, NO_LABEL, np.where(first == block, tags[first], labels[first])
            ),
            np.where(second == NO_HOLE, NO_LABEL, labels[second]),
        )
    )
    slot_pairs = _joined(slots[:, 0], slots[:, 1])
    sources = _joined(stats.sources[stats.rule_of], slot_pairs)

    # The translation of a word that is a phrase by itself has both its labels.
    tagged = np.flatnonzero((first == NO_HOLE) & (labels != tags)[block])
    places = np.concatenate((np.arange(len(sites)), tagged))
    roots = np.concatenate((labels[block], tags[block[tagged]]))
    labellings = _joined(stats.rule_of[places], _joined(slot_pairs[places], roots))
    _, examples, counts = np.unique(labellings, return_index=True, return_counts=True)
    root_counts, roots, places = np.bincount(roots), roots[examples], places[examples]

    plain = stats.rule_of[places]
    slot_counts = np.count_nonzero(slots[places], axis=1)
    source_words = extraction.lengths[places, 0] - slot_counts
    is_rare = stats.counts[plain] == 1
    columns: dict[str, Doubles | Flags] = {
        "root-probability": np.log(counts / root_counts[roots]),
        "labelled-forward": np.log(counts / (np.bincount(sources)[sources[places]] + 1)),
        "rare": is_rare,
        "wordless": source_words == 0,
    }
    is_useful = ~is_rare | (slot_counts == 0) | (source_words <= _MOST_WORDS_IF_RARE)
    kept = np.flatnonzero(is_useful & (roots != NO_LABEL))
    rules = extraction.ruleset(plain[kept])
    features = np.column_stack([rules.features, *(each[kept] for each in columns.values())])
    rules = rules._replace(
        sources=_with_labels(rules.sources, slots[places[kept]]),
        names=(*rules.names, *columns),
        features=features.astype(np.float32),
    )
    return frozen(rules), roots[kept]


def _joined(first: Ints, second: Ints) -> Ints:
    """A dense number for each pair."""
    return numbered(first.astype(np.int64) << 32 | second)


def _with_labels(sources: Ragged, slots: Ints) -> Ragged:
    rows, columns = np.nonzero(slots)
    symbols = np.insert(
        sources.values, sources.offsets[rows + 1], LABEL_SYMBOLS - slots[rows, columns]
    )
    return Ragged(symbols, sources.offsets + offsets_of(np.count_nonzero(slots, axis=1)))


def _open_classes(text: Ragged, nodes: Constituents, node_labels: Ints) -> list[int]:
    """The labels that a new word is likely to have: those of the words that were seen once."""
    leaves = np.flatnonzero(nodes.starts >= np.append(0, nodes.ends[:-1]))
    words = _joined(text.values[nodes.starts[leaves]], text.values[nodes.ends[leaves] - 1])
    rare = leaves[np.bincount(words)[words] == 1]
    labels, tags = node_labels[:, rare]
    counts = np.bincount(np.concatenate((tags, labels[labels != tags])))
    return [int(label) for label in np.flatnonzero(counts > _OPEN_CLASS_SHARE * len(rare))]
