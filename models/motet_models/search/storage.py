"""The decoders by name, and how a model stores a system: its settings and its ranked rules."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from motet_models.align.names import OWN_ALIGNMENTS
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Flags, Floats, frozen
from motet_models.bundle import Bundle, Draft
from motet_models.parts import PHRASES, number_mode
from motet_models.rules.options import add_option_feature
from motet_models.rules.ranking import Ranking, rank_rules
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import Grammar, RuleTable
from motet_models.search.decoders.btg import AnnotatedBtg, BoundaryBtg, BracketingBtg
from motet_models.search.decoders.dependency import DependencyBtg, DependencyHiero
from motet_models.search.decoders.earlier import as_stored
from motet_models.search.decoders.ghkm import Ghkm
from motet_models.search.decoders.hiero import Hiero
from motet_models.search.decoders.phrase import Phrase
from motet_models.search.decoders.right_to_left import RIGHT_TO_LEFT, RightToLeftPhrase
from motet_models.search.decoders.treelet import Treelet
from motet_models.search.decoders.tuples import TupleNgram
from motet_models.search.scorers.language import LM_FEATURE
from motet_models.search.spec import DecoderSettings, DecoderSpec, DecoderTrainingData
from motet_shared.nbest import Weights, weight_vector

DECODERS: dict[str, type[DecoderSpec]] = {
    "phrase": Phrase,
    "phrase-rtl": RightToLeftPhrase,
    "btg-bound": BoundaryBtg,
    "btg-lar": AnnotatedBtg,
    "btg-unibrack": BracketingBtg,
    "hiero": Hiero,
    "tuple": TupleNgram,
    "treelet": Treelet,
    "dep-btg": DependencyBtg,
    "dep-hiero": DependencyHiero,
    "ghkm": Ghkm,
}
_EXTRA_WEIGHT = 0.02
_OPERATIONS = "operations"
"""The feature of the operation-sequence model, which an older model may have. Search ignores it."""

AnyBundle = TypeVar("AnyBundle", bound=Bundle)


def save_phrases(draft: Draft, phrases: RuleSet) -> None:
    """Stores the rules that phrase-based decoders share, after the vocabulary and the LM."""
    Phrase.save_rules(draft, phrases)


def spec_of(system: str) -> type[DecoderSpec]:
    return DECODERS[system.partition("@")[0]]


def _stored_spec(scope: Bundle, system: str) -> type[DecoderSpec]:
    return as_stored(spec_of(system), scope)


def view_of(system: str) -> str:
    """The view's name after the @, or an empty string."""
    return system.partition("@")[2]


def rewrites_source(system: str) -> bool:
    """Whether it has a view other than an alignment of its own, which changes only its rules."""
    return bool(view_of(system)) and view_of(system) not in OWN_ALIGNMENTS


def scope_of(bundle: AnyBundle, system: str) -> AnyBundle:
    """The bundle as a system sees it: a view has its own source words, rules and order models."""
    return bundle.scoped(_view_prefix(system)) if view_of(system) else bundle


def is_right_to_left(system: str) -> bool:
    return DECODERS.get(system.partition("@")[0]) is RightToLeftPhrase


def _decoder_scope(bundle: AnyBundle, system: str) -> AnyBundle:
    """Where a system's rules and language models are."""
    if is_right_to_left(system):
        return bundle.scoped(_decoder_prefix(system), fallback=RIGHT_TO_LEFT)
    return scope_of(bundle, system)


def _decoder_prefix(system: str) -> str:
    return _view_prefix(system) + RIGHT_TO_LEFT * is_right_to_left(system)


def _view_prefix(system: str) -> str:
    return f"views/{view_of(system)}/" if view_of(system) else ""


def train_system(
    draft: Draft, name: str, data: DecoderTrainingData, limits: Mapping[str, int] | None = None
) -> None:
    """Makes a system ready to decode, with untuned weights. `limits` change its settings."""
    # Imported here, so that a change to a language's rules does not compile search again.
    from motet_models.rules.meaning import add_meaning_features, initial_weights
    from motet_models.rules.particles import particle_rules

    spec, scope = spec_of(name), scope_of(draft, name)
    spec.train(scope, data)
    names = add_meaning_features(scope, spec.grammar_part, data.corpus, "pinyin" not in name)
    if number_mode(draft) == "options":
        add_option_feature(scope, spec.grammar_part)
    if is_right_to_left(name):
        RightToLeftPhrase.save_mirrored(_decoder_scope(draft, name), scope)
    # A view may change the order of words, by which a question's type shows.
    if not rewrites_source(name) and (flags := particle_rules(scope, spec.grammar_part)).any():
        draft.save(_particles_part(name), flags)
    settings = spec.initial.with_weights(initial_weights(names, spec.initial.weights[LM_FEATURE]))
    start_system(draft, name, replace(settings, **(limits or {})))


def start_system(draft: Draft, name: str, settings: DecoderSettings) -> None:
    """Saves a system whose parts are trained, with a small weight for each extra model."""
    scope = _decoder_scope(draft, name)
    spec, weights = _stored_spec(scope, name)(scope, settings), dict(settings.weights)
    for scorer in spec.extra_scorers:
        feature, rest_costs = spec.layout.names[scorer.feature], scorer.rest_costs(spec.table)
        scope.save(_rest_costs_part(type(spec), feature), rest_costs)
        if feature not in weights:
            # Offset the model's cost per word, so that the output keeps its length.
            weights[feature] = _EXTRA_WEIGHT
            weights["words"] -= _EXTRA_WEIGHT * _cost_per_word(spec.table, rest_costs)
    save_system(draft, name, replace(settings, weights=weights))


