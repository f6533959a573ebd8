"""Recogniser output to the text that the pipeline then translates as if it had been typed."""

from collections.abc import Sequence

from motet_shared.speech.contracts import (
    SPEECH_STRATEGY,
    Cleaned,
    Shortlist,
    SpeechOptions,
    Utterance,
)
from motet_shared.stages import ModelId, Stage, Transport
from motet_shared.strategy import ModelCard

NORMALIZE = Stage("normalizer", "normalize", SpeechOptions, Utterance, Shortlist)


def speech_strategy(card: ModelCard, options: SpeechOptions) -> str:
    """The strategy for a speech request that names none."""
    return SPEECH_STRATEGY if SPEECH_STRATEGY in card.strategies else "best"


async def clean_speech(
    transport: Transport, card: ModelCard, utterances: Sequence[Utterance], options: SpeechOptions
) -> list[Cleaned]:
    shortlists = await transport.call(NORMALIZE, ModelId.of(card), options, utterances)
    return [shortlist.texts[0] for shortlist in shortlists]
