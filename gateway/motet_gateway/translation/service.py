"""The one path from texts to their translations, for every HTTP route and the Python API."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

from msgspec.structs import replace

from motet_gateway.experiments.records import new_ids
from motet_gateway.experiments.schema import Arm
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.match import NO_MATCH
from motet_gateway.translation.explain import explain_route
from motet_gateway.translation.memory import joined_matches, remembered_texts
from motet_gateway.translation.options import (
    AUTO,
    Translation,
    TranslationOptions,
    TranslationResult,
)
from motet_gateway.translation.pipeline import PLAIN_FINISH, Pipeline, PipelineOutput
from motet_gateway.translation.routing import Directions, Route, Router
from motet_gateway.translation.run import Trace
from motet_gateway.translation.sources import Passes, find_sources
from motet_gateway.translation.speech import UNPUNCTUATED, clean_speech
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import FinishOptions, PrepareOptions
from motet_shared.languages import resolve_script
from motet_shared.serving import metrics
from motet_shared.serving.batching import Batcher
from motet_shared.serving.context import CURRENT, Context
from motet_shared.serving.threads import in_thread
from motet_shared.speech import Utterance
from motet_shared.strategy import Strategy
from motet_shared.text.conversion import convert_script

Input = str | Utterance

_LONGEST_MERGED_TEXT = 200
_MOST_MERGED_TEXTS = 32
_UNLIMITED = 1_000_000


class TranslationService:
    def __init__(self, pipeline: Pipeline, experiments: Experiments | None = None) -> None:
        self.transport = pipeline.transport
        self._pipeline = pipeline
        self._experiments = experiments
        self.router = Router(self.transport, experiments)
        self._batcher = Batcher(_UNLIMITED, smallest=_MOST_MERGED_TEXTS, largest=_MOST_MERGED_TEXTS)

    async def directions(self) -> Directions:
        return await self.router.directions()

    async def translate(
        self, inputs: Sequence[Input], options: TranslationOptions
    ) -> TranslationResult:
        """With the source `auto`, the texts of each language take a route of their own."""
        directions = await self.router.directions()
        if options.model:
            directions.check_named(options)
        if options.source.lower() != AUTO:
            models = directions.models(options.source, options.target)
            return await self._translate(models, inputs, options)

        found = await in_thread(partial(find_sources, directions, [*map(_text, inputs)], options))
        groups: dict[Passes, list[Input]] = {}
        for each, sources in zip(inputs, found, strict=True):
            groups.setdefault(sources.passes, []).append(each)
        # Every direction is checked before any work is done.
        codes = {code for passes in groups for code in passes.sources}
        cards = {code: directions.models(code, options.target) for code in sorted(codes)}
        parts, remaining = list[TranslationResult](), {}
        for passes, own in groups.items():
            done: list[Translation] = []
            for code in passes.sources:
                texts = [each.text for each in done] or own
                parts.append(
                    await self._translate(cards[code], texts, replace(options, mixed=passes.mixed))
                )
                done = [*map(_after, parts[-1].translations, done)] or parts[-1].translations
            remaining[passes] = iter(done)
        translations = [one.noted_in(next(remaining[one.passes])) for one in found]
        return _joined(translations, [part for part in parts if part.models], options)

    async def _translate(
        self, models: Sequence[ModelCard], inputs: Sequence[Input], options: TranslationOptions
    ) -> TranslationResult:
        if not models:
            return _joined(await in_thread(partial(_untranslated, inputs, options)), [], options)
        started = time.monotonic()
        experiments = self._experiments if len(models) == 1 else None
        route = await self.router.resolve(models, options)
        models, pair = route.models, _direction(route)
        texts, cleaned, degraded = list(map(_text, inputs)), None, set[str]()
        if speech := options.speech_options:
            heard = [Utterance.of(each) if isinstance(each, str) else each for each in inputs]
            cleaned = await clean_speech(self.transport, models[0], heard, speech, degraded)
            texts = [each.text for each in cleaned]

        size_class = CURRENT.get().size_class

        async def shadow(arm: Arm, card: ModelCard) -> PipelineOutput:
            CURRENT.set(Context(size_class=size_class))  # it runs in the shadow queue's task
            own = await self.router.follow_arm(arm, card, options)
            return (await self._follow(own, texts, options))[-1]

        with experiments.serving(route.enrolment) if experiments else nullcontext():
            outputs = await self._follow(route, texts, options)
        recorder = self._experiments if options.memory else experiments
        if recorder and not options.is_private:
            is_markup = options.markup.format != "text"
            into = options.memory.id if options.memory else None
            ids = recorder.record(
                route.enrolment, pair, texts, outputs[-1], shadow, into, is_markup
            )
        else:
            ids = new_ids(len(texts))

        translations = [
            Translation(finished.text, key, finished.alternatives, sum(warnings, ()))
            for finished, key, *warnings in zip(
                outputs[-1].texts, ids, *(each.warnings for each in outputs), strict=True
            )
        ]
        kinds = (warning.kind for each in translations for warning in each.warnings)
        metrics.translation_meters(pair, route.strategy_name).count(texts, kinds, started)
        if cleaned:
            translations = [
                replace(each, source_text=text)
                for each, text in zip(translations, texts, strict=True)
            ]
        if options.memory:
            matches = map(joined_matches, zip(*(each.matches for each in outputs), strict=True))
            translations = [
                replace(each, memory=match)
                for each, match in zip(translations, matches, strict=True)
            ]
        if options.explain:
            explained = await explain_route(self.transport, route, outputs, cleaned)
            translations = [
                replace(each, explanation=explanation)
                for each, explanation in zip(translations, explained, strict=True)
            ]
        return TranslationResult(
            translations,
            route.strategy_name,
            [str(ModelId.of(card)) for card in models],
            sorted(degraded.union(*(output.degraded for output in outputs))),
            route.enrolment.assignment if route.enrolment else None,
        )

    async def _follow(
        self, route: Route, texts: Sequence[str], options: TranslationOptions
    ) -> list[PipelineOutput]:
        """The output of each leg of the route. A text that a memory has whole goes by none."""
        if not options.memory:
            return await self._run_legs(route, texts, options)
        known = await remembered_texts(options.memory, _direction(route), texts, options)
        others = ["" if at in known else text for at, text in enumerate(texts)]
        outputs = await self._run_legs(route, others, options)
        for number, output in enumerate(outputs):
            matches = [*output.matches] or [NO_MATCH] * len(texts)
            for at, (finished, match) in known.items():
                matches[at] = match
                if output is outputs[-1]:
                    output.texts[at] = finished
            outputs[number] = output._replace(matches=matches)
        return outputs

    async def _run_legs(
        self, route: Route, texts: Sequence[str], options: TranslationOptions
    ) -> list[PipelineOutput]:
        glossary, outputs = tuple(options.glossary.items()), list[PipelineOutput]()
        final = FinishOptions(options.alternatives, resolve_script(options.target))
        for number, (card, strategy) in enumerate(route.legs, 1):
            if outputs:
                texts = [each.text for each in outputs[-1].texts]
                # The first model has put the final wording in, and the second must leave it alone.
                glossary = tuple((wording, wording) for _, wording in glossary)
            finish = final if number == len(route.legs) else PLAIN_FINISH
            mixed = options.mixed
            if mixed and outputs:  # the first model's lines are now in the pivot language
                mixed = replace(mixed, usual=card.pair.partition("-")[0])
            prepare = PrepareOptions(
                markup=options.markup,
                glossary=glossary,
                script=finish.script,
                drop_unknown=options.drop_unknown,
                punctuate=not strategy.decodings[0].system.endswith(UNPUNCTUATED),
                mixed=mixed,
            )
            trace = Trace(finish) if options.explain else None
            memory = await options.memory.index(card.pair) if options.memory else None
            outputs.append(await self._run(card, strategy, texts, finish, prepare, trace, memory))
        return outputs

    async def _run(
        self,
        card: ModelCard,
        strategy: Strategy,
        texts: Sequence[str],
        finish: FinishOptions,
        prepare: PrepareOptions,
        trace: Trace | None,
        memory: MemoryIndex | None,
    ) -> PipelineOutput:
        """Short requests that arrive in one turn of the event loop run as one batch.

        Each stage then runs many times while its code is in the processor's cache. A request is
        never delayed to fill a batch.
        """
        if trace or memory or len(texts) != 1 or len(texts[0]) > _LONGEST_MERGED_TEXT:
            translate = self._pipeline.translate
            return await translate(card, strategy, texts, finish, prepare, trace, memory)

        async def together(texts: list[str]) -> list[PipelineOutput]:
            output = await self._pipeline.translate(card, strategy, texts, finish, prepare)
            for service in output.degraded:
                metrics.DEGRADED.labels(service).inc(len(texts) - 1)  # the pipeline counted one
            own = zip(output.texts, output.warnings, strict=True)
            return [PipelineOutput([text], output.degraded, [warnings]) for text, warnings in own]

        # A strategy has no hash. Its id is safe for as long as the call holds it.
        key = card.name, card.version, id(strategy), finish, prepare, CURRENT.get().size_class
        return (await self._batcher.submit(key, together, texts))[0]


def _direction(route: Route) -> str:
    first, last = route.models[0].pair, route.models[-1].pair
    return f"{first.partition('-')[0]}-{last.partition('-')[2]}"


def _text(each: Input) -> str:
    return each if isinstance(each, str) else each.hypotheses[0].text


def _after(translation: Translation, earlier: Translation) -> Translation:
    return replace(translation, warnings=earlier.warnings + translation.warnings)


def _untranslated(inputs: Sequence[Input], options: TranslationOptions) -> list[Translation]:
    """Texts that are in the target language already."""
    texts = [
        convert_script(_text(each), options.target, options.markup, options.mixed)
        for each in inputs
    ]
    match = NO_MATCH if options.memory else None
    return [
        Translation(*each, memory=match) for each in zip(texts, new_ids(len(texts)), strict=True)
    ]


def _joined(
    translations: list[Translation], parts: Sequence[TranslationResult], options: TranslationOptions
) -> TranslationResult:
    """Where languages went by different strategies or arms, it names those of the first."""
    return TranslationResult(
        translations,
        strategy=parts[0].strategy if parts else options.strategy_name,
        models=list(dict.fromkeys(model for part in parts for model in part.models)),
        degraded=sorted({service for part in parts for service in part.degraded}),
        experiment=parts[0].experiment if parts else None,
    )
