"""Runs a sentence through a service, so that it reads its parts and loads its kernels now."""

from motet_services.local import LocalTransport
from motet_shared.combining import TextOptions
from motet_shared.documents import FinishOptions, PrepareOptions, Translated
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.speech.contracts import Recognized, SpeechOptions, Utterance
from motet_shared.stages import (
    COMBINE_TEXTS,
    DECODE,
    FINISH,
    NORMALIZE,
    PARSE,
    PREPARE,
    STEP_STAGES,
    Candidates,
    ModelId,
    NoOptions,
)
from motet_shared.strategy import Decoding, ModelCard

# Some tokenisers load their dictionaries only when they meet their script.
_TEXT = "Hello, it's 2 o'clock. 你好，這是世界。"
_UTTERANCE = Utterance((Recognized("helo it is two thirty 你好两点半"), Recognized("hello 你好")))
_SENTENCE = Sentence(("hello", "你好", "."))
_LIST = NBest.of([["hello", "你", "."], ["你", "hello"]], [0, -1], [[0, 1, 2], [1, 0]])


def warm_service(transport: LocalTransport, service: str, card: ModelCard) -> None:
    """A part that is damaged is also found here, before any request needs it."""
    model = ModelId.of(card)
    if service == PREPARE.service:
        [document] = transport.run(PREPARE, model, PrepareOptions(), [_TEXT])
        copies = tuple(NBest.of([sentence.tokens[:1]]) for sentence in document.sentences)
        transport.run(FINISH, model, FinishOptions(), [Translated(document, copies)])
        transport.run(NORMALIZE, model, SpeechOptions(), [_UTTERANCE])
        if any(Decoding(system).needs_tree for system in card.systems):
            transport.run(PARSE, model, NoOptions(), [_SENTENCE])
    elif service == DECODE.service:
        for system in card.systems:
            transport.run(DECODE, model, Decoding(system, nbest=2), [_SENTENCE])
    else:
        for strategy in card.strategies.values():
            for step in strategy.steps:
                if step.service == service:
                    candidates = Candidates(_SENTENCE, dict.fromkeys(step.inputs, _LIST))
                    transport.run(STEP_STAGES[service], model, step, [candidates])


def warm_combining(transport: LocalTransport, model: ModelId) -> None:
    """Apart from the rest, since it compiles for long and no translation needs it."""
    transport.run(COMBINE_TEXTS, model, TextOptions("en"), [["a b", "a c"]])
