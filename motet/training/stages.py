"""The stages that learn a model's parts from the corpus. Tuning comes after them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from motet.training.alignment import (
    Aligned,
    align_recut,
    learn_phrases,
    run_aligners,
    train_alignment,
)
from motet.training.bitext import Bitext, encode_inputs, encode_side, vocabularies
from motet.training.checkpoints import Stages
from motet.training.choice import treebanks
from motet.training.inputs import TrainingInputs
from motet.training.progress import Progress
from motet.training.recipe import Recipe
from motet.training.recutting import is_aligned_by_characters
from motet.training.selection import Cleaner
from motet_models import parts
from motet_models.align.aligner import Alignment, align
from motet_models.align.corpus import AlignedCorpus
from motet_models.align.translations import lexicon_of
from motet_models.arrays.parallel import side_by_side
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.bundle import Draft
from motet_models.combine.selection import train_short_models
from motet_models.dictionary.fallback import add_outside_words, save_coverage, with_fallback
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.rescore.neighbours import NEIGHBOURS, build_memory
from motet_models.rescore.training import train_rescorer
from motet_models.search.further import save_class_model, save_further_model, save_operation_model
from motet_models.search.spec import DecoderTrainingData
from motet_models.search.storage import save_phrases, scope_of, view_of
from motet_models.systems.registry import system_class
from motet_models.views import view_class
from motet_models.views.characters import Characters
from motet_models.views.given import save_given_words
from motet_shared.languages import language, parse_pair
from motet_shared.text import target_tokens

SCRATCH = "scratch"
"""The parts that only later stages read."""
_BITEXT, _ALIGNED = f"{SCRATCH}/bitext", f"{SCRATCH}/aligned"
_LEXICONS = parts.FORWARD_LEXICON, parts.BACKWARD_LEXICON
_MOST_RESCORER_TOKENS = 1_500_000


@dataclass
class TrainingPipeline:
    draft: Draft
    inputs: TrainingInputs
    recipe: Recipe
    systems: Sequence[str]
    seed: int
    cleaner: Cleaner
    progress: Progress
    _alignment: Alignment | None = field(default=None, init=False)
    """Too large to store, so the rescorer's stage takes it from here or makes it again."""

    def stages(self, *alongside: Callable[[], None]) -> Stages:
        """What is `alongside` gets the cores that extracting phrases leaves idle."""
        stages = {
            "Tokenising": self._tokenise,
            "Estimating language models": self._train_language_models,
            "Aligning words": self._align,
        }
        if self.recipe.rescorer_models:
            stages["Training the rescorer's models"] = self._train_rescorer
        stages["Extracting phrases"] = partial(side_by_side, self._train_phrases, *alongside)
        for system in self.systems:
            if view := view_of(system):
                stages.setdefault(f"Aligning the view {view}", partial(self._train_view, system))
            stages[f"Training {system}"] = partial(self._train_system, system)
        return stages

    def _tokenise(self) -> None:
        self.draft.save(_BITEXT, encode_inputs(self.draft, self.inputs, self.recipe, self.cleaner))
        sentences = self._bitext.source.take(np.arange(self._bitext.sentences))
        add_outside_words(self.draft, sentences, self.recipe.dictionary)
        self.progress.note(f"training on {self.cleaner.summary()}")
        if "given" in (*self.recipe.segmentations, *map(view_of, self.systems)):
            self._learn_given_words()

    def _learn_given_words(self) -> None:
        examples = [example for corpus in self.inputs.corpora for example in corpus]
        sides = [each.source for each in examples], [each.references[0] for each in examples]
        for code, texts in zip(parse_pair(self.draft.card.pair), sides, strict=True):
            if code in Characters.languages:
                save_given_words(self.draft, [*map(language(code).unify, texts)])
                break

    def _train_language_models(self) -> None:
        sides, rows = self._bitext[:2], np.arange(self._bitext.sentences)
        source, text = (side.take(rows) for side in sides)
        side_by_side(
            partial(self._train_main_model, text), partial(self._train_others, source, text)
        )

    def _train_main_model(self, text: Ragged) -> None:
        ngrams = estimate_ngrams(text, len(vocabularies(self.draft)[1]), self.recipe.lm_order)
        self.draft.save(parts.LANGUAGE_MODEL, build_model(ngrams))

    def _train_others(self, source: Ragged, text: Ragged) -> None:
        self.draft.save(NEIGHBOURS, build_memory(source, text))
        if self.recipe.effort != "quick":
            train_short_models(self.draft, text)
        if self.recipe.class_lm:
            save_class_model(self.draft, text)
        tokenise = partial(target_tokens, parse_pair(self.draft.card.pair)[1])
        if further := [*filter(None, map(tokenise, self.inputs.extras.target_text))]:
            save_further_model(self.draft, "further-lm", further, self.recipe.lm_order)

    def _align(self) -> None:
        bitext, recipe, report = self._bitext, self.recipe, self.progress.detail
        recut = align_recut(self.draft, bitext, recipe, report)
        alignment = train_alignment(self.draft, bitext, recipe, report)
        for part, model in zip(_LEXICONS, alignment.ibm1, strict=True):
            self.draft.save(part, lexicon_of(alignment.grid, model))
        own = run_aligners(bitext, alignment, recipe, report)
        # Most models learn from the first alone, and one made in characters is much the best.
        leading = len(recut) * is_aligned_by_characters(self.draft, recipe)
        links = stacked([*recut[:leading], *own, *recut[leading:]])
        self.draft.save(_ALIGNED, Aligned(bitext, links, leading))
        if recipe.rescorer_models and self._rescorer_step == 1:
            self._alignment = alignment

    def _train_rescorer(self) -> None:
        recipe, report = self.recipe, self.progress.detail
        rows = np.arange(0, self._bitext.sentences, self._rescorer_step)
        corpus = AlignedCorpus(*(side.take(rows) for side in self._training_data.corpus))
        if self._rescorer_step > 1:
            alignment = align(corpus.source, corpus.target, report)
        else:
            alignment = self._alignment or train_alignment(self.draft, self._bitext, recipe, report)
        self._alignment = None
        alignment = alignment._replace(corpus=corpus)
        train_rescorer(self.draft, alignment, recipe.neural_passes, self.seed, report)

    def _train_phrases(self) -> None:
        rules = learn_phrases(self.draft, self.draft.load(_ALIGNED, Aligned), self.recipe)
        rules = with_fallback(self.draft, rules)
        save_coverage(self.draft, rules)
        save_phrases(self.draft, rules)
        if self.recipe.operation_model:
            save_operation_model(self.draft, self._training_data.corpus)

    def _train_view(self, system: str) -> None:
        """Rewrites the source side, then aligns it and extracts its phrases afresh."""
        scope, view = scope_of(self.draft, system), view_class(view_of(system))
        view.train(scope, self._training_data.corpus)
        rewritten = view(scope).rewrite(vocabularies(self.draft)[0].decode(self._bitext.source))
        # Alignment needs a word on each side.
        sources = [[token for token, _ in viewed] or [RESERVED[UNKNOWN]] for viewed in rewritten]
        source = encode_side(scope, parts.SOURCE_WORDS, sources)
        bitext, report = (
            self._bitext._replace(source=source, gold_links=Ragged.of([])),
            self.progress.detail,
        )
        alignment = train_alignment(scope, bitext, self.recipe, report)
        aligned = Aligned(bitext, stacked(run_aligners(bitext, alignment, self.recipe, report)))
        self.draft.save(f"{_ALIGNED}@{view_of(system)}", aligned)
        save_phrases(scope, learn_phrases(scope, aligned, self.recipe))
        if self.recipe.operation_model:
            save_operation_model(scope, aligned.first)

    def _train_system(self, system: str) -> None:
        """A system that is being trained again keeps its tuned weights."""
        engine = system_class(system)
        tuned = engine.weights(self.draft, system)
        data = self._training_data
        if view := view_of(system):
            viewed = self.draft.load(f"{_ALIGNED}@{view}", Aligned).first
            data = replace(data, corpus=viewed, word_aligned=None)
        engine.train(self.draft, system, data, self.recipe.limits)
        if tuned:
            engine.set_weights(self.draft, system, tuned)

    @property
    def _bitext(self) -> Bitext:
        return self.draft.load(_BITEXT, Bitext)

    @property
    def _rescorer_step(self) -> int:
        """Of a large corpus, the rescorer learns from one pair in so many."""
        return math.ceil(len(self._bitext.target.values) / _MOST_RESCORER_TOKENS)

    @cached_property
    def _training_data(self) -> DecoderTrainingData:
        aligned = self.draft.load(_ALIGNED, Aligned)
        corpus = aligned.first
        trees = treebanks(self.draft, corpus, self.inputs.trees)
        return DecoderTrainingData(
            corpus, *trees, aligned.under(aligned.own) if aligned.own else None
        )