def _cost_per_word(table: RuleTable, rest_costs: Floats) -> float:
    """What a model tends to charge in a sentence, which is less than it does without context."""
    return float(rest_costs.sum() / (table.symbols["word"] >= 0).sum()) * 2 / 3


def _rest_costs_part(spec: type[DecoderSpec], feature: str) -> str:
    return f"{spec.grammar_part}-guesses/{feature}"


def system_settings(bundle: Bundle, name: str) -> DecoderSettings:
    settings = _stored_settings(bundle, name)
    if _OPERATIONS not in settings.weights:
        return settings
    # The word bonus was tuned against that model's cost, and would now lengthen the output.
    scope = scope_of(bundle, name)
    spec, weights = _stored_spec(scope, name), dict(settings.weights)
    weight, part = weights.pop(_OPERATIONS), _rest_costs_part(spec, _OPERATIONS)
    if part in scope:
        table = scope.load(spec.grammar_part, Grammar).table
        weights["words"] += weight * _cost_per_word(table, scope.load(part, Floats))
    return replace(settings, weights=weights)


def _stored_settings(bundle: Bundle, name: str) -> DecoderSettings:
    return bundle.load(f"systems/{name}/settings", DecoderSettings)


def set_weights(draft: Draft, name: str, weights: Weights) -> None:
    """Changes the named weights, and keeps the others."""
    changed = {feature: float(weight) for feature, weight in weights.items()}
    save_system(draft, name, system_settings(draft, name).with_weights(changed))


def save_system(draft: Draft, name: str, settings: DecoderSettings) -> None:
    scope = _decoder_scope(draft, name)
    ranking = _ranked(scope, _stored_spec(scope, name)(scope, settings))
    draft.save(f"systems/{name}/settings", settings)
    draft.save(f"systems/{name}/ranking", ranking)
    if _particles_part(name) in draft:
        draft.save(_particle_free_part(name), _without_particles(draft, name, ranking))


def _ranked(scope: Bundle, spec: DecoderSpec) -> Ranking:
    weights = weight_vector(spec.settings.weights, spec.layout.names)
    rest_costs = weights[spec.lm_feature] * spec.table.rules["lm_score"]
    for scorer in spec.extra_scorers:
        part = _rest_costs_part(type(spec), spec.layout.names[scorer.feature])
        costs = scope.load(part, Floats) if part in scope else scorer.rest_costs(spec.table)
        rest_costs += weights[scorer.feature] * costs
    estimates = spec.rule_estimates(scope, weights)
    return rank_rules(spec.table, weights, rest_costs, estimates, spec.settings.table_limit)


def _without_particles(bundle: Bundle, name: str, ranking: Ranking) -> Ranking:
    is_kept = ~bundle.load(_particles_part(name), Flags)[ranking.options["rule"]]
    offsets = offsets_of(is_kept)[ranking.offsets].astype(ranking.offsets.dtype)
    return frozen(Ranking(ranking.options[is_kept], offsets))


def _particles_part(name: str) -> str:
    """For each of a system's rules, whether it has a yes-or-no particle."""
    return f"systems/{name}/particle-rules"


def _particle_free_part(name: str) -> str:
    """A system's Ranking without those rules."""
    return f"systems/{name}/particle-free-ranking"


def load_system(bundle: Bundle, name: str) -> tuple[DecoderSpec, Ranking]:
    scope = _decoder_scope(bundle, name)
    spec = _stored_spec(scope, name)(scope, system_settings(bundle, name))
    if _has_stale_rankings(bundle, name):
        return spec, _ranked(scope, spec)
    return spec, bundle.load(f"systems/{name}/ranking", Ranking)


def particle_free_ranking(bundle: Bundle, name: str, ranking: Ranking) -> Ranking | None:
    """The system's `ranking` without the rules that have a yes-or-no particle, if any have."""
    if _particle_free_part(name) not in bundle:
        return None
    if _has_stale_rankings(bundle, name):
        return _without_particles(bundle, name, ranking)
    return bundle.load(_particle_free_part(name), Ranking)


def _has_stale_rankings(bundle: Bundle, name: str) -> bool:
    return _OPERATIONS in _stored_settings(bundle, name).weights


def discard_unread_parts(draft: Draft, systems: Iterable[str]) -> None:
    """Removes what only training reads.

    That is a view's phrases if its systems only built on them, and what spares ranking some time.
    """
    names = [name for name in systems if name.partition("@")[0] in DECODERS]
    grammars = {_decoder_prefix(name) + spec_of(name).grammar_part for name in names}
    phrases = {_view_prefix(name) + PHRASES for name in names}
    for part in grammars | phrases:
        draft.discard(f"{part}-guesses")
        draft.discard(f"{part}-context-gains")
    for part in phrases - grammars - {PHRASES}:
        draft.discard(part)


def has_system(bundle: Bundle, name: str) -> bool:
    return f"systems/{name}/settings" in bundle
