"""The decoders by name, and how a model stores a system: its settings and its ranked rules."""

from typing import TypeVar

from msgspec.structs import replace

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.model import NgramModel
from motet_models.parts import LANGUAGE_MODEL, PHRASES, TARGET_WORDS
from motet_models.rules.ranking import Ranking, rank_rules
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import build_grammar
from motet_models.search.decoders.btg import AnnotatedBtg, BoundaryBtg, BracketingBtg
from motet_models.search.decoders.phrase import Phrase
from motet_models.search.design import Design, Lesson, Settings
from motet_models.search.scorers.language import LM_FEATURE
from motet_shared.nbest import Weights, weight_vector

DECODERS: dict[str, type[Design]] = {
    "phrase": Phrase,
    "btg-bound": BoundaryBtg,
    "btg-lar": AnnotatedBtg,
    "btg-unibrack": BracketingBtg,
}

AnyBundle = TypeVar("AnyBundle", bound=Bundle)


def save_phrases(draft: Draft, phrases: RuleSet) -> None:
    """Stores the rules that phrase-based decoders share, after the vocabulary and the LM."""
    target_words, lm = draft.load(TARGET_WORDS, Vocabulary), draft.load(LANGUAGE_MODEL, NgramModel)
    draft.save(PHRASES, build_grammar(phrases, target_words, lm))


def design_of(system: str) -> type[Design]:
    return DECODERS[system.partition("@")[0]]


def view_of(system: str) -> str:
    """The name after the @, or nothing."""
    return system.partition("@")[2]


def scope_of(bundle: AnyBundle, system: str) -> AnyBundle:
    """The bundle as a system sees it: a view has its own source words, rules and order models."""
    return bundle.scoped(f"views/{view_of(system)}/") if view_of(system) else bundle


def train_system(draft: Draft, name: str, lesson: Lesson) -> None:
    """Makes a system ready to decode, with untuned weights."""
    design_of(name).train(scope_of(draft, name), lesson)
    save_system(draft, name, design_of(name).initial)


def system_settings(bundle: Bundle, name: str) -> Settings:
    return bundle.load(f"systems/{name}/settings", Settings)


def set_weights(draft: Draft, name: str, weights: Weights) -> None:
    """Changes the named weights, and keeps the others."""
    settings = system_settings(draft, name)
    changed = {feature: float(weight) for feature, weight in weights.items()}
    save_system(draft, name, replace(settings, weights=settings.weights | changed))


def save_system(draft: Draft, name: str, settings: Settings) -> None:
    design = design_of(name)(scope_of(draft, name), settings)
    weights = weight_vector(settings.weights, design.layout.names)
    ranking = rank_rules(
        design.table,
        weights[: design.table.features.shape[1]],
        settings.weights.get(LM_FEATURE, 0.0),
        design.outlooks(weights),
        settings.table_limit,
    )
    draft.save(f"systems/{name}/settings", settings)
    draft.save(f"systems/{name}/ranking", ranking)


def load_system(bundle: Bundle, name: str) -> tuple[Design, Ranking]:
    design = design_of(name)(scope_of(bundle, name), system_settings(bundle, name))
    return design, bundle.load(f"systems/{name}/ranking", Ranking)


def has_system(bundle: Bundle, name: str) -> bool:
    return f"systems/{name}/settings" in bundle
