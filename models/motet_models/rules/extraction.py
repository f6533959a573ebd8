"""Turns sites, the places in a corpus where rules occur, into scored rules for any grammar."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.align.combined import distinct_places
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import (
    Flags,
    Floats,
    Ints,
    Longs,
    Record,
    Records,
    frozen,
    record_type,
)
from motet_models.rules.ruleset import FIRST_SLOT, SECOND_SLOT, RuleSet
from motet_models.rules.scoring import (
    FEATURE_NAMES,
    Occurrences,
    count_rules,
    numbered,
    translation_features,
)
from motet_models.rules.tokens import AlignedTokens, TokenFacts
from motet_shared.nbest import UNLINKED

SITE = record_type(block=np.int32, first=np.int32, second=np.int32)
"""One occurrence of a rule: a block, and the blocks that become its slots, in source order."""
NO_HOLE = -1
SITE_BUDGET = 12_000_000
"""Counting takes about 200 bytes for each site."""
_NOWHERE = 1 << 62
_POSITIONS = 512  # more than a training sentence has
_HOLE_MIXER = 0x9E37_79B1

_Span = tuple[int, int]


class _GappedSpan(NamedTuple):
    """One side of a site, as positions in the whole text."""

    start: int
    end: int
    first_start: int
    first_end: int
    second_start: int
    second_end: int


def whole_blocks(blocks: Ints | Longs) -> Records:
    """Sites without slots."""
    sites = np.full(len(blocks), NO_HOLE, SITE)
    sites["block"] = blocks
    return sites


class Extraction:
    """Rules, counted and scored. `stats` has a row for each of `sites`, and for each rule.

    If the corpus has several alignments, `pairs` is as in `CombinedCorpus`. A site then counts
    once, and the feature `agreement` says how many alignments have a rule's sites.
    """

    def __init__(
        self,
        corpus: AlignedCorpus,
        tokens: AlignedTokens,
        blocks: Records,
        sites: Records,
        budget: int = SITE_BUDGET,
        pairs: Ints | None = None,
    ) -> None:
        self._corpus, self._tokens, self._blocks = corpus, tokens, frozen(blocks)
        self._pairs = np.arange(corpus.source.row_count, dtype=np.int32) if pairs is None else pairs
        self.used = np.zeros(len(sites), np.bool_)
        """Which of the given sites were counted."""
        distinct, votes = _distinct_sites(blocks, sites, self._pairs)
        sites = frozen(sites[distinct])
        used, occurrences, lengths = _occurrences(corpus, tokens, blocks, sites)
        if used.sum() > budget:
            used &= within_budget(occurrences.source_keys, lengths[:, 0], budget)
        if used.sum() > budget:  # only now, since this distorts the remaining probabilities
            keys = 3 * occurrences.source_keys[used] + occurrences.target_keys[used]
            used[used] = within_budget(keys, lengths[used, 0], budget)
        self.used[distinct] = used
        self.sites, self.lengths = sites[used], lengths[used]
        occurrences = Occurrences._make(column[used] for column in occurrences)
        self.stats = count_rules(occurrences)
        self.features = translation_features(occurrences, self.stats)
        self._columns: dict[str, NDArray[Any]] = {}
        if votes is not None:
            total_votes = np.bincount(self.stats.rule_of, votes[used])
            self._columns["agreement"] = np.log(total_votes / self.stats.counts)

    @property
    def examples(self) -> Records:
        """The site that each rule takes its inner alignment from."""
        return self.sites[self.stats.examples]

    @property
    def agreement(self) -> NDArray[Any]:
        """That feature of each rule, which is 0 if there is only one alignment."""
        return self._columns.get("agreement", np.zeros(len(self.features)))

    def pairs_of(self, sites: Records) -> Ints:
        """The sentence pair of each of some sites."""
        pairs: Ints = self._pairs[self._blocks["sentence"]][sites["block"]]
        return pairs

    def source_starts(self, sites: Records) -> Longs:
        """Where in the source text each of some sites starts."""
        origins = self._corpus.source.offsets[self.pairs_of(sites)]
        return np.asarray(origins + self._blocks["start"][sites["block"]])

    def target_spans(self, sites: Records) -> Longs:
        """Where in the target text lie the block and each hole of some sites.

        By (site, block or hole, start or end). A missing hole is the empty span at 0.
        """
        indexes = np.stack([sites[field] for field in ("block", "first", "second")], axis=1)
        blocks = self._blocks[indexes]
        spans = np.stack([blocks["target_start"], blocks["target_end"]], axis=2)
        origins = self._corpus.target.offsets[self._pairs[blocks["sentence"]]]
        return np.where((indexes == NO_HOLE)[..., None], 0, spans + origins[..., None])

    def ruleset(
        self,
        kept: Flags | Ints | slice = slice(None),
        reordering: Floats | None = None,
        columns: Mapping[str, NDArray[Any]] | None = None,
    ) -> RuleSet:
        """The kept rules. The other arguments have a row for every rule."""
        examples, columns = self.stats.examples[kept], {**self._columns, **(columns or {})}
        sources, targets = (
            Ragged(np.empty(offsets[-1], np.int32), offsets)
            for offsets in map(offsets_of, self.lengths[examples].T)
        )
        links, sites = np.empty_like(targets.values), self.sites[examples]
        partners = self._tokens.partners
        _write_rules(self._corpus, partners, self._blocks, sites, sources, targets, links)
        features = np.column_stack([self.features, *columns.values()])[kept].astype(np.float32)
        if reordering is None:
            reordering = np.empty((len(self.features), 0), np.float32)
        names = (*FEATURE_NAMES, *columns)
        return frozen(RuleSet(sources, targets, links, names, features, reordering[kept]))


def _distinct_sites(
    blocks: Records, sites: Records, pairs: Ints
) -> tuple[Longs | slice, Longs | None]:
    """Each site of a sentence pair once, and how many alignments have it if there are several."""
    if pairs.max(initial=-1) + 1 == len(pairs):
        return slice(None), None
    keys = pairs[blocks["sentence"]].astype(np.int64)
    for edge in ("start", "end", "target_start", "target_end"):
        keys = keys * _POSITIONS + blocks[edge]
    places = np.append(numbered(keys), NO_HOLE).astype(np.int64)
    # With the block in its high half, the keys are nearly sorted already.
    holes = (places[sites["first"]] * _HOLE_MIXER + places[sites["second"]]) & 0xFFFF_FFFF
    return distinct_places(places[sites["block"]] << 32 | holes)


def within_budget(keys: Longs, lengths: Ints, budget: int) -> Flags:
    """Drops the keys found in one place only, longest first, until the rest fit."""
    starts_run = np.append(True, keys[1:] != keys[:-1])
    sides = numbered(keys[starts_run])
    is_rare = (np.bincount(sides) == 1)[sides][np.cumsum(starts_run, dtype=np.int32) - 1]
    sizes = (~is_rare).sum() + np.cumsum(np.bincount(lengths[is_rare]))
    longest = max(1, int(np.searchsorted(sizes, budget, "right")) - 1)
    return np.asarray(~is_rare | (lengths <= longest))


@kernel
def _occurrences(
    corpus: AlignedCorpus, tokens: AlignedTokens, blocks: Records, sites: Records
) -> tuple[Flags, Occurrences, Ints]:
    """Which sites can be rules, the occurrence that each is, and the lengths of its two sides."""
    usable, lengths = np.empty(len(sites), np.bool_), np.empty((len(sites), 2), np.int16)
    sources, targets = np.empty(len(sites), np.int64), np.empty(len(sites), np.int64)
    lexical = np.empty((len(sites), 2), np.float32)
    for index in range(len(sites)):
        source, target = _sides(corpus, blocks, sites[index])
        sources[index], lexical[index, 0], lengths[index, 0], source_is_valid = _summarise(
            corpus.source, tokens.source, source
        )
        targets[index], lexical[index, 1], lengths[index, 1], target_is_valid = _summarise(
            corpus.target, tokens.target, target
        )
        usable[index] = source_is_valid and target_is_valid
    return usable, Occurrences(sources, targets, lexical), lengths  # type: ignore[return-value]


@inline
def _sides(corpus: AlignedCorpus, blocks: Records, site: Record) -> tuple[_GappedSpan, _GappedSpan]:
    block = blocks[site.block]
    source, target = corpus.source.offsets[block.sentence], corpus.target.offsets[block.sentence]
    first_source, first_target = _spans(blocks, site.first, source, target)
    second_source, second_target = _spans(blocks, site.second, source, target)
    whole_source, whole_target = _spans(blocks, site.block, source, target)
    source_side = _GappedSpan(*(whole_source + first_source + second_source))
    return source_side, _GappedSpan(*(whole_target + first_target + second_target))


@inline
def _spans(blocks: Records, index: int, source: int, target: int) -> tuple[_Span, _Span]:
    if index == NO_HOLE:
        return (_NOWHERE, _NOWHERE), (_NOWHERE, _NOWHERE)
    block = blocks[index]
    source_span = (source + block.start, source + block.end)
    return source_span, (target + block.target_start, target + block.target_end)


@inline
def _symbol_at(text: Ragged, side: _GappedSpan, position: int) -> tuple[int, int]:
    """The word or slot at a position, and the position after it."""
    if position == side.first_start:
        return FIRST_SLOT, side.first_end
    if position == side.second_start:
        return SECOND_SLOT, side.second_end
    return text.values[position], position + 1


@inline
def _summarise(text: Ragged, facts: TokenFacts, side: _GappedSpan) -> tuple[int, float, int, bool]:
    """A side's hash, log lexical weight and length, and whether its placeholders are paired."""
    key, logprob, length, is_valid, position = 0, 0.0, 0, True, side.start
    while position < side.end:
        symbol, after = _symbol_at(text, side, position)
        if symbol >= 0:
            logprob += facts.lexical_logprobs[position]
            is_valid &= not facts.unpaired[position]
        key, length, position = extend_hash(key, symbol), length + 1, after
    return key, logprob, length, is_valid


@kernel
def _write_rules(
    corpus: AlignedCorpus,
    partners: Ints,
    blocks: Records,
    sites: Records,
    sources: Ragged,
    targets: Ragged,
    links: Ints,
) -> None:
    """Fills in the symbols and links of each site's rule."""
    for rule in range(len(sites)):
        source, target = _sides(corpus, blocks, sites[rule])
        position = source.start
        for cell in range(sources.offsets[rule], sources.offsets[rule + 1]):
            sources.values[cell], position = _symbol_at(corpus.source, source, position)
        position, origin = target.start, corpus.source.offsets[blocks[sites[rule].block].sentence]
        for cell in range(targets.offsets[rule], targets.offsets[rule + 1]):
            partner = partners[position]
            targets.values[cell], position = _symbol_at(corpus.target, target, position)
            is_linked = targets.values[cell] >= 0 and partner != UNLINKED
            links[cell] = _place_of(source, origin + partner) if is_linked else UNLINKED


@inline
def _place_of(side: _GappedSpan, position: int) -> int:
    """Which symbol of the side a word is."""
    place = position - side.start
    if position > side.first_start:
        place -= side.first_end - side.first_start - 1
    if position > side.second_start:
        place -= side.second_end - side.second_start - 1
    return place
