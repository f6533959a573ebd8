"""Turns the pipeline's trace into an explanation of each text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from motet_gateway.translation.confidence import baseline_decoding, confidence, signals
from motet_gateway.translation.explanation import Explanation, Hypothesis, SentenceExplanation
from motet_gateway.translation.pipeline import PipelineOutput
from motet_gateway.translation.routing import Route
from motet_gateway.translation.run import Run, Trace
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.cards import ModelCard, ModelId
from motet_shared.combining import NetworkView, display_step, network_step
from motet_shared.documents import Document, FinishedText, SentenceLayout, TranslatedDocument
from motet_shared.errors import MotetError
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence
from motet_shared.serving.threads import in_thread
from motet_shared.speech import CleanedText
from motet_shared.stages import FINISH, SHOW_NETWORK, Candidates, Transport
from motet_shared.strategy import Strategy
from motet_shared.symbols import marker
from motet_shared.text.inset_keys import with_insets
from motet_shared.text.spans import MASK

_DIGITS = 4
_ANSWER = ""
"""Stands for the answer among the names of the lists."""


class _Insets(NamedTuple):
    """What to show for each key of a document."""

    sources: dict[str, str]
    answers: dict[str, str]
    by_list: dict[str, dict[str, str]]

    @classmethod
    def of(cls, document: Document, finished: dict[str, FinishedText]) -> "_Insets":
        sources: dict[str, str] = {}
        for inset in document.insets:
            sources[inset.key] = with_insets(inset.source, sources)
        by_list = {name: each.insets or {} for name, each in finished.items()}
        return cls(sources, by_list.get(_ANSWER, {}), by_list)


async def explain_route(
    transport: Transport,
    route: Route,
    outputs: Sequence[PipelineOutput],
    cleaned: Sequence[CleanedText] | None,
) -> list[Explanation]:
    """Explains each text, from the traced output of each leg."""
    *earlier, last = [
        await Explainer(transport, card, strategy, output.trace).explain()
        for (card, strategy), output in zip(route.legs, outputs, strict=True)
        if output.trace
    ]
    for first in earlier:
        last = list(map(_through_pivot, first, outputs[0].texts, last))
    if cleaned:
        last = [replace(each, speech=speech) for each, speech in zip(last, cleaned, strict=True)]
    return last


def _through_pivot(first: Explanation, pivot: FinishedText, second: Explanation) -> Explanation:
    both = first.confidence and second.confidence and round(first.confidence * second.confidence, 4)
    return replace(second, pivot=pivot.text, confidence=both)


class Explainer:
    """Explains one model's work. A field whose service is down stays null."""

    def __init__(
        self,
        transport: Transport,
        card: ModelCard,
        strategy: Strategy,
        trace: Trace,
    ) -> None:
        self._transport = transport
        self._card = card
        self._model = ModelId.of(card)
        self._strategy = strategy
        self._finish = structs.replace(trace.finish, alternatives=0, gives_insets=True)
        self._trace = trace
        self._sentences = [each for document in trace.documents for each in document.sentences]
        self._layouts = [each for document in trace.documents for each in document.layouts]

    async def explain(self) -> list[Explanation]:
        parts = await self._finished(), await self._networks(), await self._confidences()
        return await in_thread(lambda: self._explanations(*parts))

    def _explanations(
        self,
        finished: Sequence[dict[str, FinishedText]],
        networks: Sequence[NetworkView | None],
        confidences: Sequence[float | None],
    ) -> list[Explanation]:
        trace = self._trace
        insets = [*map(_Insets.of, trace.documents, finished)]
        explained = map(
            _sentence,
            (
                own
                for own, each in zip(insets, trace.documents, strict=True)
                for _ in each.sentences
            ),
            self._sentences,
            self._layouts,
            trace.answers,
            trace.lists,
            networks,
            confidences,
        )
        milliseconds = {name: round(1000 * spent, 2) for name, spent in trace.seconds.items()}
        step, explanations = network_step(self._strategy), []
        for document, own in zip(trace.documents, finished, strict=True):
            texts = {name: each.text for name, each in own.items() if name != _ANSWER}
            sentences = list(islice(explained, len(document.sentences)))
            explanations.append(
                Explanation(
                    texts,
                    sentences,
                    _mean_confidence(sentences),
                    milliseconds,
                    step.output if step else None,
                )
            )
        return explanations

    async def _finished(self) -> list[dict[str, FinishedText]]:
        """Each document as written from each of the lists that all its sentences have."""
        drafts = await in_thread(self._drafts)
        items = [item for each in drafts for item in each.values()]
        finished = iter(await self._transport.call(FINISH, self._model, self._finish, items))
        return [{name: next(finished) for name in each} for each in drafts]

    def _drafts(self) -> list[dict[str, TranslatedDocument]]:
        remaining, answers = iter(self._trace.lists), iter(self._trace.answers)
        drafts: list[dict[str, TranslatedDocument]] = []
        for document in self._trace.documents:
            lists = list(islice(remaining, len(document.sentences)))
            own = [*islice(answers, len(lists))]
            if document.insets:
                lists = [each | {_ANSWER: answer} for each, answer in zip(lists, own, strict=True)]
            names = [name for name in (lists or [{}])[0] if all(name in each for each in lists)]
            drafts.append(
                {
                    name: TranslatedDocument(
                        document, tuple(each[name].take([0]) for each in lists)
                    )
                    for name in names
                }
            )
        return drafts

    async def _networks(self) -> Sequence[NetworkView | None]:
        """The strategy's own networks or, if it builds none, those of its decoders' lists."""
        own = network_step(self._strategy)
        step = own or display_step([each.system for each in self._strategy.decodings])
        items = {}
        for at, lists in enumerate(self._trace.lists):
            inputs = {name: lists[name] for name in step.inputs if name in lists}
            if (own.output in lists) if own else len(inputs) > 1:
                items[at] = Candidates(self._sentences[at], inputs)
        views: dict[int, NetworkView] = {}
        if items:
            with suppress(MotetError):  # the combiner is down, or the model lacks a part
                made = await self._transport.call(
                    SHOW_NETWORK, self._model, step, [*items.values()]
                )
                views = dict(zip(items, made, strict=True))
        return [*map(views.get, range(len(self._sentences)))]

    async def _confidences(self) -> Sequence[float | None]:
        if weights := self._card.confidence:
            run = Run(self._transport, self._card, self._sentences)
            await run.decode(baseline_decoding(self._card))
            for baseline_lists in run.lists.values():
                found = map(signals, self._layouts, self._trace.answers, baseline_lists)
                return [round(confidence(weights, each), _DIGITS) for each in found]
        return [None] * len(self._sentences)


