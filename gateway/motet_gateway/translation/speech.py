"""Recogniser output to the text that the pipeline then translates as if it had been typed."""

from collections.abc import Sequence
from itertools import islice

from motet_gateway.translation.run import Run
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, find_strategy
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import PrepareOptions
from motet_shared.speech import (
    SPEECH_STRATEGY,
    CleanedText,
    Shortlist,
    SpeechOptions,
    Utterance,
)
from motet_shared.stages import NORMALIZE, PREPARE, Transport

JUDGING_STRATEGY = "fast"
UNPUNCTUATED = "@unpunctuated"


def implicit_system(card: ModelCard) -> str | None:
    """The system, if any, that has learned to supply the marks as it translates."""
    return next((name for name in card.systems if name.endswith(UNPUNCTUATED)), None)


def speech_strategy(card: ModelCard, options: SpeechOptions) -> str:
    """The strategy for a speech request that names none."""
    implicit = implicit_system(card)
    if implicit and options.punctuation == "implicit":
        return implicit
    return SPEECH_STRATEGY if SPEECH_STRATEGY in card.strategies else DEFAULT_STRATEGY


async def clean_speech(
    transport: Transport, card: ModelCard, utterances: Sequence[Utterance], options: SpeechOptions
) -> list[CleanedText]:
    shortlists = await transport.call(NORMALIZE, ModelId.of(card), options, utterances)
    if all(len(shortlist.texts) == 1 for shortlist in shortlists):
        return [shortlist.texts[0] for shortlist in shortlists]
    translated = await translation_scores(transport, card, shortlists)
    return [
        shortlist.texts[shortlist.winner(scores)]
        for shortlist, scores in zip(shortlists, translated, strict=True)
    ]


async def translation_scores(
    transport: Transport, card: ModelCard, shortlists: Sequence[Shortlist]
) -> list[list[float]]:
    """How well each text translates. A score is for each token, or the shortest would win."""
    model, texts = ModelId.of(card), [text.text for each in shortlists for text in each.texts]
    documents = await transport.call(PREPARE, model, PrepareOptions(), texts)
    run = Run(transport, card, [each for document in documents for each in document.sentences])
    answers = iter(await run.answers(find_strategy(card, JUDGING_STRATEGY)))
    scores = (
        sum(float(nbest.scores[0]) for nbest in islice(answers, len(document.sentences)))
        / max(sum(len(sentence.tokens) for sentence in document.sentences), 1)
        for document in documents
    )
    return [[*islice(scores, len(each.texts))] for each in shortlists]
