"""Recogniser output to the text that the pipeline then translates as if it had been typed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from motet_gateway.translation.run import Run
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, find_strategy, sized_for
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import PrepareOptions
from motet_shared.errors import UnavailableError
from motet_shared.lattice import lattice_system
from motet_shared.nbest import NBest, weight_vector
from motet_shared.sentence import Sentence
from motet_shared.serving.context import within_share
from motet_shared.speech import (
    SPEECH_STRATEGY,
    TRANSLATION_PER_WORD,
    Change,
    CleanedText,
    Shortlist,
    SpeechOptions,
    Utterance,
)
from motet_shared.stages import (
    CHOOSE_PATH,
    NORMALIZE,
    PREPARE,
    ServiceError,
    Transport,
    provider_of,
)
from motet_shared.strategy import Decoding
from motet_shared.symbols import marker

JUDGING_STRATEGY = "fast"
UNPUNCTUATED = "@unpunctuated"
_TRANSLATION = "translation"
_SHARE_OF_TIME = 0.5
"""Of the time left, for choosing a path, which is then still to be translated."""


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
    transport: Transport,
    card: ModelCard,
    utterances: Sequence[Utterance],
    options: SpeechOptions,
    degraded: set[str] | None = None,
) -> list[CleanedText]:
    """Each utterance's one text. It adds to `degraded` a decoder that was needed and is down."""
    paths: dict[int, str] = {}
    if options.rerank == "lattice":
        paths = await _decoded_paths(transport, card, utterances, degraded)
    lists = [
        Utterance.of(paths[at]) if at in paths else Utterance(each.hypotheses)
        for at, each in enumerate(utterances)
    ]
    shortlists = await transport.call(NORMALIZE, ModelId.of(card), options, lists)
    cleaned = [shortlist.texts[0] for shortlist in shortlists]
    if undecided := {at: each for at, each in enumerate(shortlists) if each.texts[1:]}:
        translated = await translated_shortlists(transport, card, [*undecided.values()])
        for (at, shortlist), nbest in zip(undecided.items(), translated, strict=True):
            weights = weight_vector(shortlist.weights, nbest.names)
            cleaned[at] = shortlist.texts[np.einsum("hf,f->h", nbest.features, weights).argmax()]
    for at, path in paths.items():
        if path != (first := utterances[at].hypotheses[0].text):
            changes = Change("rerank", first, path), *cleaned[at].changes
            cleaned[at] = CleanedText(cleaned[at].text, changes)
    return cleaned


async def _decoded_paths(
    transport: Transport,
    card: ModelCard,
    utterances: Sequence[Utterance],
    degraded: set[str] | None,
) -> dict[int, str]:
    """The path that a stack decoder chooses in each lattice. Without one, lists stand in."""
    lattices = {
        at: each.lattice
        for at, each in enumerate(utterances)
        if each.lattice and each.hypotheses[1:]
    }
    if not (lattices and (system := lattice_system(card))):
        return {}
    model, decoding = ModelId.of(card), Decoding(system)
    try:
        with within_share(_SHARE_OF_TIME):
            texts = await transport.call(CHOOSE_PATH, model, decoding, [*lattices.values()])
    except (UnavailableError, ServiceError):
        if degraded is not None:
            degraded.add(provider_of(CHOOSE_PATH, decoding))
        return {}
    return dict(zip(lattices, texts, strict=True))


async def translated_shortlists(
    transport: Transport, card: ModelCard, shortlists: Sequence[Shortlist]
) -> list[NBest]:
    """The translation of each text, with the recogniser's features and then its own."""
    model, texts = ModelId.of(card), [text.text for each in shortlists for text in each.texts]
    documents = await transport.call(PREPARE, model, PrepareOptions(), texts)
    run = Run(transport, card, [each for document in documents for each in document.sentences])
    lists = await run.answers(sized_for(find_strategy(card, JUDGING_STRATEGY), 1))
    answers = iter(lists)
    translations = (_joined([*zip(each.sentences, answers, strict=False)]) for each in documents)
    names = [*dict.fromkeys(f"{_TRANSLATION}:{name}" for each in lists for name in each.names)]
    names = [_TRANSLATION, TRANSLATION_PER_WORD, *names]
    found = []
    for shortlist in shortlists:
        words, features = zip(*islice(translations, len(shortlist.texts)), strict=True)
        own = [[each[name] for each in features] for name in names]
        columns = np.array([*shortlist.features.values(), *own]).T
        found.append(NBest.of(words).with_features([*shortlist.features, *names], columns))
    return found


def _joined(answers: Sequence[tuple[Sentence, NBest]]) -> tuple[list[str], dict[str, float]]:
    """The words of a text's translation, and its features summed over the sentences."""
    words, features = list[str](), defaultdict[str, float](float)
    length = sum(len(sentence.tokens) for sentence, _ in answers)
    for sentence, nbest in answers:
        spans = {marker(span.position): span.text for span in sentence.spans}
        words += [spans.get(word, word) for word in nbest.hypothesis(0)]
        features[_TRANSLATION] += float(nbest.scores[0])
        features[TRANSLATION_PER_WORD] += float(nbest.scores[0]) / length
        for name, value in zip(nbest.names, nbest.features[0].tolist(), strict=True):
            features[f"{_TRANSLATION}:{name}"] += value
    return words, features
