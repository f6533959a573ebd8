"""Resolves a request to a route: the models that translate it, and the strategy of each."""

from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from motet_gateway.experiments.promotions import promoted_model, promoted_strategy
from motet_gateway.experiments.schema import Arm, Experiment
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.experiments.trial import Enrolment
from motet_gateway.translation.options import AUTO, DetectedLanguage, TranslationOptions
from motet_gateway.translation.speech import speech_strategy
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, find_strategy
from motet_shared.cards import ModelCard, ModelId
from motet_shared.catalog import ModelCatalog
from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import language, resolve_language
from motet_shared.languages.detection import detect_language
from motet_shared.stages import Transport
from motet_shared.strategy import Strategy

KEY_MODELS = ContextVar[Sequence[str]]("key_models", default=())
"""The default models of the request's API key, which hold on every route that translates."""

_PREFERRED_PIVOT = "en"
_SCRIPTS = {"zh": {"zh-Hans": "Chinese (simplified)", "zh-Hant": "Chinese (traditional)"}}


class Route(NamedTuple):
    """Where a request goes. It is resolved once, and nothing later changes it."""

    legs: list[tuple[ModelCard, Strategy]]
    """One model and its strategy, or two through a pivot language."""
    strategy_name: str
    enrolment: Enrolment | None = None

    @property
    def models(self) -> list[ModelCard]:
        return [card for card, _ in self.legs]


class Router:
    """A model is the request's own, or its arm's, or its key's, or the default.

    A strategy is the request's own, or its arm's, or a promoted one, or `best`.
    """

    def __init__(self, transport: Transport, experiments: Experiments | None = None) -> None:
        self._transport = transport
        self._experiments = experiments
        self._cards: Sequence[ModelCard] = []
        self._directions = Directions([])

    async def directions(self) -> "Directions":
        """Takes up any change in the models. A request calls it before the other methods."""
        if (cards := await self._transport.cards()) != self._cards:
            self._cards, self._directions = cards, Directions(cards)
        return self._directions

    async def resolve(self, defaults: Sequence[ModelCard], options: TranslationOptions) -> Route:
        """`defaults` has the default model of each leg.

        A request that names a model or a strategy, or needs a pivot, is in no experiment.
        """
        catalog = self._directions.catalog
        named = catalog.find_by_pair(options.models)
        chosen = [named.get(card.pair) or self._unnamed(catalog, card) for card in defaults]
        models = [await self._load(catalog, model) for model in chosen]
        if options.strategy is not None or not self._experiments or len(models) > 1:
            return _named_route(models, options, options.strategy_name)
        is_apart = named or options.is_private
        enrolment = None if is_apart else self._experiments.assign(models[0], options.user, catalog)
        if not enrolment:
            return _named_route(models, options, default_strategy(self._promoted, models[0]))
        with enrolment.measuring():  # a version that does not load is an error of its arm
            route = await self.follow_arm(enrolment.arm, models[0], options)
        return route._replace(enrolment=enrolment)

    async def follow_arm(self, arm: Arm, card: ModelCard, options: TranslationOptions) -> Route:
        """`card` is the model for an arm that names none."""
        card = await self.load(arm.model) if arm.model else card
        return _named_route([card], options, arm.strategy or default_strategy(self._promoted, card))

    async def load(self, reference: str) -> ModelCard:
        """The card of a model or of a version, once that can translate."""
        catalog = self._directions.catalog
        return await self._load(catalog, catalog.find(reference))

    async def load_default(self, card: ModelCard) -> ModelCard:
        """What a request for this card's pair gets outside any experiment, if it names no model."""
        catalog = self._directions.catalog
        return await self._load(catalog, self._unnamed(catalog, card))

    @property
    def _promoted(self) -> Sequence[Experiment]:
        return self._experiments.promoted if self._experiments else ()

    def _unnamed(self, catalog: ModelCatalog, default: ModelCard) -> ModelId:
        for reference in KEY_MODELS.get():
            card = catalog.by_name.get(ModelId.parse(reference).name)
            if card is None or card.pair == default.pair:
                try:
                    return catalog.find(reference)
                except InputError:
                    raise InputError(
                        f"this key's default model, {reference}, is not served: name a `model`, "
                        "or ask the operator to change it with `motet keys set`"
                    ) from None
        return promoted_model(self._promoted, default.pair, catalog) or ModelId.of(default)

    async def _load(self, catalog: ModelCatalog, model: ModelId) -> ModelCard:
        card = catalog.by_name.get(model.name)
        return card if card and card.version == model.version else await self._transport.load(model)


def _named_route(models: Sequence[ModelCard], options: TranslationOptions, name: str) -> Route:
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
    defaults = ModelCatalog(cards).defaults
    if not cards:
        raise UnavailableError("no model is being served: start a normalizer and a decoder")
    if pair not in defaults:
        pairs = ", ".join(defaults)
        raise InputError(f"there is no model for {pair}: choose from {pairs}, or train one")
    return defaults[pair]


class Directions:
    """Which languages the models translate between."""

    def __init__(self, cards: Sequence[ModelCard]) -> None:
        self.catalog = ModelCatalog(cards)
        defaults = self.catalog.defaults.items()
        self._by_pair = {tuple(pair.split("-")): card for pair, card in defaults}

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

    def check_named(self, options: TranslationOptions) -> None:
        """Refuses a request's model if it is unknown, or if the request could not use it."""
        for pair, model in self.catalog.find_by_pair(options.models).items():
            source = pair.split("-")[0] if options.source.lower() == AUTO else options.source
            if all(card.pair != pair for card in self.models(source, options.target)):
                raise InputError(
                    f"the model {model.name} translates {pair}, not {options.source} to "
                    f"{options.target}: name another, or none"
                )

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
