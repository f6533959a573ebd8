"""The features of a rule that count what it drops from a meaning, and what it adds."""

from collections.abc import Sequence

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats
from motet_models.bundle import Draft
from motet_models.parts import vocabularies
from motet_models.rules.content import CONTENT_WORDS, learn_content, unmatched_content
from motet_models.rules.facts import CountedFacts, FactCounter
from motet_models.rules.labels import without_labels
from motet_models.rules.table import (
    UNKNOWN_WORD_COST,
    Grammar,
    RuleTable,
    features_of,
    source_sides,
    target_sides,
    with_features,
)
from motet_shared.languages import parse_pair
from motet_shared.meaning.comparison import MeaningComparer

CONTENT_FEATURES = DROPPED_WORDS, INVENTED_WORDS = "dropped-words", "invented-words"
FACT_FEATURES = NEGATIONS, DROPPED_FACTS, INVENTED_FACTS = (
    "changed-negations",
    "dropped-facts",
    "invented-facts",
)
LM_FLOORS = {NEGATIONS: 12.0, DROPPED_FACTS: 8.0, DROPPED_WORDS: 3.0, INVENTED_WORDS: 1.5}
"""The least weight of each feature, as a multiple of the language model's."""
COUNTED_FACTS = "counted-facts"
"""The CountedFacts of each grammar, for when it is extracted again from much the same corpus."""
_INVENTED_FACT_COST = UNKNOWN_WORD_COST / 2
"""So high that such a rule is used only for a word that would otherwise go untranslated."""
_RULES_AT_ONCE = 250_000


def add_meaning_features(
    draft: Draft, part: str, corpus: AlignedCorpus, is_readable: bool
) -> tuple[str, ...]:
    """Adds them, as negated counts, to a saved grammar that lacks them. Returns all its names.

    Facts are counted only if the source `is_readable`, which it is not in Pinyin.
    """
    table, names = draft.load(part, Grammar)
    if DROPPED_WORDS in names:
        return names
    words, comparer = vocabularies(draft), MeaningComparer(*parse_pair(draft.card.pair))
    lexicon = learn_content(corpus, *words, comparer.source.negators | comparer.target.negators)
    draft.save(CONTENT_WORDS, lexicon.source)
    counter = FactCounter(comparer, *words, _counted_facts(draft, part))
    targets = target_sides(table)
    links = Ragged(table.links.astype(np.int32), targets.offsets)

    def counts(rows: range) -> Floats:
        sides = _source_sides(table, rows), targets.take(rows)
        content = unmatched_content(lexicon, *sides, links.take(rows).values)
        if not is_readable:
            return content
        return np.hstack((content, counter.unmatched(*sides) * (1, 1, _INVENTED_FACT_COST)))

    rules = range(len(table.rules))
    chunks = (rules[at : at + _RULES_AT_ONCE] for at in rules[::_RULES_AT_ONCE])
    added = np.vstack(map_on_cores(counts, chunks))
    table = with_features(table, features_of(table), -added)
    names += CONTENT_FEATURES + FACT_FEATURES * is_readable
    draft.save(part, Grammar(table, names))
    draft.save(f"{COUNTED_FACTS}/{part}", counter.counted())
    return names


def initial_weights(names: Sequence[str], lm_weight: float) -> dict[str, float]:
    weights = {name: floor * lm_weight for name, floor in LM_FLOORS.items()} | {INVENTED_FACTS: 1.0}
    return {name: weight for name, weight in weights.items() if name in names}


def _counted_facts(draft: Draft, part: str) -> CountedFacts | None:
    name = f"{COUNTED_FACTS}/{part}"
    return draft.load(name, CountedFacts) if name in draft else None


def _source_sides(table: RuleTable, rows: range) -> Ragged:
    chunk = table._replace(rules=table.rules[rows.start : rows.stop])
    return without_labels(source_sides(chunk))
