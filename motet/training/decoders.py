"""The stages that make the decoders: the phrase table, and each system's parts."""

from dataclasses import replace

from motet.training.bitext import ALIGNED, OUTSIDE_RULES, AlignedBitext, aligned_part
from motet.training.context import TrainingContext
from motet.training.recipe import Recipe
from motet.training.reuse import base_weights, reuse_counted_facts
from motet.training.selection import MAX_TOKENS
from motet_models.bundle import Bundle
from motet_models.dictionary.fallback import FallbackRules, save_coverage, with_fallback
from motet_models.parts import vocabularies
from motet_models.rules.phrases import extract_phrases
from motet_models.rules.ruleset import RuleSet
from motet_models.search.storage import save_phrases, view_of
from motet_models.systems.registry import system_class


def train_phrase_table(context: TrainingContext) -> None:
    draft = context.draft
    aligned, outside = draft.load(ALIGNED, AlignedBitext), draft.load(OUTSIDE_RULES, FallbackRules)
    rules = phrase_rules(draft, aligned, outside, context.recipe)
    save_coverage(draft, rules, context.bitext.sentence_pairs()[0])
    save_phrases(draft, rules)
    reuse_counted_facts(context)


def phrase_rules(
    model: Bundle, aligned: AlignedBitext, outside: FallbackRules, recipe: Recipe
) -> RuleSet:
    """The phrase pairs of all the alignments together, and the fallback rules."""
    longest = recipe.phrase_length or MAX_TOKENS
    rules = extract_phrases(aligned.combined(), *vocabularies(model), longest, prune=recipe.prune)
    return with_fallback(model, rules, outside)


def train_system(context: TrainingContext, name: str) -> None:
    """Trains a system of any kind. One that is trained again, or extended, keeps its weights."""
    draft, data, system = context.draft, context.training_data, system_class(name)
    tuned = system.weights(draft, name) or base_weights(context, name)
    if view := view_of(name):
        first, *further = draft.load(aligned_part(view), AlignedBitext).sentence_corpora()
        links = [each.links for each in further]
        data = replace(data, corpus=first, word_aligned=None, further_links=links)
    system.train(draft, name, data, context.recipe.limits)
    if tuned:
        system.set_weights(draft, name, tuned)
