"""Treelet pairs (Quirk et al. 2005): connected subgraphs of both trees that no link leaves.

On either side, a run of siblings counts as connected: its root is a wildcard.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.align.combined import CombinedCorpus, distinct_places
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.bits import bit_count, bit_length, extend_hash, lowest_bit
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, offsets_of, span_of
from motet_models.arrays.types import Flags, Floats, Ints, Longs, Records, frozen, record_type
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.dependency import TOP
from motet_models.rules.extraction import SITE_BUDGET, within_budget
from motet_models.rules.projected_trees import ProjectedTrees, project_trees
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import FEATURE_NAMES, Occurrences, count_rules, translation_features
from motet_models.rules.tokens import TokenFacts, describe_tokens
from motet_models.syntax.treelets import REACH, SourceTrees, holds, source_trees, treelets_at
from motet_shared.nbest import UNLINKED

MAX_TARGET_WORDS = 10

_SITE = record_type(
    source=np.int32,  # bit `i` of `source_words` is token `source + i`
    target=np.int32,
    source_words=np.int64,
    target_words=np.int64,
    place=np.int64,  # a hash, which is the same under every alignment
)


class TreeletRules(NamedTuple):
    rules: RuleSet
    heads: NDArray[np.int8]
    """For each target word, the place of its head in its rule, or TOP."""


class _Sides(NamedTuple):
    """One side of each site."""

    keys: Longs
    logprobs: Floats
    lengths: Ints
    have_gaps: Flags
    are_valid: Flags
    """Whether its placeholders are paired."""


def extract_treelets(
    combined: CombinedCorpus, parsed_heads: Ints, words: tuple[Vocabulary, Vocabulary]
) -> TreeletRules:
    """Pairs with gaps in the source are many, so they have to occur twice."""
    corpus, copies = combined.rows, np.arange(len(combined.alignments))[:, None]
    trees = source_trees((parsed_heads + copies * len(parsed_heads)).ravel(), corpus.source)
    projected, tokens = project_trees(corpus, trees), describe_tokens(corpus, *words)
    arguments = corpus, frozen(combined.pairs), trees, projected
    sites = np.empty(_find_sites(*arguments, np.empty(0, _SITE)), _SITE)
    _find_sites(*arguments, sites)
    distinct, votes = distinct_places(sites["place"])
    sites = sites[distinct]

    source = _summarise(corpus.source, tokens.source, sites["source"], sites["source_words"])
    target = _summarise(corpus.target, tokens.target, sites["target"], sites["target_words"])
    used = source.are_valid & target.are_valid
    if used.sum() > SITE_BUDGET:
        used &= within_budget(source.keys, source.lengths, SITE_BUDGET)
    lexical = np.column_stack((source.logprobs[used], target.logprobs[used]))
    occurrences = Occurrences(source.keys[used], target.keys[used], lexical)
    stats = count_rules(occurrences)
    names: tuple[str, ...] = FEATURE_NAMES
    features = translation_features(occurrences, stats)
    if len(combined.alignments) > 1:
        agreement = np.log(np.bincount(stats.rule_of, votes[used]) / stats.counts)
        names, features = (*names, "agreement"), np.column_stack((features, agreement))
    kept = (stats.counts > 1) | ~source.have_gaps[used][stats.examples]

    examples = sites[used][stats.examples[kept]]
    sources = _tokens(examples["source"], examples["source_words"])
    targets = _tokens(examples["target"], examples["target_words"])
    origins = corpus.source.offsets[corpus.target.owners]
    partners = np.where(tokens.partners == UNLINKED, UNLINKED, origins + tokens.partners)
    links = _places(sources, targets.owners, partners[targets.values], UNLINKED)
    governors = projected.heads[targets.values]
    heads = _places(targets, targets.owners, governors, TOP)
    heads[governors == targets.values] = TOP
    _adopt_unlinked(heads, links, targets)
    sides = sources.mapped(corpus.source.values), targets.mapped(corpus.target.values)
    features = features[kept].astype(np.float32)
    rules = RuleSet(*sides, links, names, features, features[:, :0])
    return frozen(TreeletRules(rules, heads.astype(np.int8)))


def _adopt_unlinked(heads: Ints, links: Ints, targets: Ragged) -> None:
    """Hangs each unlinked word whose head is not in its rule from the linked word next to it."""
    linked = np.flatnonzero(links != UNLINKED)
    orphans = np.flatnonzero((links == UNLINKED) & (heads == TOP))
    owners, following = targets.owners, linked.searchsorted(orphans)
    later = linked[following.clip(max=len(linked) - 1)]
    neighbours = np.where(owners[later] == owners[orphans], later, linked[following - 1])
    heads[orphans] = neighbours - targets.offsets[owners[orphans]]


def _places(rules: Ragged, owners: Longs, tokens: Ints | Longs, missing: int) -> Ints:
    """Where each token comes among the tokens of its rule."""
    listed, sought = rules.owners << 32 | rules.values, owners << 32 | tokens
    found = listed.searchsorted(sought).clip(max=len(listed) - 1)
    places = np.where(listed[found] == sought, found - rules.offsets[owners], missing)
    return places.astype(np.int32)


def _tokens(origins: Ints, masks: Longs) -> Ragged:
    bits = np.unpackbits(masks.astype("<i8").view(np.uint8), bitorder="little").reshape(-1, 64)
    rows, places = bits.nonzero()
    return Ragged((origins[rows] + places).astype(np.int32), offsets_of(bits.sum(axis=1)))


@kernel
def _find_sites(
    corpus: AlignedCorpus,
    pairs: Ints,
    trees: SourceTrees,
    projected: ProjectedTrees,
    sites: Records,
) -> int:
    """Counts the sites, and writes as many as there is room for."""
    count = 0
    for row in range(len(pairs)):
        (start, end), target = span_of(corpus.source, row), span_of(corpus.target, row)
        links = corpus.links.values[corpus.links.offsets[row] : corpus.links.offsets[row + 1]]
        for top in range(start, end):
            top_key = extend_hash(extend_hash(0, pairs[row]), top - start)
            for _, words in treelets_at(trees, top, start, end):
                origin, linked = _linked_words(links, top - start, words)
                origin += target[0]
                if not (linked and _is_connected(projected.heads, origin, linked)):
                    continue
                leading, inner, trailing = _unlinked_words(projected, target, origin, linked)
                for before in range(bit_count(leading) + 1):
                    for after in range(bit_count(trailing) + 1):
                        whole = linked | inner | _nearest(leading, before, trailing, after)
                        if bit_count(whole) > MAX_TARGET_WORDS:
                            continue
                        if count < len(sites):
                            site = sites[count]
                            site.source, site.source_words = top - REACH, words
                            site.target, site.target_words = origin - REACH, whole
                            place = extend_hash(top_key, words)
                            place = extend_hash(place, origin - target[0] + lowest_bit(whole))
                            site.place = extend_hash(place, whole >> lowest_bit(whole))
                        count += 1
    return count


@inline
def _linked_words(links: Ints, top: int, words: int) -> tuple[int, int]:
    """The target words linked to a treelet, as a mask around the first, or 0 if a link leaves."""
    first, linked = 1 << 30, 0
    for link in range(0, len(links), 2):
        if holds(top, words, links[link]):
            first = min(first, links[link + 1])
    for link in range(0, len(links), 2):
        if holds(top, words, links[link]):
            if links[link + 1] > first + REACH:
                return first, 0
            linked |= 1 << (links[link + 1] - first + REACH)
    for link in range(0, len(links), 2):
        if holds(first, linked, links[link + 1]) and not holds(top, words, links[link]):
            return first, 0
    return first, linked


@inline
def _is_connected(heads: Ints, first: int, words: int) -> bool:
    """Whether the words have one top, or tops on the same side of the same head."""
    earlier = -1
    for token in range(first, first + bit_length(words) - REACH):
        if holds(first, words, token):
            head = heads[token]
            if head == token or not holds(first, words, head):
                if earlier >= 0 and (head != heads[earlier] or earlier < head < token):
                    return False
                earlier = token
    return True


@inline
def _unlinked_words(
    projected: ProjectedTrees, sentence: tuple[int, int], first: int, linked: int
) -> tuple[int, int, int]:
    """The unlinked words that may join the linked ones: those before, among and after them.

    The head of such a word is a guess, so a treelet also takes those next to either of its ends.
    """
    anchors, last = projected.anchors, first + bit_length(linked) - 1 - REACH
    start, end = max(sentence[0], first - REACH), min(sentence[1], first + REACH + 1)
    low, high = first, last
    while low > start and anchors[low - 1] == UNLINKED:
        low -= 1
    while high + 1 < end and anchors[high + 1] == UNLINKED:
        high += 1
    words = 0
    for token in range(start, end):
        is_next = low <= token < first or last < token <= high
        if anchors[token] == UNLINKED and (is_next or holds(first, linked, projected.heads[token])):
            words |= 1 << (token - first + REACH)
    leading = words & ((1 << REACH) - 1)
    trailing = words >> bit_length(linked) << bit_length(linked)
    return leading, words ^ leading ^ trailing, trailing


@inline
def _nearest(leading: int, before: int, trailing: int, after: int) -> int:
    """So many of the words on each side."""
    while bit_count(leading) > before:
        leading &= leading - 1
    while bit_count(trailing) > after:
        trailing ^= 1 << (bit_length(trailing) - 1)
    return leading | trailing


@kernel
def _summarise(text: Ragged, facts: TokenFacts, origins: Ints, masks: Longs) -> _Sides:
    size = len(masks)
    keys, logprobs = np.zeros(size, np.int64), np.zeros(size, np.float32)
    lengths, have_gaps = np.zeros(size, np.int32), np.zeros(size, np.bool_)
    are_valid = np.ones(size, np.bool_)
    for site, words in enumerate(masks):
        lengths[site] = bit_count(words)
        have_gaps[site] = bit_length(words) - lowest_bit(words) > lengths[site]
        while words:
            token, words = origins[site] + lowest_bit(words), words & (words - 1)
            keys[site] = extend_hash(keys[site], text.values[token])
            logprobs[site] += facts.lexical_logprobs[token]
            are_valid[site] &= not facts.unpaired[token]
    return _Sides(keys, logprobs, lengths, have_gaps, are_valid)
