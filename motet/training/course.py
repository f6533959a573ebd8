"""The stages that learn a model's parts from the corpus. Tuning comes after them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from motet.training.alignment import Aligned, align_bitext, learn_phrases
from motet.training.bitext import Bitext, encode_material, encode_side, vocabularies
from motet.training.material import Material
from motet.training.progress import Progress
from motet.training.recipe import Recipe
from motet.training.selection import Cleaner
from motet.training.systems import treebanks
from motet.training.workshop import Stages
from motet_models import parts
from motet_models.align.aligner import align
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.bundle import Draft
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.search.design import Lesson
from motet_models.search.systems import (
    has_system,
    scope_of,
    set_weights,
    system_settings,
    train_system,
    view_of,
)
from motet_models.views import view_class
from motet_shared.errors import InputError

SCRATCH = "scratch"
"""The parts that only later stages read."""
_BITEXT, _ALIGNED = f"{SCRATCH}/bitext", f"{SCRATCH}/aligned"


@dataclass
class Course:
    draft: Draft
    material: Material
    recipe: Recipe
    systems: Sequence[str]
    seed: int
    cleaner: Cleaner
    progress: Progress

    def stages(self) -> Stages:
        stages = {
            "Tokenising": self._tokenise,
            "Estimating language models": self._train_language_models,
            "Aligning words": self._align,
            "Extracting phrases": self._train_phrases,
        }
        for system in self.systems:
            if view := view_of(system):
                stages.setdefault(f"Aligning the view {view}", partial(self._train_view, system))
            stages[f"Training {system}"] = partial(self._train_system, system)
        return stages

    def _tokenise(self) -> None:
        self.draft.save(_BITEXT, encode_material(self.draft, self.material, self.cleaner))
        self.progress.note(f"training on {self.cleaner.summary()}")

    def _train_language_models(self) -> None:
        _, words = vocabularies(self.draft)
        text = self._bitext.target.take(np.arange(self._bitext.sentences))
        ngrams = estimate_ngrams(text, len(words), self.recipe.lm_order)
        self.draft.save(parts.LANGUAGE_MODEL, build_model(ngrams))

    def _align(self) -> None:
        alignment = align(self._bitext.source, self._bitext.target, self.progress.detail)
        if not len(alignment.corpus.links.values):
            raise InputError("the corpus is too small to show which words match: give more pairs")
        self.draft.save(parts.FORWARD_LEXICON, alignment.forward)
        self.draft.save(parts.BACKWARD_LEXICON, alignment.backward)
        self.draft.save(_ALIGNED, align_bitext(self._bitext, alignment))

    def _train_phrases(self) -> None:
        learn_phrases(self.draft, self.draft.load(_ALIGNED, Aligned), self.recipe)

    def _train_view(self, system: str) -> None:
        """Rewrites the source side, then aligns it and extracts its phrases afresh."""
        scope, view = scope_of(self.draft, system), view_class(view_of(system))
        view.train(scope, self._lesson.corpus)
        rewritten = view(scope).rewrite(vocabularies(self.draft)[0].decode(self._bitext.source))
        # Alignment needs a word on each side.
        sources = [[token for token, _ in viewed] or [RESERVED[UNKNOWN]] for viewed in rewritten]
        bitext = self._bitext._replace(source=encode_side(scope, parts.SOURCE_WORDS, sources))
        aligned = align_bitext(bitext, align(bitext.source, bitext.target))
        self.draft.save(f"{_ALIGNED}@{view_of(system)}", aligned)
        learn_phrases(scope, aligned, self.recipe)

    def _train_system(self, system: str) -> None:
        """A system that is being trained again keeps its tuned weights."""
        tuned = system_settings(self.draft, system) if has_system(self.draft, system) else None
        lesson = self._lesson
        if view := view_of(system):
            lesson = replace(lesson, corpus=self.draft.load(f"{_ALIGNED}@{view}", Aligned).first)
        train_system(self.draft, system, lesson)
        if tuned:
            set_weights(self.draft, system, tuned.weights)

    @property
    def _bitext(self) -> Bitext:
        return self.draft.load(_BITEXT, Bitext)

    @cached_property
    def _lesson(self) -> Lesson:
        corpus = self.draft.load(_ALIGNED, Aligned).first
        return Lesson(corpus, *treebanks(self.draft, corpus, self.material.trees))
