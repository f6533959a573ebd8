"""Runs a sentence through a service, so that it loads its parts and kernels before any request."""

from contextlib import suppress
from typing import get_args

import numpy as np
from msgspec.structs import replace

from motet_services.local import LocalTransport
from motet_shared.cards import ModelCard, ModelId
from motet_shared.combining import FormAligner, TextOptions, display_step
from motet_shared.documents import FinishOptions, PrepareOptions, TranslatedDocument
from motet_shared.errors import ModelError
from motet_shared.lattice import LATTICE_SYSTEMS
from motet_shared.lattice_formats import read_lattice
from motet_shared.meaning.contracts import CheckOptions
from motet_shared.memory import MemoryHints, Segment
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, UnknownWord
from motet_shared.speech import Recognized, SpeechOptions, Utterance
from motet_shared.stages import (
    ALIGN,
    CHECK,
    CHOOSE_PATH,
    COMBINE_TEXTS,
    DECODE,
    FINISH,
    NORMALIZE,
    PARSE,
    PREPARE,
    SCORE,
    SHOW_NETWORK,
    STEP_STAGES,
    Candidates,
    Matched,
    NoOptions,
)
from motet_shared.strategy import Decoding, Step

# Some tokenisers load their dictionaries only when they meet their script.
_TEXT = "Hello, it's 2 o'clock. 你好，這是世界。"
_UTTERANCE = Utterance((Recognized("helo it is two thirty 你好两点半"), Recognized("hello 你好")))
_LATTICE = read_lattice([{"hello": 0.6, "it's": 0.4}, {"你好": 0.9, "": 0.1}])
_SENTENCE = Sentence(
    ("hello", "你好", "."), text="Hello 你好.", unknown=(UnknownWord(1, 2, "你好"),)
)
_LIST = NBest.of([["hello", "你", "."], ["你", "hello"]], [0, -1], [[0, 1, 2], [1, 0]])
_NEAR = Matched(_SENTENCE, _SENTENCE.tokens, (Segment("hello .", "你 ."),))
_HINTS = MemoryHints(
    ["你"],
    np.zeros(1, np.int32),
    np.ones(1, np.float32),
    np.array([[0, 1, 0, 1]], np.int32),
    np.zeros(1, np.int16),
    np.zeros((1, 2), np.float32),
)
_HINTED = replace(_SENTENCE, memory=_HINTS)


def warm_service(transport: LocalTransport, service: str, card: ModelCard) -> None:
    """It raises ModelError if a part is damaged."""
    model = ModelId.of(card)
    if service == PREPARE.service:
        [document] = transport.run(PREPARE, model, PrepareOptions(), [_TEXT])
        copies = tuple(NBest.of([sentence.tokens[:1]]) for sentence in document.sentences)
        transport.run(FINISH, model, FinishOptions(), [TranslatedDocument(document, copies)])
        transport.run(CHECK, model, CheckOptions(1, True), [Candidates(_SENTENCE, {"": _LIST})])
        transport.run(ALIGN, model, NoOptions(), [_NEAR, Matched(_SENTENCE, answer=_LIST.head(1))])
        transport.run(NORMALIZE, model, SpeechOptions(), [_UTTERANCE])
        if any(system.needs_tree for system in card.systems.values()):
            transport.run(PARSE, model, NoOptions(), [_SENTENCE])
    elif service == DECODE.service:
        for name in card.engines:
            transport.warm_engine(model, name)
        for name in card.own_systems:
            system = card.systems[name]
            sentences = [_SENTENCE, _HINTED] if system.allows_fallback else []  # loaded either way
            transport.run(DECODE, model, Decoding(name, nbest=2), sentences)
            if name in LATTICE_SYSTEMS:
                transport.run(CHOOSE_PATH, model, Decoding(name), [_LATTICE])
            if system.scores:
                items = [Candidates(sentence, {"": _LIST}) for sentence in sentences]
                transport.run(SCORE, model, Step("decoder", name, ("",), "scored"), items)
    else:
        for strategy in card.strategies.values():
            for step in strategy.steps:
                if step.service == service:
                    candidates = Candidates(_HINTED, dict.fromkeys(step.inputs, _LIST))
                    transport.run(STEP_STAGES[service], model, step, [candidates])
        if service == COMBINE_TEXTS.service:
            for aligner in get_args(FormAligner):
                transport.run(COMBINE_TEXTS, model, TextOptions("en", aligner), [["a b", "a c"]])
            with suppress(ModelError):  # an explanation then goes without its network
                shown = [Candidates(_SENTENCE, {"": _LIST})]
                transport.run(SHOW_NETWORK, model, display_step([""]), shown)
