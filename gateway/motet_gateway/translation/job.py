"""Texts in one language, on their way through one model, or through two by a pivot."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.translation.explain import Explainer
from motet_gateway.translation.explanation import Explanation
from motet_gateway.translation.options import TranslationOptions
from motet_gateway.translation.pipeline import Pipeline, Trace
from motet_gateway.translation.speech import speech_strategy
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, find_strategy
from motet_shared.documents import Finished, FinishOptions, PrepareOptions
from motet_shared.languages import resolve_script
from motet_shared.speech.contracts import Cleaned
from motet_shared.strategy import ModelCard, Strategy


class Leg(NamedTuple):
    """One model's part of a job."""

    texts: list[Finished]
    degraded: list[str]
    explainer: Explainer | None


class Outcome(NamedTuple):
    strategy: str
    legs: list[Leg]

    @property
    def texts(self) -> list[Finished]:
        return self.legs[-1].texts

    @property
    def degraded(self) -> list[str]:
        return sorted({service for leg in self.legs for service in leg.degraded})

    async def explain(self, cleaned: Sequence[Cleaned] | None) -> list[Explanation]:
        *earlier, last = [await leg.explainer.explain() for leg in self.legs if leg.explainer]
        for first in earlier:
            last = list(map(_after_pivot, first, self.legs[0].texts, last))
        if cleaned:
            last = [replace(each, speech=heard) for each, heard in zip(last, cleaned, strict=True)]
        return last


class Job(NamedTuple):
    pipeline: Pipeline
    cards: Sequence[ModelCard]
    texts: Sequence[str]
    order: TranslationOptions

    async def run(self, name: str) -> Outcome:
        """Translates by the named strategy. An experiment may run a job under several."""
        order, (*to_pivot, card) = self.order, self.cards
        first_name = name
        if order.strategy is None and name == DEFAULT_STRATEGY and order.speech_options:
            first_name = speech_strategy(self.cards[0], order.speech_options)
        glossary = tuple(order.glossary.items())
        finish = FinishOptions(alternatives=order.alternatives, script=resolve_script(order.target))
        if not to_pivot:
            leg = await self._leg(card, first_name, self.texts, glossary, finish)
            return Outcome(first_name, [leg])

        first = await self._leg(to_pivot[0], first_name, self.texts, glossary, FinishOptions())
        # The first model has put the final wording in, and the second must leave it alone.
        kept = tuple((wording, wording) for _, wording in glossary)
        second = await self._leg(card, name, [each.text for each in first.texts], kept, finish)
        return Outcome(first_name, [first, second])

    async def _leg(
        self,
        card: ModelCard,
        name: str,
        texts: Sequence[str],
        glossary: tuple[tuple[str, str], ...],
        finish: FinishOptions,
    ) -> Leg:
        order, pipeline = self.order, self.pipeline
        given = order.strategy
        strategy = given if isinstance(given, Strategy) else find_strategy(card, name)
        prepare = PrepareOptions(
            html=order.html,
            glossary=glossary,
            script=finish.script,
            drop_unknown=order.drop_unknown,
        )
        trace = Trace() if order.explain else None
        finished, degraded = await pipeline.translate(card, strategy, texts, finish, prepare, trace)
        explainer = Explainer(pipeline.transport, card, strategy, finish, trace) if trace else None
        return Leg(finished, degraded, explainer)


def _after_pivot(first: Explanation, pivot: Finished, second: Explanation) -> Explanation:
    both = first.confidence and second.confidence and round(first.confidence * second.confidence, 4)
    return replace(second, pivot=pivot.text, confidence=both)
