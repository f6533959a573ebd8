"""What `explain` tells of a translation."""

from typing import Annotated

from msgspec import Meta, Struct

from motet_shared.combining import NetworkView
from motet_shared.speech.contracts import Cleaned

Confidence = Annotated[
    float, Meta(ge=0, le=1, description="The expected word overlap with a person's translation.")
]


class Hypothesis(Struct, frozen=True):
    """The best entry of one n-best list."""

    words: list[str]
    alignment: Annotated[
        list[int | None], Meta(description="For each word, the source word that it translates.")
    ]
    score: float
    features: dict[str, float]


class SentenceExplanation(Struct, frozen=True):
    source: list[str]
    unknown: Annotated[list[str], Meta(description="Source words that the corpus lacks.")]
    translation: Hypothesis
    candidates: Annotated[dict[str, Hypothesis], Meta(description="By system or step.")]
    network: NetworkView | None
    confidence: Confidence | None


class Explanation(Struct, frozen=True):
    """Through a pivot, it describes the second model's work."""

    candidates: Annotated[
        dict[str, str], Meta(description="The whole text as each system and step would give it.")
    ]
    sentences: list[SentenceExplanation]
    confidence: Confidence | None
    milliseconds: Annotated[
        dict[str, float], Meta(description="The wait for each stage, for all texts of the model.")
    ]
    speech: Cleaned | None = None
    pivot: Annotated[str | None, Meta(description="The text in the pivot language.")] = None
