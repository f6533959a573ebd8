"""Training from start to end. `TrainingPipeline` lists the stages, and `train` runs them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from motet.corpus import Example
from motet.publishing import model_in_use, publish_checked, record_dev
from motet.speech.tuning import tune_speech
from motet.training.alignment import align_words, train_rescorer_models
from motet.training.base import EXTRAS, open_base
from motet.training.bitext import SCRATCH
from motet.training.checkpoints import Checkpoints, TrainingStage
from motet.training.context import TrainingContext
from motet.training.decoders import train_phrase_table, train_system
from motet.training.dev_overlap import record_trained_dev
from motet.training.folding import Corpora
from motet.training.inputs import AuxiliaryData, TrainingInputs
from motet.training.language_models import train_language_models
from motet.training.names import learns_names, train_name_recogniser
from motet.training.naming import model_name
from motet.training.neural import open_neural
from motet.training.preparation import split_corpora, with_base_extras
from motet.training.progress import Progress
from motet.training.recipe import recipe_for_corpus
from motet.training.reuse import base_weights, reuse_neural_system, reuse_speech_models
from motet.training.selection import MIN_DEV_PAIRS, PairFilter
from motet.training.system_choice import choose_systems
from motet.training.tokenising import tokenise
from motet.training.views import train_view
from motet.training_data.stored import TRAINING_DATA
from motet.tuning import tune_model
from motet.tuning.kept_strategies import complete_strategies, keep_plans
from motet.tuning.plans import plan_model
from motet_models.bundle import Bundle
from motet_models.dictionary import cedict
from motet_models.manifest import Origin
from motet_models.nmt.settings import NEURAL
from motet_models.search.storage import discard_unread_parts, view_of
from motet_services.normalizer.speech.training import train_speech
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair


def train(
    examples: Sequence[Example],
    pair: str,
    out: Path,
    *,
    name: str | None = None,
    base: Path | Bundle | None = None,
    further_corpora: Sequence[Sequence[Example]] = (),
    dev: Sequence[Example] | None = None,
    preset: str | None = None,
    options: Mapping[str, Any] | None = None,
    trees: Mapping[str, Path] | None = None,
    extras: AuxiliaryData | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Bundle:
    """Trains a model, and only then publishes it as `out/name`, by default `out/pair`.

    With a `base`, the model also learns all that one did, and has its recipe unless there is a
    `preset`. `options` change the recipe, and `trees` names a CoNLL-U file for a language.
    Without `dev`, it tunes on examples that it holds out, and then learns from them too.
    The same input gives the same model, and resumes a run that was interrupted.
    A version that is clearly worse than the one in use is kept, but not served.
    """
    progress, given, trees = progress or Progress(), options or {}, trees or {}
    pair, extras = "-".join(parse_pair(pair)), extras or AuxiliaryData()
    name = model_name(name, pair)
    in_use = model_in_use(out / name, pair)
    corpora: Corpora = [examples, *further_corpora]
    pair_filter, dev_filter = PairFilter(), PairFilter("dev set", MIN_DEV_PAIRS)
    extended, options = None, given
    if base is not None:
        extended = open_base(base, pair, name, progress)
        extras, options = with_base_extras(extras, extended), extended.options(preset, given)
        preset = preset or "quick"  # whose every option the base's replace
    has_gold_links = bool(extras.gold_links)
    recipe = recipe_for_corpus(preset or "default", options, corpora, has_gold_links, progress.note)
    is_named = "decoders" in options and "all" not in recipe.decoders
    systems = choose_systems(recipe.decoders, pair, trees, None if is_named else progress.note)
    plan_model(systems, recipe.effort, recipe.strategies)  # refuses now what tuning would refuse
    if "neural-minutes" in given and NEURAL not in systems:
        raise InputError("--neural-minutes needs the system neural: add --preset neural")
    keeps_neural = bool(extended and NEURAL in systems and extended.keeps_neural(given))

    # A base may be trained again with other options, and no new pair.
    corpora = pair_filter.corpora(corpora) if any(corpora) or not extended else []
    if recipe.fold_dev is None:
        recipe = msgspec.structs.replace(recipe, fold_dev=dev is None)
    usable_dev = None if dev is None else dev_filter.corpora([dev])[0]
    corpora, held, dev = split_corpora(corpora, usable_dev, extended, recipe, seed)
    [dev] = dev_filter.corpora([dev])
    progress.note(f"tuning on {dev_filter.summary()}")
    inputs = TrainingInputs(corpora, dev, trees, extras, held)

    base_version = extended and extended.model.card.version
    fingerprint = inputs.fingerprint(pair, recipe, systems, seed, base_version, keeps_neural)
    with ExitStack() as stack:
        neural = None
        if NEURAL in systems and not keeps_neural:
            neural = stack.enter_context(open_neural(recipe, pair, True, progress.note))
        checkpoints = stack.enter_context(Checkpoints.open(out / name, pair, fingerprint, progress))
        draft = checkpoints.draft
        context = TrainingContext(
            draft, inputs, recipe, systems, seed, pair_filter, progress, extended, in_use
        )
        state = checkpoints.file_for(NEURAL)
        train_neural = partial(neural.train, checkpoint=state) if neural else None
        checkpoints.run(TrainingPipeline(context, train_neural).stages())
        built_in = cedict.RESOURCE if recipe.dictionary and pair in cedict.PAIRS else {}
        pretrained = neural.resources if neural else {}
        resources = {**draft.origin.resources, **built_in, **pretrained, **extras.licences}
        draft.origin = Origin(msgspec.to_builtins(recipe) | {"seed": seed}, resources)
        with progress.stage("Publishing"):
            return _publish(context)


def _publish(context: TrainingContext) -> Bundle:
    draft, note = context.draft, context.progress.note
    draft.save(EXTRAS, context.inputs.extras)
    draft.discard(SCRATCH)
    discard_unread_parts(draft, context.systems)
    if not context.recipe.store_text:
        draft.discard(TRAINING_DATA)
    # Another version may have come into use during a long run.
    in_use = model_in_use(draft.destination, draft.card.pair)
    complete_strategies(draft, replace(context, in_use=in_use).earlier, note)
    return publish_checked(draft, in_use, note, context.inputs.dev)


class TrainingPipeline:
    """The stages of training, in order. They pass their results on through the draft."""

    def __init__(
        self,
        context: TrainingContext,
        train_neural: Callable[[TrainingContext], None] | None = None,
    ) -> None:
        self._context, self._train_neural = context, train_neural

    def stages(self) -> Iterator[TrainingStage]:
        yield from self.corpus_stages()
        yield self._stage("tune", "Tuning", _tune)
        yield self._stage("tune-speech", "Tuning the cleaning of speech", _tune_speech)
        yield self._stage("record-dev", "Translating held-out sentences", _record_dev)
        if any(self._context.inputs.held):
            # Training speech again would undo its tuning, and the neural model has had its time.
            for stage in TrainingPipeline(self._context.folded())._model_stages():
                yield TrainingStage(f"{stage.id}+dev", f"{stage.label}, with dev", stage.run)

    def corpus_stages(self) -> Iterator[TrainingStage]:
        """The stages before tuning, which learn from the corpus."""
        yield self._stage("tokenise", "Tokenising", tokenise)
        if learns_names(self._context):
            yield self._stage("names", "Training the recogniser of names", train_name_recogniser)
        yield from self._model_stages()
        if self._train_neural:
            yield self._stage("neural", "Training the neural model", self._train_neural)
        elif NEURAL in self._context.systems:
            yield self._stage("neural", "Copying the base's neural model", reuse_neural_system)

    def _model_stages(self) -> Iterator[TrainingStage]:
        yield self._stage("language-models", "Estimating language models", train_language_models)
        yield self._stage("align", "Aligning words", align_words)
        if self._context.recipe.rescorer_models:
            yield self._stage("rescorer", "Training the rescorer's models", train_rescorer_models)
        phrases = self._stage("phrases", "Extracting phrases", train_phrase_table)
        speech = self._stage("speech", "Training the models for speech", _train_speech)
        yield replace(phrases, alongside=(speech,))  # extraction leaves cores idle
        views = {""}
        for name in (each for each in self._context.systems if each != NEURAL):
            if (view := view_of(name)) not in views:
                views.add(view)
                yield self._stage(
                    f"view:{view}", f"Extracting phrases for @{view}", train_view, name
                )
            yield self._stage(f"system:{name}", f"Training {name}", train_system, name)

    def _stage(self, id: str, label: str, run: Callable[..., None], *names: str) -> TrainingStage:
        return TrainingStage(id, label, partial(run, self._context, *names))


def _train_speech(context: TrainingContext) -> None:
    if not reuse_speech_models(context):
        texts = [example.source for example in chain(*context.inputs.corpora)]
        # Whoever tunes for a recogniser wants the thorough models, even from a quick recipe.
        effort = "default" if context.inputs.extras.speech_dev else context.recipe.effort
        train_speech(context.draft, texts, effort)


def _tune(context: TrainingContext) -> None:
    keep_plans(context.draft, context.earlier)
    is_tuned = all(base_weights(context, system) for system in context.systems)
    tune_model(
        context.draft,
        context.systems,
        context.inputs.dev,
        context.recipe.effort,
        context.seed,
        context.progress.detail,
        shortest=context.recipe.reference_length == "shortest",
        optimizer=context.recipe.optimizer,
        strategies=context.recipe.strategies,
        rescoring=context.recipe.rescoring,
        selects_members=context.recipe.select_members,
        in_use={name for model in context.earlier for name in model.card.strategies},
        tuned_before=context.base.model.card if context.base and is_tuned else None,
    )


def _record_dev(context: TrainingContext) -> None:
    draft, inputs, base = context.draft, context.inputs, context.base
    held = [*chain(*inputs.held)]
    record_dev(draft, inputs.dev, held)
    if held or base:
        record_trained_dev(draft, held, base.model if base else None)


def _tune_speech(context: TrainingContext) -> None:
    inputs, report = context.inputs, context.progress.detail
    tune_speech(context.draft, inputs.dev, inputs.extras.speech_dev, context.seed, report)
