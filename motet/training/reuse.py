"""What an extension takes from its base: models that are slow to train, and tuned weights."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from motet.training.base import BaseModel
from motet.training.context import TrainingContext
from motet.training_data.stored import TRAINING_DATA, load_stored
from motet_models.arrays.types import Ints
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.dictionary.options import Outside
from motet_models.nmt.settings import NEURAL
from motet_models.parts import vocabularies
from motet_models.rescore.joint import JointModel, Symbols
from motet_models.rescore.linked import VARIANTS
from motet_models.rescore.ngram_lexicon import NGRAM_LEXICON, NgramLexicon
from motet_models.rules.meaning import COUNTED_FACTS
from motet_models.systems.registry import system_class
from motet_services.normalizer.speech import parts as speech

DICTIONARY_CHOICES = f"{TRAINING_DATA}/dictionary-choices"  # Outside
_SLOW_MODELS_PAIRS = f"{TRAINING_DATA}/slow-models-pairs"
"""The size of the corpus when those, the small networks and the models for speech were made."""
_MAX_GROWTH = 1.25
"""They are made again once the corpus has grown by this factor."""
_CORPUS_FEATURE = re.compile(r"corpus-\d+")
"""In an older model, whether a corpus has the phrase. Its other weights were tuned with these."""


def base_dictionary_choices(context: TrainingContext) -> Outside | None:
    """The entries that suited the base's corpus. They cover words that it lacked, too."""
    base = _recent_base(context)
    if base and context.recipe.dictionary and base.model.origin.recipe.get("dictionary"):
        return load_stored(base.model, DICTIONARY_CHOICES, Outside)
    return None


def reuse_speech_models(context: TrainingContext) -> bool:
    if not (base := _recent_base(context)) or speech.SETTINGS not in base.model:
        return False
    copy_parts(base.model, context.draft, *speech.ALL)
    context.draft.save(_SLOW_MODELS_PAIRS, _slow_models_pairs(base))
    return True


def reuse_rescoring_networks(context: TrainingContext) -> bool:
    """Copies them with their words renumbered. To them, a new word is the unknown word.

    If they may have learnt what is now tuned on, tuning would trust them too much.
    """
    base, parts = _recent_base(context), [f"joint-{variant}" for variant in VARIANTS]
    if not (
        base and base.is_own_dev and all(map(base.model.__contains__, [*parts, NGRAM_LEXICON]))
    ):
        return False
    if base.model.origin.recipe.get("neural-passes") != context.recipe.neural_passes:
        return False
    source, target = map(_earlier_ids, vocabularies(base.model), vocabularies(context.draft))
    for variant, part in zip(VARIANTS, parts, strict=True):
        model = base.model.load(part, JointModel)
        given, words = (target, source) if variant == "backward" else (source, target)
        symbols = Symbols(model.symbols.given[given], model.symbols.words[words])
        context.draft.save(part, JointModel(symbols, model.network, model.rows_of(words)))
    lexicon = base.model.load(NGRAM_LEXICON, NgramLexicon)
    indexes = lexicon.source.renumbered(source), lexicon.target.renumbered(target)
    context.draft.save(NGRAM_LEXICON, NgramLexicon(*indexes, lexicon.network))
    return True


def reuse_neural_system(context: TrainingContext) -> None:
    assert context.base
    copy_parts(context.base.model, context.draft, f"systems/{NEURAL}")
    context.progress.note(
        "neural is the base's, and has not learnt the new pairs: --neural-minutes N trains it again"
    )


def reuse_counted_facts(context: TrainingContext) -> None:
    if context.base and not context.unfolded:
        copy_parts(context.base.model, context.draft, COUNTED_FACTS)


def base_weights(context: TrainingContext, system: str) -> dict[str, float]:
    """A system's weights in the base, unless that is an older model with other features."""
    base = context.base
    if not base or base.pairs.is_recovered or system not in base.model.card.systems:
        return {}
    weights = system_class(system).weights(base.model, system)
    return {} if any(map(_CORPUS_FEATURE.fullmatch, weights)) else dict(weights)


def copy_parts(base: Bundle, draft: Draft, *names: str) -> None:
    """Copies those that the base has."""
    for name in filter(base.__contains__, names):
        kind: Any = Path if (base.folder / name).is_dir() else Any
        draft.save(name, base.load(name, kind))


def _recent_base(context: TrainingContext) -> BaseModel | None:
    base, corpora = context.base, context.inputs.corpora
    size = sum(len(example.references) for corpus in corpora for example in corpus)
    return base if base and size <= _MAX_GROWTH * _slow_models_pairs(base) else None


def _slow_models_pairs(base: BaseModel) -> int:
    return load_stored(base.model, _SLOW_MODELS_PAIRS, int) or len(base.pairs.everything)


def _earlier_ids(earlier: Vocabulary, words: Vocabulary) -> Ints:
    return np.array([*range(len(RESERVED)), *earlier.ids(words.words[len(RESERVED) :])], np.int32)
