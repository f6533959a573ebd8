"""Optional class and extra language models, which decoders use if present."""

from collections.abc import Iterator, Sequence

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classes import induce_classes
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import TARGET_WORDS
from motet_models.search.scorers.language import MappedModel

_NAMES = "further-models"
_CLASS_COUNT = 100
_CLASS_ORDER = 6


def save_class_model(draft: Draft, target: Ragged, prune: bool = False) -> None:
    """A language model over induced classes of the target's words."""
    classes = induce_classes(target, len(draft.load(TARGET_WORDS, Vocabulary)), _CLASS_COUNT)
    size = len(RESERVED) + _CLASS_COUNT
    lm = train_ngram_model(target.mapped(classes), size, _CLASS_ORDER, prune)
    _save(draft, "class-lm", MappedModel(lm, classes))


def save_extra_model(
    draft: Draft, name: str, sentences: Sequence[Sequence[str]], order: int
) -> None:
    """A language model of other text in the target language, as the feature `name`."""
    words = Vocabulary.counted(sentences)
    symbols = np.array(words.ids(draft.load(TARGET_WORDS, Vocabulary).words), np.int32)
    lm = train_ngram_model(words.encode(sentences), len(words), order)
    _save(draft, name, MappedModel(lm, symbols))


def extra_models(bundle: Bundle) -> Iterator[tuple[str, MappedModel]]:
    for name in _names(bundle):
        yield name, bundle.load(f"further/{name}", MappedModel)


def _names(bundle: Bundle) -> list[str]:
    """The extra models' names, from the scope that owns the target vocabulary."""
    owner = bundle if TARGET_WORDS in bundle else bundle.scoped("")
    return owner.load(_NAMES, list[str]) if _NAMES in owner else []


def _save(draft: Draft, name: str, model: MappedModel) -> None:
    draft.save(f"further/{name}", model)
    draft.save(_NAMES, [*dict.fromkeys([*_names(draft), name])])