def _sentence(
    insets: _Insets,
    sentence: Sentence,
    layout: SentenceLayout,
    answer: NBest,
    lists: dict[str, NBest],
    network: NetworkView | None,
    sentence_confidence: float | None,
) -> SentenceExplanation:
    stop_if_cancelled()

    def texts(own: dict[str, str]) -> dict[str, str]:
        return {marker(span.position): with_insets(span.text, own) for span in sentence.spans}

    sources, spans = texts(insets.sources), texts(insets.answers)
    return SentenceExplanation(
        source=[
            sources.get(marker(at), word) if word == MASK else word
            for at, word in enumerate(layout.written)
        ],
        unknown=[layout.written[position] for position in layout.unknown],
        translation=_best(answer, spans),
        candidates={
            name: _best(nbest, texts(insets.by_list.get(name, insets.answers)))
            for name, nbest in lists.items()
        },
        network=network and _with_span_texts(network, spans),
        confidence=sentence_confidence,
    )


def _best(nbest: NBest, spans: dict[str, str]) -> Hypothesis:
    values = (round(value, _DIGITS) for value in nbest.features[0].tolist())
    return Hypothesis(
        words=[spans.get(word, word) for word in nbest.hypothesis(0)],
        alignment=[None if link == UNLINKED else link for link in nbest.alignment(0)],
        score=round(float(nbest.scores[0]), _DIGITS),
        features=dict(zip(nbest.names, values, strict=True)),
    )


def _with_span_texts(network: NetworkView, spans: dict[str, str]) -> NetworkView:
    return NetworkView(
        tuple(spans.get(word, word) for word in network.backbone),
        tuple(
            tuple(replace(arc, word=spans.get(arc.word, arc.word)) for arc in slot)
            for slot in network.slots
        ),
    )


def _mean_confidence(sentences: Sequence[SentenceExplanation]) -> float | None:
    """The sentences' mean confidence, weighted by their source words."""
    values = [each.confidence for each in sentences for _ in each.source]
    known = [value for value in values if value is not None]
    return round(sum(known) / len(known), _DIGITS) if known else None
