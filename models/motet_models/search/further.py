"""Optional models beside the main language model. Every decoder uses those that it finds."""

from collections.abc import Iterator, Sequence

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classes import induce_classes
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.lm.operations import train_operation_model
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.tokens import describe_tokens
from motet_models.search.scorers.language import MappedModel

OPERATION_MODEL = "operation-model"
_NAMES = "further-models"
_CLASS_COUNT = 100
_CLASS_ORDER = 6


def save_class_model(draft: Draft, target: Ragged) -> None:
    """A language model over induced classes of the target's words."""
    classes = induce_classes(target, len(draft.load(TARGET_WORDS, Vocabulary)), _CLASS_COUNT)
    text = frozen(Ragged(classes[target.values], target.offsets))
    _save(draft, "class-lm", text, len(RESERVED) + _CLASS_COUNT, _CLASS_ORDER, classes)


def save_further_model(
    draft: Draft, name: str, sentences: Sequence[Sequence[str]], order: int
) -> None:
    """A language model of other text in the target language, as the feature `name`."""
    words = Vocabulary.counted(sentences)
    symbols = np.array(words.ids(draft.load(TARGET_WORDS, Vocabulary).words), np.int32)
    _save(draft, name, words.encode(sentences), len(words), order, symbols)


def save_operation_model(draft: Draft, corpus: AlignedCorpus) -> None:
    """Only decoders that work from left to right use it. Each view needs its own."""
    words = (draft.load(part, Vocabulary) for part in (SOURCE_WORDS, TARGET_WORDS))
    links = describe_tokens(corpus, *words).partners
    draft.save(OPERATION_MODEL, train_operation_model(corpus.source, corpus.target, links))


def further_models(bundle: Bundle) -> Iterator[tuple[str, MappedModel]]:
    for name in _names(bundle):
        yield name, bundle.load(f"further/{name}", MappedModel)


def _names(bundle: Bundle) -> list[str]:
    """The models go with the target's words, which a scope may share or have of its own."""
    owner = bundle if TARGET_WORDS in bundle else bundle.scoped("")
    return owner.load(_NAMES, list[str]) if _NAMES in owner else []


def _save(draft: Draft, name: str, text: Ragged, size: int, order: int, symbols: Ints) -> None:
    draft.save(
        f"further/{name}", MappedModel(build_model(estimate_ngrams(text, size, order)), symbols)
    )
    draft.save(_NAMES, [*dict.fromkeys([*_names(draft), name])])
