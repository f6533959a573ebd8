"""The stages of training, in order."""

from collections.abc import Sequence
from pathlib import Path

from motet.corpus import Example
from motet.training.presets import decoders_named, preset_named
from motet.training.progress import Progress
from motet.training.selection import MIN_DEV_PAIRS, Cleaner, hold_out
from motet.tuning import tune_model
from motet_models import parts
from motet_models.align.aligner import align
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.rules.phrases import extract_phrases
from motet_models.search.systems import save_phrases, train_system
from motet_services.normalizer.training import prepare_corpus
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair


def train(
    examples: Sequence[Example],
    pair: str,
    out: Path,
    *,
    dev: Sequence[Example] | None = None,
    preset: str = "default",
    decoders: Sequence[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Bundle:
    """Trains a model and publishes it as `out/pair`. Until then, a model there stays as it is.

    Without `dev`, it tunes on examples that it holds out. The same input gives the same model.
    """
    progress = progress or Progress()
    pair = "-".join(parse_pair(pair))
    recipe = preset_named(preset)
    systems = decoders_named(decoders or recipe.decoders)
    cleaner, dev_cleaner = Cleaner("corpus"), Cleaner("dev set", MIN_DEV_PAIRS)
    examples = cleaner.examples(examples)
    if dev is None:
        examples, dev = hold_out(examples, recipe.held_out, seed)
    dev = dev_cleaner.examples(dev)

    with Draft.begin(out, pair) as draft:
        with progress.stage("Tokenising"):
            source, target = _encode(draft, examples, cleaner)
        progress.note(f"training on {cleaner.summary()}")
        progress.note(f"tuning on {dev_cleaner.summary()}")
        with progress.stage("Estimating the language model"):
            _train_language_model(draft, target, recipe.lm_order)
        with progress.stage("Aligning words"):
            corpus = _align(draft, source, target, progress)
        with progress.stage("Extracting phrases"):
            save_phrases(draft, extract_phrases(corpus, *_vocabularies(draft)))
        for system in systems:
            with progress.stage(f"Training {system}"):
                train_system(draft, system, corpus)
        with progress.stage("Tuning"):
            tune_model(draft, systems, dev, preset, seed, progress.detail)
        return draft.publish()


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


def _align(draft: Draft, source: Ragged, target: Ragged, progress: Progress) -> AlignedCorpus:
    alignment = align(source, target, progress.detail)
    if not len(alignment.corpus.links.values):
        raise InputError("the corpus is too small to show which words match: give more pairs")
    draft.save(parts.FORWARD_LEXICON, alignment.forward)
    draft.save(parts.BACKWARD_LEXICON, alignment.backward)
    return alignment.corpus
