"""Trains the models that the rescorer's features read."""

from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from motet_models.align.aligner import Alignment
from motet_models.align.ibm3 import train_ibm3
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.classes import induce_classes
from motet_models.parts import vocabularies
from motet_models.rescore.association import count_associations
from motet_models.rescore.joint import train_joint_model
from motet_models.rescore.language import train_language_model
from motet_models.rescore.linked import VARIANTS, LinkedText, TextVariants
from motet_models.rescore.ngram_lexicon import NGRAM_LEXICON, train_ngram_lexicon
from motet_models.rescore.question_types import QUESTION_TYPE, learn_question_types
from motet_models.rescore.reordering import extract_rules
from motet_models.rescore.segmented import train_segmented_models
from motet_models.rules.tokens import describe_tokens
from motet_models.segmentation import segmenter_words
from motet_shared.languages import language, parse_pair

CLASSES = 100
WORD_ORDER = 6
CLASS_ORDER = 8
_LEXICON_PASSES = 2
"""For each pass of a joint model. The n-gram lexicon learns from a sentence at a time."""

Trainers = dict[str, Callable[[], object]]
"""For each part's name, the function that trains it."""


def train_rescorer(
    draft: Draft,
    alignment: Alignment,
    passes: int,
    seed: int,
    progress: Callable[[str], None],
    prune: bool = False,
) -> None:
    """Trains every part. Each joint model takes `passes` passes, and 0 trains no network."""
    source, target = vocabularies(draft)
    corpus = alignment.corpus
    links = describe_tokens(corpus, source, target).partners
    owners = np.arange(corpus.source.row_count)
    variants = TextVariants(frozen(LinkedText(corpus.source, owners, corpus.target, links)))
    # The longest come first, so that the cores finish together.
    trainers = _neural(variants, len(source), len(target), passes, seed, prune) if passes else {}
    if draft.card.pair.endswith("-zh"):
        cut = partial(segmenter_words, language("zh"))
        trainers["segmented"] = partial(train_segmented_models, corpus.target, target, cut, prune)
    trainers |= _counted(variants, alignment, source, target, prune)
    trainers[QUESTION_TYPE] = lambda: learn_question_types(
        parse_pair(draft.card.pair)[0], source.decode(corpus.source), corpus.target, len(target)
    )

    def train(name: str) -> object:
        progress(name)
        return trainers[name]()

    with threadpool_limits(1, "blas"):  # BLAS threads would make rounding depend on the cores
        for name, part in zip(trainers, map_on_cores(train, trainers), strict=True):
            draft.save(name, part)


def _neural(
    variants: TextVariants, sources: int, targets: int, passes: int, seed: int, prune: bool
) -> Trainers:
    *randoms, last = np.random.default_rng(seed).spawn(len(VARIANTS) + 1)
    trainers: Trainers = {}
    for variant, random in zip(VARIANTS, randoms, strict=True):
        text = getattr(variants, variant)
        sizes = (targets, sources) if variant == "backward" else (sources, targets)
        trainers[f"joint-{variant}"] = partial(
            train_joint_model, text, *sizes, passes, random, prune
        )
    trainers[NGRAM_LEXICON] = partial(
        train_ngram_lexicon, variants.forward, sources, targets, _LEXICON_PASSES * passes, last
    )
    return trainers


def _counted(
    variants: TextVariants,
    alignment: Alignment,
    source: Vocabulary,
    target: Vocabulary,
    prune: bool,
) -> Trainers:
    text, words = variants.forward.words, np.arange(len(target), dtype=np.int32)
    forward, backward = alignment.hmms
    return {
        "ibm3-forward": lambda: train_ibm3(alignment.grid, forward, len(source)),
        "ibm3-backward": lambda: train_ibm3(alignment.grid, backward, len(target)),
        "word-class-lm": lambda: train_language_model(
            text, induce_classes(text, len(target), CLASSES), CLASS_ORDER, prune
        ),
        "word-lm": lambda: train_language_model(text, words, WORD_ORDER, prune),
        "associations": lambda: count_associations(variants.forward),
        "reordering-rules": lambda: extract_rules(variants.backward),
    }
