"""Rules for the words that extraction leaves with none, scored and tuned like any other."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of, stacked
from motet_models.arrays.types import Flags, Ints, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.casing import save_spellings
from motet_models.dictionary.coverage import HAS_RULE, WAS_SEEN
from motet_models.dictionary.options import LINKED, ORIGINS, outside_options
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import FEATURE_NAMES
from motet_shared.nbest import UNLINKED

OUTSIDE_RULES = "outside-rules"  # WordRules

_LOGPROB = -4.0
"""A first option's translation features: a little below those of a pair seen once."""
_RANK_COST = 0.7


class WordRules(NamedTuple):
    """Rules with one source word each."""

    sources: Ints
    targets: Ragged
    origins: Ints
    """Positions in ORIGINS."""
    ranks: Ints


def add_outside_words(draft: Draft, source: Ragged, use_dictionary: bool = True) -> None:
    """Finds options for what the corpus's `source` lacks, and lengthens both vocabularies.

    Comes before any part that has a row for each word.
    """
    known = draft.load(SOURCE_WORDS, Vocabulary).words
    counts = np.bincount(source.values, minlength=len(known))
    by_word = Counter(dict(zip(known, counts.tolist(), strict=True)))
    options = outside_options(draft.card.pair, +by_word, use_dictionary)
    sources = [option.source for option in options]
    forms = [*chain.from_iterable(option.target for option in options)]
    targets = [form.lower() for form in forms]
    source_words = Vocabulary(chain(known, sources))
    target_words = Vocabulary(chain(draft.load(TARGET_WORDS, Vocabulary).words, targets))
    offsets = offsets_of([len(option.target) for option in options])
    rules = WordRules(
        np.array(source_words.ids(sources), np.int32),
        Ragged(np.array(target_words.ids(targets), np.int32), offsets),
        np.array([ORIGINS.index(option.origin) for option in options], np.int32),
        np.array([option.rank for option in options], np.int32),
    )
    draft.save(OUTSIDE_RULES, rules)
    draft.save(SOURCE_WORDS, source_words)
    draft.save(TARGET_WORDS, target_words)
    draft.save(WAS_SEEN, np.pad(counts > 0, (0, len(source_words) - len(known))))
    spellings = dict.fromkeys(forms)
    save_spellings(draft, [form for form in spellings if form.lower() not in spellings])


def with_fallback(model: Bundle, rules: RuleSet) -> RuleSet:
    """The rules plus the fallback rules, with an indicator feature for each origin."""
    names = (*rules.names, *ORIGINS)
    outside, linked = model.load(OUTSIDE_RULES, WordRules), _linked_rules(model, rules)
    origins = np.append(outside.origins, linked.origins)
    ranks = np.append(outside.ranks, linked.ranks)
    features = np.pad(rules.features, ((0, len(origins)), (0, len(ORIGINS))))
    added = features[len(rules.features) :]
    added[:, [name in FEATURE_NAMES for name in names]] = _LOGPROB - _RANK_COST * ranks[:, None]
    added[np.arange(len(origins)), len(rules.names) + origins] = 1
    usual = np.log(np.exp(rules.reordering[::16]).mean(axis=0))
    reordering = np.concatenate((rules.reordering, np.tile(usual, (len(origins), 1))))
    sources = stacked([rules.sources, _singles(outside.sources), _singles(linked.sources)])
    targets = stacked([rules.targets, outside.targets, linked.targets])
    links = np.pad(rules.links, (0, len(targets.values) - len(rules.links)))
    return frozen(RuleSet(sources, targets, links, names, features, reordering))


def save_coverage(draft: Draft, rules: RuleSet) -> None:
    """Saves which source words have a rule, for the normalizer."""
    draft.save(HAS_RULE, _has_rule(draft, rules))


def _has_rule(model: Bundle, rules: RuleSet) -> Flags:
    has_rule = np.zeros(len(model.load(SOURCE_WORDS, Vocabulary)), np.bool_)
    lone = rules.sources.values[rules.sources.offsets[:-1][rules.sources.lengths == 1]]
    has_rule[lone[lone >= 0]] = True
    return has_rule


def _linked_rules(model: Bundle, rules: RuleSet) -> WordRules:
    """Rules that give a word seen only inside longer rules its commonest linked word."""
    linked = np.flatnonzero((rules.links != UNLINKED) & (rules.targets.values >= 0))
    owners = rules.targets.offsets.searchsorted(linked, "right") - 1
    sources = rules.sources.values[rules.sources.offsets[owners] + rules.links[linked]]
    targets = rules.targets.values[linked]
    is_lacking = _is_word(model, SOURCE_WORDS) & ~_has_rule(model, rules)
    wanted = is_lacking[sources] & _is_word(model, TARGET_WORDS)[targets]
    pairs = Counter(zip(sources[wanted].tolist(), targets[wanted].tolist(), strict=True))
    best = dict(pair for pair, _ in reversed(pairs.most_common()))
    return WordRules(
        np.fromiter(best, np.int32),
        _singles(np.fromiter(best.values(), np.int32)),
        np.full(len(best), ORIGINS.index(LINKED), np.int32),
        np.zeros(len(best), np.int32),
    )


def _is_word(model: Bundle, vocabulary: str) -> Flags:
    return np.array([word.isalpha() for word in model.load(vocabulary, Vocabulary).words])


def _singles(words: Ints) -> Ragged:
    return Ragged(words, np.arange(len(words) + 1))
