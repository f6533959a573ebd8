"""The stages that make the decoders: the phrase table, each view's own, and each system's parts."""

from dataclasses import replace

import numpy as np

from motet.training.alignment import run_aligners, train_alignment
from motet.training.bitext import ALIGNED, OUTSIDE_RULES, AlignedBitext
from motet.training.context import TrainingContext
from motet.training.recipe import Recipe
from motet.training.reuse import base_weights, reuse_counted_facts
from motet.training.selection import MAX_TOKENS
from motet.training.tokenising import encode_side
from motet_models import parts
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.bundle import Draft
from motet_models.dictionary.fallback import FallbackRules, save_coverage, with_fallback
from motet_models.parts import vocabularies
from motet_models.rules.phrases import Provenance, extract_phrases
from motet_models.rules.ruleset import RuleSet
from motet_models.search.storage import save_phrases, scope_of, view_of
from motet_models.systems.registry import system_class
from motet_models.views import view_class


def train_phrase_table(context: TrainingContext) -> None:
    draft, recipe = context.draft, context.recipe
    rules = _extract(draft, draft.load(ALIGNED, AlignedBitext), recipe)
    rules = with_fallback(draft, rules, draft.load(OUTSIDE_RULES, FallbackRules))
    save_coverage(draft, rules, context.bitext.sentence_pairs()[0])
    save_phrases(draft, rules)
    reuse_counted_facts(context)


def train_view(context: TrainingContext, system: str) -> None:
    """Rewrites the source side in a system's view, then aligns it and extracts its phrases."""
    draft, recipe = context.draft, context.recipe
    scope, view = scope_of(draft, system), view_class(view_of(system))
    view.train(scope, context.training_data.corpus)
    rewritten = view(scope).rewrite(vocabularies(draft)[0].decode(context.bitext.source))
    # Alignment needs a word on each side.
    sources = [[token for token, _ in viewed] or [RESERVED[UNKNOWN]] for viewed in rewritten]
    source = encode_side(scope, parts.SOURCE_WORDS, sources)
    bitext = context.bitext._replace(source=source, gold_links=Ragged.of([]))
    links = run_aligners(context, bitext, train_alignment(context, scope, bitext))
    aligned = AlignedBitext(bitext, stacked(links))
    draft.save(f"{ALIGNED}@{view_of(system)}", aligned)
    save_phrases(scope, _extract(scope, aligned, recipe))


def train_system(context: TrainingContext, name: str) -> None:
    """Trains a system of any kind. One that is trained again, or extended, keeps its weights."""
    draft, data, system = context.draft, context.training_data, system_class(name)
    tuned = system.weights(draft, name) or base_weights(context, name)
    if view := view_of(name):
        viewed = draft.load(f"{ALIGNED}@{view}", AlignedBitext).corpus()
        data = replace(data, corpus=viewed, word_aligned=None)
    system.train(draft, name, data, context.recipe.limits)
    if tuned:
        system.set_weights(draft, name, tuned)


def _extract(draft: Draft, aligned: AlignedBitext, recipe: Recipe) -> RuleSet:
    """The phrase pairs of all the alignments together."""
    bitext, links, _ = aligned
    rows = np.arange(links.row_count, dtype=np.int32) % bitext.source.row_count
    corpus = AlignedCorpus(bitext.source.take(rows), bitext.target.take(rows), links)
    domains = bitext.domains[rows] if recipe.domain_features else np.zeros_like(rows)
    longest = recipe.phrase_length or MAX_TOKENS
    return extract_phrases(corpus, *vocabularies(draft), longest, Provenance(rows, domains))
