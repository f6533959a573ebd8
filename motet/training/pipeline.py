"""Training from start to end: choose the pairs, learn the parts, tune them, and publish."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from motet.corpus import Example
from motet.speech.tuning import tune_speech
from motet.training.checkpoints import Checkpoints, Stages
from motet.training.choice import choose_systems
from motet.training.folding import record_folding
from motet.training.inputs import Extras, TrainingInputs
from motet.training.progress import Progress
from motet.training.recipe import (
    LARGE_CORPUS_CHARACTERS,
    LARGE_CORPUS_OPTIONS,
    LONE_DECODER_OPTIONS,
    Recipe,
    recipe_for,
)
from motet.training.selection import MIN_DEV_PAIRS, Cleaner, hold_out
from motet.training.stages import SCRATCH, TrainingPipeline
from motet.tuning import tune_model
from motet.tuning.plans import plan_model
from motet_models.bundle import NAME, Bundle
from motet_models.dictionary import cedict
from motet_models.manifest import Origin
from motet_services.normalizer.speech.training import train_speech
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair


def train(
    examples: Sequence[Example],
    pair: str,
    out: Path,
    *,
    name: str | None = None,
    further_corpora: Sequence[Sequence[Example]] = (),
    dev: Sequence[Example] | None = None,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    trees: Mapping[str, Path] | None = None,
    extras: Extras | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Bundle:
    """Trains a model and publishes it as `out/name`, by default `out/pair`.

    `options` change the preset's recipe, and `trees` names a CoNLL-U file for a language.
    Without `dev`, it tunes on examples that it holds out. The same input gives the same model,
    and resumes a run that was cut short.
    """
    progress, options, trees = progress or Progress(), options or {}, trees or {}
    pair = "-".join(parse_pair(pair))
    name, extras = pair if name is None else name, extras or Extras()
    if not NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a model: use up to 64 letters, digits, dots, hyphens and "
            "underscores, and start with a letter or a digit"
        )
    recipe = _recipe(preset, options, [examples, *further_corpora], extras, progress)
    is_named = "decoders" in options and "all" not in recipe.decoders
    systems = choose_systems(recipe.decoders, pair, trees, None if is_named else progress.note)
    plan_model(systems, recipe.effort, recipe.strategies)  # refuses now what tuning would refuse

    cleaner, dev_cleaner = Cleaner("corpus"), Cleaner("dev set", MIN_DEV_PAIRS)
    corpora = cleaner.corpora([examples, *further_corpora])
    if dev is None:
        corpora, dev = hold_out(corpora, recipe.held_out, seed)
    [dev] = dev_cleaner.corpora([dev])
    progress.note(f"tuning on {dev_cleaner.summary()}")
    inputs = TrainingInputs(corpora, dev, trees, extras)

    fingerprint = inputs.fingerprint(pair, recipe, systems, seed)
    with Checkpoints.open(out / name, pair, fingerprint, progress) as work:
        pipeline = TrainingPipeline(work.draft, inputs, recipe, systems, seed, cleaner, progress)
        work.run(pipeline.stages(partial(_learn_speech, pipeline)))
        work.run({"Tuning": partial(_tune, pipeline)})
        work.run({"Tuning the cleaning of speech": partial(_tune_speech, pipeline)})
        if recipe.fold_dev:
            work.run(_folding_stages(pipeline))
        built_in = cedict.RESOURCE if recipe.dictionary and pair in cedict.PAIRS else {}
        resources = {**work.draft.origin.resources, **built_in, **inputs.extras.licences}
        work.draft.origin = Origin(msgspec.to_builtins(recipe) | {"seed": seed}, resources)
        work.draft.discard(SCRATCH)
        return work.draft.publish()


def _recipe(
    preset: str,
    options: Mapping[str, Any],
    corpora: Sequence[Sequence[Example]],
    extras: Extras,
    progress: Progress,
) -> Recipe:
    """The user's options outrank what the input suggests."""
    size = sum(
        len(text) for source, references in chain(*corpora) for text in (source, *references)
    )
    if preset == "default" and size > LARGE_CORPUS_CHARACTERS:
        progress.note(
            "the corpus is large: unless told otherwise, one alignment and shorter phrases"
        )
        options = {**LARGE_CORPUS_OPTIONS, **options}
    decoders = recipe_for(preset, options).decoders
    is_alone = len(decoders) == 1 and "all" not in decoders and "strategies" not in options
    if preset == "default" and is_alone:
        progress.note("one decoder: unless told otherwise, quick tuning and no rescoring models")
        options = {**LONE_DECODER_OPTIONS, **options}
    recipe = recipe_for(preset, options)
    if extras.gold_links and "discriminative" not in recipe.aligners:
        return msgspec.structs.replace(recipe, aligners=(*recipe.aligners, "discriminative"))
    return recipe


def _tune(pipeline: TrainingPipeline) -> None:
    dev, recipe, report = pipeline.inputs.dev, pipeline.recipe, pipeline.progress.detail
    tune_model(
        pipeline.draft,
        pipeline.systems,
        dev,
        recipe.effort,
        pipeline.seed,
        report,
        shortest=recipe.reference_length == "shortest",
        optimizer=recipe.optimizer,
        strategies=recipe.strategies,
    )


def _learn_speech(pipeline: TrainingPipeline) -> None:
    texts = [example.source for example in chain(*pipeline.inputs.corpora)]
    train_speech(pipeline.draft, texts, pipeline.recipe.effort)


def _tune_speech(pipeline: TrainingPipeline) -> None:
    draft, inputs = pipeline.draft, pipeline.inputs
    tune_speech(
        draft, inputs.dev, inputs.extras.speech_dev, pipeline.seed, pipeline.progress.detail
    )


def _folding_stages(pipeline: TrainingPipeline) -> Stages:
    """The course again, with dev as part of the first corpus."""
    dev, (first, *others) = pipeline.inputs.dev, pipeline.inputs.corpora
    inputs = replace(pipeline.inputs, corpora=[[*first, *dev], *others])
    again = replace(pipeline, inputs=inputs, cleaner=Cleaner("corpus"))
    return {"Folding dev in": partial(record_folding, pipeline.draft, dev)} | {
        f"{name}, with dev": stage for name, stage in again.stages().items()
    }
