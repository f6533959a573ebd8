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
from motet.training.course import SCRATCH, Course
from motet.training.folding import record_folding
from motet.training.material import Extras, Material
from motet.training.progress import Progress
from motet.training.recipe import (
    LARGE_CORPUS_CHARACTERS,
    LARGE_CORPUS_OPTIONS,
    LONE_DECODER_OPTIONS,
    Recipe,
    recipe_for,
)
from motet.training.selection import MIN_DEV_PAIRS, Cleaner, hold_out
from motet.training.systems import check_strategies, choose_systems
from motet.training.workshop import Stages, Workshop
from motet.tuning import tune_model
from motet_models.bundle import Bundle, Origin
from motet_models.dictionary import cedict
from motet_services.normalizer.speech.training import train_speech
from motet_shared.languages import parse_pair


def train(
    examples: Sequence[Example],
    pair: str,
    out: Path,
    *,
    further_corpora: Sequence[Sequence[Example]] = (),
    dev: Sequence[Example] | None = None,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    trees: Mapping[str, Path] | None = None,
    extras: Extras | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Bundle:
    """Trains a model and publishes it as `out/pair`. Until then, a model there stays as it is.

    `options` change the preset's recipe, and `trees` names a CoNLL-U file for a language.
    Without `dev`, it tunes on examples that it holds out. The same input gives the same model,
    and resumes a run that was cut short.
    """
    progress, options, trees = progress or Progress(), options or {}, trees or {}
    pair = "-".join(parse_pair(pair))
    extras = extras or Extras()
    recipe = _recipe(preset, options, [examples, *further_corpora], extras, progress)
    is_named = "decoders" in options and "all" not in recipe.decoders
    systems = choose_systems(recipe.decoders, pair, trees, None if is_named else progress.note)
    check_strategies(recipe, systems)

    cleaner, dev_cleaner = Cleaner("corpus"), Cleaner("dev set", MIN_DEV_PAIRS)
    corpora = cleaner.corpora([examples, *further_corpora])
    if dev is None:
        corpora, dev = hold_out(corpora, recipe.held_out, seed)
    [dev] = dev_cleaner.corpora([dev])
    progress.note(f"tuning on {dev_cleaner.summary()}")
    material = Material(corpora, dev, trees, extras)

    with Workshop.open(out, pair, material.fingerprint(recipe, systems, seed), progress) as work:
        course = Course(work.draft, material, recipe, systems, seed, cleaner, progress)
        work.run(course.stages(partial(_learn_speech, course)))
        work.run({"Tuning": partial(_tune, course)})
        work.run({"Tuning the cleaning of speech": partial(_tune_speech, course)})
        if recipe.fold_dev:
            work.run(_folding_stages(course))
        built_in = cedict.RESOURCE if recipe.dictionary and pair in cedict.PAIRS else {}
        resources = {**work.draft.origin.resources, **built_in, **material.extras.licences}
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


def _tune(course: Course) -> None:
    dev, recipe, report = course.material.dev, course.recipe, course.progress.detail
    tune_model(
        course.draft,
        course.systems,
        dev,
        recipe.effort,
        course.seed,
        report,
        shortest=recipe.reference_length == "shortest",
        optimizer=recipe.optimizer,
        strategies=recipe.strategies,
    )


def _learn_speech(course: Course) -> None:
    texts = [example.source for example in chain(*course.material.corpora)]
    train_speech(course.draft, texts, course.recipe.effort)


def _tune_speech(course: Course) -> None:
    draft, material = course.draft, course.material
    tune_speech(
        draft, material.dev, material.extras.speech_dev, course.seed, course.progress.detail
    )


def _folding_stages(course: Course) -> Stages:
    """The course again, with dev as part of the first corpus."""
    dev, (first, *others) = course.material.dev, course.material.corpora
    material = replace(course.material, corpora=[[*first, *dev], *others])
    again = replace(course, material=material, cleaner=Cleaner("corpus"))
    return {"Folding dev in": partial(record_folding, course.draft, dev)} | {
        f"{name}, with dev": stage for name, stage in again.stages().items()
    }
