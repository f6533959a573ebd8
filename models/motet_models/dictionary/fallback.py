"""Rules for what extraction translates badly or not at all, scored and tuned like any other."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.types import Flags, Floats, Ints, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.casing import save_spellings
from motet_models.dictionary.coverage import HAS_RULE, WAS_SEEN
from motet_models.dictionary.evidence import phrase_keys
from motet_models.dictionary.options import DICTIONARY, LINKED, ORIGINS, Option
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import FEATURE_NAMES
from motet_shared.nbest import UNLINKED

_FEATURES = (*ORIGINS, f"{DICTIONARY}-rank", f"{DICTIONARY}-known")
"""An indicator of each origin, an option's rank, and the log of its source's count."""
_LOGPROB = -4.0
"""A first option's translation features: a little below those of a pair seen once."""
_RANK_COST = 0.7
_KNOWN_COST = 0.5


class FallbackRules(NamedTuple):
    """Options as word ids."""

    sources: Ragged
    targets: Ragged
    origins: Ints
    """Positions in ORIGINS."""
    ranks: Ints
    sightings: Ints

    def take(self, rows: Ints) -> Self:
        sides = self.sources.take(rows), self.targets.take(rows)
        return type(self)(*sides, self.origins[rows], self.ranks[rows], self.sightings[rows])


def encode_options(draft: Draft, options: Sequence[Option]) -> FallbackRules:
    """Lengthens both vocabularies, so it comes before any part that has a row for each word."""
    sources = [option.source for option in options]
    targets = [[*map(str.lower, option.target)] for option in options]
    sides = []
    for part, phrases in ((SOURCE_WORDS, sources), (TARGET_WORDS, targets)):
        words = Vocabulary(chain(draft.load(part, Vocabulary).words, *phrases))
        draft.save(part, words)
        sides.append(words.encode(phrases))
    spellings = dict.fromkeys(chain.from_iterable(option.target for option in options))
    save_spellings(draft, [form for form in spellings if form.lower() not in spellings])
    return FallbackRules(
        sides[0],
        sides[1],
        np.array([ORIGINS.index(option.origin) for option in options], np.int32),
        np.array([option.rank for option in options], np.int32),
        np.array([option.sightings for option in options], np.int32),
    )


def with_fallback(model: Bundle, rules: RuleSet, outside: FallbackRules) -> RuleSet:
    """The extracted rules, the outside ones that add to them, and those of linked words."""
    added = outside.take(_not_extracted(outside, rules)), _linked_rules(model, rules)
    names, count = (*rules.names, *_FEATURES), sum(len(each.origins) for each in added)
    features = np.pad(rules.features, ((0, count), (0, len(_FEATURES))))
    features[len(rules.features) :] = np.vstack([_features(each, names) for each in added])
    usual = np.log(np.exp(rules.reordering[::16]).mean(axis=0))
    combined = RuleSet(
        stacked([rules.sources, *(each.sources for each in added)]),
        stacked([rules.targets, *(each.targets for each in added)]),
        np.concatenate([rules.links, *map(_diagonal_links, added)]),
        names,
        features,
        np.concatenate((rules.reordering, np.tile(usual, (count, 1)))),
    )
    return frozen(combined)


def save_coverage(draft: Draft, rules: RuleSet, source: Ragged) -> None:
    """Saves which source words have a rule, and which the corpus has, for the normalizer."""
    has_rule = _has_rule(draft, rules)
    draft.save(HAS_RULE, has_rule)
    draft.save(WAS_SEEN, np.bincount(source.values, minlength=len(has_rule)) > 0)


def _not_extracted(outside: FallbackRules, rules: RuleSet) -> Ints:
    offered, extracted = (
        3 * phrase_keys(each.sources) ^ phrase_keys(each.targets) for each in (outside, rules)
    )
    extracted.sort()  # several times as fast as np.isin
    is_new = extracted.searchsorted(offered) == extracted.searchsorted(offered, "right")
    return np.flatnonzero(is_new).astype(np.int32)


def _features(added: FallbackRules, names: Sequence[str]) -> Floats:
    known = np.log1p(added.sightings)
    logprobs = _LOGPROB - _RANK_COST * added.ranks - _KNOWN_COST * known
    indicators = (added.origins == origin for origin in range(len(ORIGINS)))
    columns = dict(zip(_FEATURES, (*indicators, added.ranks, known), strict=True))
    columns |= dict.fromkeys(FEATURE_NAMES, logprobs)
    zeros = np.zeros(len(known))
    return np.column_stack([columns.get(name, zeros) for name in names]).astype(np.float32)


def _diagonal_links(added: FallbackRules) -> Ints:
    """Links each target word to the source word at the same relative position."""
    targets, owners = added.targets, added.targets.owners
    positions = np.arange(len(owners)) - targets.offsets[owners]
    return (positions * added.sources.lengths[owners] // targets.lengths[owners]).astype(np.int32)


def _has_rule(model: Bundle, rules: RuleSet) -> Flags:
    has_rule = np.zeros(len(model.load(SOURCE_WORDS, Vocabulary)), np.bool_)
    lone = rules.sources.values[rules.sources.offsets[:-1][rules.sources.lengths == 1]]
    has_rule[lone[lone >= 0]] = True
    return has_rule


def _linked_rules(model: Bundle, rules: RuleSet) -> FallbackRules:
    """Rules that give a word seen only inside longer rules its commonest linked word."""
    linked = np.flatnonzero((rules.links != UNLINKED) & (rules.targets.values >= 0))
    owners = rules.targets.offsets.searchsorted(linked, "right") - 1
    sources = rules.sources.values[rules.sources.offsets[owners] + rules.links[linked]]
    targets = rules.targets.values[linked]
    is_lacking = _is_word(model, SOURCE_WORDS) & ~_has_rule(model, rules)
    wanted = is_lacking[sources] & _is_word(model, TARGET_WORDS)[targets]
    pairs = Counter(zip(sources[wanted].tolist(), targets[wanted].tolist(), strict=True))
    best = dict(pair for pair, _ in reversed(pairs.most_common()))
    return FallbackRules(
        _singles(np.fromiter(best, np.int32)),
        _singles(np.fromiter(best.values(), np.int32)),
        np.full(len(best), ORIGINS.index(LINKED), np.int32),
        *np.zeros((2, len(best)), np.int32),
    )


def _is_word(model: Bundle, vocabulary: str) -> Flags:
    return np.array([word.isalpha() for word in model.load(vocabulary, Vocabulary).words])


def _singles(words: Ints) -> Ragged:
    return Ragged(words, np.arange(len(words) + 1))
