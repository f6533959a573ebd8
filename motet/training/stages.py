"""The stages of training, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from motet.corpus import Example
from motet.training.progress import Progress
from motet.training.recipe import Recipe, recipe_for
from motet.training.selection import MAX_TOKENS, MIN_DEV_PAIRS, Cleaner, hold_out
from motet.training.systems import choose_systems, given_trees
from motet.tuning import tune_model
from motet_models import parts
from motet_models.align.aligner import Alignment, align
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.rules.phrases import extract_phrases
from motet_models.search.design import Lesson
from motet_models.search.systems import save_phrases, scope_of, train_system, view_of
from motet_models.syntax.treebank import GivenTrees, Treebank
from motet_models.views import view_class
from motet_services.normalizer.service import Normalizer
from motet_services.normalizer.training import prepare_corpus
from motet_shared.documents import PrepareOptions
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.text import target_tokens


def train(
    examples: Sequence[Example],
    pair: str,
    out: Path,
    *,
    dev: Sequence[Example] | None = None,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    trees: Mapping[str, Path] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Bundle:
    """Trains a model and publishes it as `out/pair`. Until then, a model there stays as it is.

    `options` change the preset's recipe, and `trees` names a CoNLL-U file for a language.
    Without `dev`, it tunes on examples that it holds out. The same input gives the same model.
    """
    progress, options, trees = progress or Progress(), options or {}, trees or {}
    pair = "-".join(parse_pair(pair))
    recipe = recipe_for(preset, options)
    is_named = "decoders" in options and "all" not in recipe.decoders
    systems = choose_systems(recipe.decoders, pair, trees, None if is_named else progress.note)
    cleaner, dev_cleaner = Cleaner("corpus"), Cleaner("dev set", MIN_DEV_PAIRS)
    examples = cleaner.examples(examples)
    if dev is None:
        examples, dev = hold_out(examples, recipe.held_out, seed)
    dev = dev_cleaner.examples(dev)

    with Draft.begin(out, pair) as draft:
        with progress.stage("Tokenising"):
            source, target = _encode(draft, examples, cleaner)
            given = _given_trees(draft, trees)
        progress.note(f"training on {cleaner.summary()}")
        progress.note(f"tuning on {dev_cleaner.summary()}")
        with progress.stage("Estimating the language model"):
            _train_language_model(draft, target, recipe.lm_order)
        with progress.stage("Aligning words"):
            alignment = _align(draft, source, target, progress)
        with progress.stage("Extracting phrases"):
            _train_phrases(draft, alignment.corpus, recipe)
        sides = zip(parse_pair(pair), (source, target), _vocabularies(draft), given, strict=True)
        lessons = {"": Lesson(alignment.corpus, *(Treebank(*side) for side in sides))}
        for system in systems:
            with progress.stage(f"Training {system}"):
                if view_of(system) not in lessons:
                    lessons[view_of(system)] = _train_view(draft, system, lessons[""], recipe)
                train_system(draft, system, lessons[view_of(system)])
        with progress.stage("Tuning"):
            tune_model(draft, systems, dev, recipe.effort, seed, progress.detail)
        return draft.publish()


def _given_trees(draft: Draft, files: Mapping[str, Path]) -> list[GivenTrees]:
    source, target = parse_pair(draft.card.pair)
    if strays := files.keys() - {source, target}:
        raise InputError(f"there are trees for {min(strays)}: give them for {source} or {target}")

    def source_tokens(text: str) -> list[str]:
        [document] = normalizer.prepare(PrepareOptions(split=False), [text])
        return [token for sentence in document.sentences for token in sentence.tokens]

    if source in files:
        normalizer = Normalizer(draft)
    return [
        given_trees(files.get(source), source_tokens),
        given_trees(files.get(target), partial(target_tokens, target)),
    ]


def _train_phrases(draft: Draft, corpus: AlignedCorpus, recipe: Recipe) -> None:
    longest = recipe.phrase_length or MAX_TOKENS
    save_phrases(draft, extract_phrases(corpus, *_vocabularies(draft), longest))


def _train_view(draft: Draft, system: str, plain: Lesson, recipe: Recipe) -> Lesson:
    """Rewrites the source side, then aligns it and extracts its phrases afresh."""
    scope, view = scope_of(draft, system), view_class(view_of(system))
    view.train(scope, plain.corpus)
    rewritten = view(scope).rewrite(_vocabularies(draft)[0].decode(plain.text))
    # Alignment needs a word on each side.
    sources = [[token for token, _ in viewed] or [RESERVED[UNKNOWN]] for viewed in rewritten]
    words = Vocabulary.counted(sources)
    scope.save(parts.SOURCE_WORDS, words)
    corpus = align(words.encode(sources), plain.corpus.target).corpus
    _train_phrases(scope, corpus, recipe)
    return replace(plain, corpus=corpus)


def _encode(draft: Draft, examples: Sequence[Example], cleaner: Cleaner) -> tuple[Ragged, Ragged]:
    pairs = [(example.source, text) for example in examples for text in example.references]
    sources, targets = cleaner.tokenised(*prepare_corpus(draft, pairs))
    source_words, target_words = Vocabulary.counted(sources), Vocabulary.counted(targets)
    draft.save(parts.SOURCE_WORDS, source_words)
    draft.save(parts.TARGET_WORDS, target_words)
    return source_words.encode(sources), target_words.encode(targets)


def _vocabularies(draft: Draft) -> tuple[Vocabulary, Vocabulary]:
    return draft.load(parts.SOURCE_WORDS, Vocabulary), draft.load(parts.TARGET_WORDS, Vocabulary)


def _train_language_model(draft: Draft, target: Ragged, order: int) -> None:
    words = draft.load(parts.TARGET_WORDS, Vocabulary)
    draft.save(parts.LANGUAGE_MODEL, build_model(estimate_ngrams(target, len(words), order)))


def _align(draft: Draft, source: Ragged, target: Ragged, progress: Progress) -> Alignment:
    alignment = align(source, target, progress.detail)
    if not len(alignment.corpus.links.values):
        raise InputError("the corpus is too small to show which words match: give more pairs")
    draft.save(parts.FORWARD_LEXICON, alignment.forward)
    draft.save(parts.BACKWARD_LEXICON, alignment.backward)
    return alignment
