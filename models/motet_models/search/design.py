"""What a decoder has to say of itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np
from msgspec import Struct

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.compiled import compiled_method
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats
from motet_models.bundle import Bundle, Draft
from motet_models.lm.model import NgramModel
from motet_models.parts import LANGUAGE_MODEL, PHRASES
from motet_models.rules.table import Grammar
from motet_models.search.cubes import Beam
from motet_models.search.scoring import Layout, Scorers, Search
from motet_models.syntax.treebank import Treebank
from motet_models.syntax.trees import Trees, pack_trees
from motet_shared.sentence import Sentence

RULE_WEIGHTS = {
    "phrase-backward": 0.04,
    "lexical-backward": 0.03,
    "phrase-forward": 0.05,
    "lexical-forward": 0.04,
    "words": 0.2,
    "phrases": 0.05,
    "unknown": 1.0,
    "lm": 0.1,
}


class Settings(Struct, frozen=True):
    """What a model stores of a system besides its parts."""

    weights: dict[str, float]
    pop_limit: int = 100
    table_limit: int = 20
    distortion_limit: int = 6
    ibm_window: int = 4


class Driver(Protocol):
    """Decides which cubes go in which bins."""

    def bin_count(self, length: int) -> int:
        """The most bins that a sentence can fill."""

    def cube_count(self, pop_limit: int) -> int:
        """The most cubes that one bin can be offered."""

    @compiled_method
    def drive(self, search: Search, scorers: Scorers, beam: Beam) -> None:
        """Grows the sentence's forest."""


@dataclass(frozen=True)
class Lesson:
    """What a decoder learns from."""

    corpus: AlignedCorpus
    source_treebank: Treebank
    target_treebank: Treebank

    @property
    def text(self) -> Ragged:
        return self.corpus.source

    @property
    def trees(self) -> Trees:
        return self.source_treebank.trees


@dataclass(frozen=True)
class Task:
    """A batch to translate. It offers its source text as a lesson does, so features are shared."""

    sentences: Sequence[Sentence]
    text: Ragged
    longest: int

    @cached_property
    def trees(self) -> Trees:
        return pack_trees([each.tree for each in self.sentences], self.text.lengths.tolist())


class Design(ABC):
    """A decoder. Subclasses make their scorers in `__init__`, from `self.layout`."""

    initial: ClassVar[Settings]
    grammar_part: ClassVar[str] = PHRASES

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        self.settings = settings
        self.table, rule_features = bundle.load(self.grammar_part, Grammar)
        self.lm = bundle.load(LANGUAGE_MODEL, NgramModel)
        self.layout = Layout(rule_features)

    @classmethod  # noqa: B027 (a decoder may need no parts of its own)
    def train(cls, draft: Draft, lesson: Lesson) -> None:
        """Saves the parts that only this decoder needs."""

    def outlooks(self, weights: Floats) -> Floats:
        """What the early scorers are likely to add to each rule."""
        return np.zeros(len(self.table.rules), np.float32)

    @abstractmethod
    def plan(self, task: Task) -> tuple[Driver, Scorers]:
        """The driver and scorers for one batch."""
