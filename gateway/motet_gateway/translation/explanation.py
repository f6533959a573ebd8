"""The details that `explain` adds to a translation."""

from dataclasses import dataclass
from typing import Annotated

from motet_shared.combining import NetworkView
from motet_shared.fields import LazyField
from motet_shared.speech import CleanedText

Confidence = Annotated[
    float, LazyField(ge=0, le=1, description="The expected word overlap with a reference.")
]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The best entry of one n-best list."""

    words: list[str]
    alignment: Annotated[
        list[int | None],
        LazyField(description="For each word, the source word that it translates."),
    ]
    score: float
    features: dict[str, float]


@dataclass(frozen=True, slots=True)
class SentenceExplanation:
    source: list[str]
    unknown: Annotated[list[str], LazyField(description="Source words that the corpus lacks.")]
    translation: Hypothesis
    candidates: Annotated[dict[str, Hypothesis], LazyField(description="By system or step.")]
    network: Annotated[
        NetworkView | None, LazyField(description="Null unless several systems' lists were made.")
    ]
    confidence: Confidence | None


@dataclass(frozen=True, slots=True)
class Explanation:
    """How one text was translated. Through a pivot, it describes the second model's work."""

    candidates: Annotated[
        dict[str, str],
        LazyField(description="The whole text as each system and step would give it."),
    ]
    sentences: list[SentenceExplanation]
    confidence: Confidence | None
    milliseconds: Annotated[
        dict[str, float],
        LazyField(description="The wait for each stage, for all texts of the model."),
    ]
    network_step: Annotated[
        str | None,
        LazyField(description="The step that built the networks. If null, they are only to show."),
    ] = None
    speech: CleanedText | None = None
    pivot: Annotated[str | None, LazyField(description="The text in the pivot language.")] = None
