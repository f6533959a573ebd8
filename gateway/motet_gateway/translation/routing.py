"""Resolves a request to a route: the models that translate it, and the strategy of each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from motet_gateway.experiments.registry import promoted_strategy
from motet_gateway.experiments.schema import Experiment
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.experiments.trial import Enrolment
from motet_gateway.translation.options import DetectedLanguage, TranslationOptions
from motet_gateway.translation.speech import speech_strategy
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, find_strategy
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import language, resolve_language
from motet_shared.languages.detection import detect_language
from motet_shared.strategy import Strategy

_PREFERRED_PIVOT = "en"
_SCRIPTS = {"zh": {"zh-Hans": "Chinese (simplified)", "zh-Hant": "Chinese (traditional)"}}


class Route(NamedTuple):
    """Where a request goes. It is resolved once, and nothing later changes it."""

    legs: list[tuple[ModelCard, Strategy]]
    """One model and its strategy, or two through a pivot language."""
    strategy_name: str
    enrolment: Enrolment | None = None


def resolve_route(
    models: Sequence[ModelCard], options: TranslationOptions, experiments: Experiments | None
) -> Route:
    """The strategy is the request's own, or its experiment arm's, or a promoted one, or `best`.

    An experiment is about one model, so a route through a pivot takes part in none.
    """
    if options.strategy is not None or not experiments or len(models) > 1:
        return named_route(models, options, options.strategy_name)
    if enrolment := experiments.assign(models[0], options.user):
        return named_route(models, options, enrolment.strategy)._replace(enrolment=enrolment)
    return named_route(models, options, default_strategy(experiments.promoted, models[0]))


def named_route(models: Sequence[ModelCard], options: TranslationOptions, name: str) -> Route:
    """For speech, a default of `best` means the first model's strategy for speech."""
    if isinstance(options.strategy, Strategy):
        return Route([(card, options.strategy) for card in models], name)
    names = [name] * len(models)
    if options.strategy is None and name == DEFAULT_STRATEGY and options.speech_options:
        names[0] = speech_strategy(models[0], options.speech_options)
    return Route([*zip(models, map(find_strategy, models, names), strict=True)], names[0])


def default_strategy(experiments: Iterable[Experiment], card: ModelCard) -> str:
    return promoted_strategy(experiments, card) or DEFAULT_STRATEGY


def find_card(cards: Sequence[ModelCard], source: str, target: str) -> ModelCard:
    """The default model of a language pair."""
    pair = f"{resolve_language(source)}-{resolve_language(target)}"
    for card in _by_precedence(cards):
        if card.pair == pair:
            return card
    if not cards:
        raise UnavailableError("no model is being served: start a normalizer and a decoder")
    pairs = ", ".join(dict.fromkeys(card.pair for card in cards))
    raise InputError(f"there is no model for {pair}: choose from {pairs}, or train one")


def _by_precedence(cards: Iterable[ModelCard]) -> list[ModelCard]:
    """A pair's default model is the one named after it, or else the first by name."""
    return sorted(cards, key=lambda card: (card.name != card.pair, card.name))


class Directions:
    """Which languages the models translate between."""

    def __init__(self, cards: Sequence[ModelCard]) -> None:
        self._by_pair: dict[tuple[str, ...], ModelCard] = {}
        for card in _by_precedence(cards):
            self._by_pair.setdefault(tuple(card.pair.split("-")), card)

    @property
    def cards(self) -> list[ModelCard]:
        """The default model of each pair."""
        return list(self._by_pair.values())

    @property
    def languages(self) -> list[str]:
        return sorted({code for pair in self._by_pair for code in pair})

    def models(self, source: str, target: str) -> tuple[ModelCard, ...]:
        """The models to apply in turn: one, two through a pivot, or none within a language."""
        source, target = resolve_language(source), resolve_language(target)
        if card := self._by_pair.get((source, target)):
            return (card,)
        if source == target and source in self.languages:
            return ()
        if pivot := self._pivot(source, target):
            return self._by_pair[source, pivot], self._by_pair[pivot, target]
        return (find_card(self.cards, source, target),)  # which explains that there is none

    def targets(self, source: str) -> dict[str, str | None]:
        """The other languages that one leads to, each with its pivot if it needs one."""
        reached: dict[str, str | None] = {}
        for target in self.languages:
            if (source, target) in self._by_pair:
                reached[target] = None
            elif target != source and (pivot := self._pivot(source, target)):
                reached[target] = pivot
        return reached

    def detect(self, texts: Iterable[str], otherwise: str) -> list[DetectedLanguage]:
        """A text without a word of any served language is said to be in `otherwise`."""
        among = self.languages
        found = (detect_language(text, among) or (otherwise, 0.0) for text in texts)
        return [DetectedLanguage(code, round(100 * share, 1)) for code, share in found]

    def _pivot(self, source: str, target: str) -> str | None:
        for code in (_PREFERRED_PIVOT, *self.languages):
            if (source, code) in self._by_pair and (code, target) in self._by_pair:
                return code
        return None


def spellings(code: str) -> dict[str, str]:
    """The codes to list for a language, with their names. Clients look for one or another."""
    return {code: language(code).name} | _SCRIPTS.get(code, {})
