"""Choosing among the systems' first translations by IBM 1, language models and a word bonus."""

from collections.abc import Sequence

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import NgramModel, score_sentences
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON, LANGUAGE_MODEL, TARGET_WORDS
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.ibm1 import ibm1_backward, ibm1_forward
from motet_shared.nbest import NBest, merge
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

_SHORT_MODELS = {"2-gram-lm": 2, "3-gram-lm": 3}
_LONG_ORDER, _LONG_MODEL = 5, "5-gram-lm"

UNTUNED_SELECTION = {LANGUAGE_MODEL: 0.2, FORWARD_LEXICON: 0.1, BACKWARD_LEXICON: 0.4, "words": 0.6}


def train_selection_models(draft: Draft, target: Ragged, own_order: int) -> None:
    """TALP's 2-, 3- and 5-gram models. The decoders' own serves as the last if it is that long."""
    words = len(draft.load(TARGET_WORDS, Vocabulary))
    long = {_LONG_MODEL: _LONG_ORDER} if own_order < _LONG_ORDER else {}
    for part, order in (_SHORT_MODELS | long).items():
        draft.save(part, train_ngram_model(target, words, order))


def select(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    """Each system's best hypothesis, with a feature for each scoring part that the model has."""
    firsts = [merge([one.head(1) for one in item.lists.values()], False)[0] for item in items]
    batch = BilingualBatch(bundle, [item.sentence for item in items], firsts)
    words = batch.variants.forward.words
    columns = {"words": batch.lengths.astype(float)}
    models = {part: part for part in _SHORT_MODELS if part in bundle}
    models[LANGUAGE_MODEL] = _LONG_MODEL if _LONG_MODEL in bundle else LANGUAGE_MODEL
    for name, part in models.items():
        columns[name] = score_sentences(bundle.load(part, NgramModel), words).astype(float)
    for part, score in ((FORWARD_LEXICON, ibm1_forward), (BACKWARD_LEXICON, ibm1_backward)):
        if part in bundle:
            columns[part] = score(batch)
    return batch.with_features(list(columns), list(columns.values()))
