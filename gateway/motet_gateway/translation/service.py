"""The one path from texts to their translations, for every route and for the Python API."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from motet_gateway.experiments.records import new_ids
from motet_gateway.experiments.traffic import Experiments, Served
from motet_gateway.translation.job import Job, Outcome
from motet_gateway.translation.options import (
    AUTO,
    DetectedLanguage,
    Translation,
    TranslationOptions,
    TranslationResult,
)
from motet_gateway.translation.pipeline import Pipeline
from motet_gateway.translation.routing import Directions
from motet_gateway.translation.speech import clean_speech
from motet_shared.languages import resolve_language
from motet_shared.speech.contracts import Utterance
from motet_shared.stages import ModelId
from motet_shared.strategy import ModelCard
from motet_shared.text.conversion import convert_script
from motet_shared.text.markup import visible_text

Input = str | Utterance


class TranslationService:
    """Sorts texts by language, and gives each language's to its models."""

    def __init__(self, pipeline: Pipeline, experiments: Experiments | None = None) -> None:
        self._pipeline = pipeline
        self._experiments = experiments

    async def directions(self) -> Directions:
        return Directions(await self._pipeline.transport.cards())

    async def translate(
        self, inputs: Sequence[Input], order: TranslationOptions
    ) -> TranslationResult:
        directions = await self.directions()
        if order.source.lower() != AUTO:
            return await self._deliver(directions.models(order.source, order.target), inputs, order)

        detected = await asyncio.to_thread(_detect, directions, inputs, order)
        groups: dict[str, list[Input]] = {}
        for each, found in zip(inputs, detected, strict=True):
            groups.setdefault(found.language, []).append(each)
        # Every direction is checked before any work is done.
        models = {code: directions.models(code, order.target) for code in groups}
        parts = {code: await self._deliver(models[code], groups[code], order) for code in groups}
        remaining = {code: iter(part.translations) for code, part in parts.items()}
        translations = [replace(next(remaining[one.language]), detected=one) for one in detected]
        return _joined(translations, [part for part in parts.values() if part.models], order)

    async def _deliver(
        self, cards: Sequence[ModelCard], inputs: Sequence[Input], order: TranslationOptions
    ) -> TranslationResult:
        if not cards:
            return _joined(await asyncio.to_thread(_untranslated, inputs, order), [], order)
        texts, cleaned = list(map(_text, inputs)), None
        if options := order.speech_options:
            heard = [Utterance.of(each) if isinstance(each, str) else each for each in inputs]
            cleaned = await clean_speech(self._pipeline.transport, cards[0], heard, options)
            texts = [each.text for each in cleaned]

        job = Job(self._pipeline, cards, texts, order)
        outcome, _, ids, experiment = await self._serve(job)
        explanations = await outcome.explain(cleaned) if order.explain else [None] * len(texts)
        translations = [
            Translation(finished.text, key, finished.alternatives, explanation=explanation)
            for finished, key, explanation in zip(outcome.texts, ids, explanations, strict=True)
        ]
        models = [str(ModelId.of(card)) for card in cards]
        return TranslationResult(
            translations, outcome.strategy, models, outcome.degraded, experiment
        )

    async def _serve(self, job: Job) -> Served[Outcome]:
        """Experiments and promotions are about one model, so a pivot takes no part in them."""
        order = job.order
        if self._experiments and len(job.cards) == 1:
            named = None if order.strategy is None else order.strategy_name
            return await self._experiments.serve(
                job.cards[0], named, order.user, job.texts, job.run
            )
        outcome = await job.run(order.strategy_name)
        return Served(outcome, outcome.strategy, new_ids(len(job.texts)))


def _text(each: Input) -> str:
    return each if isinstance(each, str) else each.hypotheses[0].text


def _detect(
    directions: Directions, inputs: Sequence[Input], order: TranslationOptions
) -> list[DetectedLanguage]:
    texts = map(visible_text, map(_text, inputs)) if order.html else map(_text, inputs)
    return directions.detect(texts, otherwise=resolve_language(order.target))


def _untranslated(inputs: Sequence[Input], order: TranslationOptions) -> list[Translation]:
    """Texts that are in the target language already."""
    texts = [convert_script(_text(each), order.target, order.html) for each in inputs]
    return list(map(Translation, texts, new_ids(len(texts))))


def _joined(
    translations: list[Translation], parts: Sequence[TranslationResult], order: TranslationOptions
) -> TranslationResult:
    """Where languages went by different strategies or arms, it names those of the first."""
    return TranslationResult(
        translations,
        strategy=parts[0].strategy if parts else order.strategy_name,
        models=list(dict.fromkeys(model for part in parts for model in part.models)),
        degraded=sorted({service for part in parts for service in part.degraded}),
        experiment=parts[0].experiment if parts else None,
    )
