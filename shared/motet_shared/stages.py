"""The stages of the pipeline, and the one interface through which they are called.

A stage is a batch function. A service is a class made from one model, with a method of the
stage's name: `(options, items) -> results`, one result for each item. Calls with equal model and
options can therefore be merged or split freely.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from motet_shared.cards import ModelCard, ModelId
from motet_shared.combining import NetworkView, TextOptions
from motet_shared.documents import (
    Document,
    FinishedText,
    FinishOptions,
    PrepareOptions,
    TranslatedDocument,
)
from motet_shared.errors import MotetError
from motet_shared.meaning.contracts import CheckedList, CheckOptions
from motet_shared.memory import Segment
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.speech import Shortlist, SpeechOptions, Utterance
from motet_shared.strategy import Decoding, Step
from motet_shared.word_lattice import WordLattice

Options = TypeVar("Options")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Candidates(Struct, frozen=True):
    """A sentence and its non-empty lists so far, by name, in the order of a step's inputs."""

    sentence: Sentence
    lists: dict[str, NBest]

    def inputs_of(self, step: Step) -> "Candidates":
        lists = {name: self.lists[name] for name in step.inputs if name in self.lists}
        return Candidates(self.sentence, lists)


def candidates(
    sentences: Sequence[Sentence], lists: Mapping[str, Sequence[NBest]], inputs: Sequence[str]
) -> list[Candidates]:
    """`lists` has, under each name, a list for each sentence."""
    return [
        Candidates(sentence, {name: lists[name][index] for name in inputs})
        for index, sentence in enumerate(sentences)
    ]


class Matched(Struct, frozen=True):
    """A sentence and what a memory has for it: near matches, or else its translation."""

    sentence: Sentence
    written: tuple[str, ...] = ()
    """As in its layout."""
    segments: tuple[Segment, ...] = ()
    answer: NBest | None = None


class NoOptions(Struct, frozen=True):
    """The options of a stage that takes none."""


@dataclass(frozen=True)
class Stage(Generic[Options, Item, Result]):
    service: str
    name: str
    options: type[Options]
    item: type[Item]
    result: type[Result]


PREPARE = Stage("normalizer", "prepare", PrepareOptions, str, Document)
PARSE = Stage("normalizer", "parse", NoOptions, Sentence, Sentence)
ALIGN = Stage("normalizer", "align", NoOptions, Matched, Matched)
DECODE = Stage("decoder", "decode", Decoding, Sentence, NBest)
CHOOSE_PATH = Stage("decoder", "choose_path", Decoding, WordLattice, str)
SCORE = Stage("decoder", "score", Step, Candidates, NBest)
RESCORE = Stage("rescorer", "rescore", Step, Candidates, NBest)
RESCORE_ALL = Stage("rescorer", "rescore_all", tuple[Step, ...], Candidates, list[NBest])
COMBINE = Stage("combiner", "combine", Step, Candidates, NBest)
CHECK = Stage("normalizer", "check", CheckOptions, Candidates, CheckedList)
FINISH = Stage("normalizer", "finish", FinishOptions, TranslatedDocument, FinishedText)
NORMALIZE = Stage("normalizer", "normalize", SpeechOptions, Utterance, Shortlist)
SHOW_NETWORK = Stage("combiner", "show_network", Step, Candidates, NetworkView)
COMBINE_TEXTS = Stage("combiner", "combine_texts", TextOptions, list[str], str)

STAGES: list[Stage[Any, Any, Any]] = [one for one in globals().values() if isinstance(one, Stage)]
STEP_STAGES = {stage.service: stage for stage in (SCORE, RESCORE, COMBINE)}
SERVICES = tuple(dict.fromkeys(stage.service for stage in STAGES))


def provider(service: str, system: str | None = None) -> str:
    """The name of what answers a call, as `degraded` lists it: `rescorer`, `decoder:phrase`."""
    return f"{service}:{system}" if system else service


def provider_of(stage: Stage[Options, Any, Any], options: Options) -> str:
    """The name of the service, or decoder, that answers a call."""
    system = options.system if isinstance(options, Decoding | Step) else None
    return provider(stage.service, system)


class ServiceError(MotetError):
    """A service failed on a batch. The fault may lie with the replica, or with one item."""


class Transport(Protocol):
    """Reaches the services, in this process or over HTTP."""

    def connected(self) -> AbstractAsyncContextManager[None]:
        """Opens the connections to the services, and closes them on leaving."""

    async def check_ready(self) -> None:
        """Raises UnavailableError unless a translation would succeed."""

    async def cards(self) -> Sequence[ModelCard]:
        """The models that can be served now."""

    async def load(self, model: ModelId) -> ModelCard:
        """The card of any version that a model has, once the services hold that version."""

    async def call(
        self,
        stage: Stage[Options, Item, Result],
        model: ModelId,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]: ...
