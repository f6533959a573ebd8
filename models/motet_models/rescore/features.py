"""The rescorer's features. To add one, write a function of a batch and list it in FEATURES."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from motet_models.align.ibm3 import Ibm3
from motet_models.arrays.types import Doubles
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON
from motet_models.rescore.association import Associations, association_scores
from motet_models.rescore.batch import ORDERS
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.ibm1 import ibm1_backward, ibm1_forward
from motet_models.rescore.ibm3 import ibm3_logprobs
from motet_models.rescore.joint import JointModel, joint_logprobs
from motet_models.rescore.language import RescoringModel, language_logprobs
from motet_models.rescore.linked import VARIANTS, LinkedText, Variant
from motet_models.rescore.mismatches import MISMATCHES, meaning_mismatches
from motet_models.rescore.neighbours import NEIGHBOURS, neighbour_scores
from motet_models.rescore.ngram_lexicon import (
    NGRAM_LEXICON,
    PREDICTED,
    NgramLexicon,
    predicted_matches,
)
from motet_models.rescore.omissions import CONTENT_KEPT, content_kept
from motet_models.rescore.posteriors import length_posteriors, ngram_frequency, ngram_posteriors
from motet_models.rescore.question_types import QUESTION_TYPE, question_type_scores
from motet_models.rescore.questions import QuestionModel, question_logprobs
from motet_models.rescore.reordering import ReorderingRules, reordering_logprobs
from motet_models.rescore.risk import EXPECTED_BLEU, expected_bleu
from motet_models.rescore.segmented import SEGMENTED_FEATURES, SegmentedModels, segmented_scores
from motet_shared.nbest import MARGIN

FeatureSet = Literal["all", "i2r", "msra"]
FEATURE_SET = "features"
"""The option of a step that names one."""

POSTERIORS = tuple(f"{order + 1}-gram-posterior" for order in range(ORDERS))
ASSOCIATIONS = ("hypergeometric", "mutual-information")
_JOINT_WEIGHTS = {f"joint-{each}": 0.2 for each in VARIANTS}
INITIAL_WEIGHTS = {
    MARGIN: 0.5,
    EXPECTED_BLEU: 5.0,
    NEIGHBOURS: 0.3,
    MISMATCHES: 4.0,
    QUESTION_TYPE: 0.2,
    **_JOINT_WEIGHTS,
    **dict.fromkeys(PREDICTED, 0.5),
}
"""The weights that tuning starts from. A tiny dev set changes them little."""

Model = TypeVar("Model")


class Feature(NamedTuple):
    names: tuple[str, ...]
    compute: Callable[[BilingualBatch], Doubles]
    """Gives a row for each hypothesis, and a column for each name."""
    parts: tuple[str, ...] = ()
    """What it reads from a bundle. A model without them goes without the feature."""


def length_ratio(batch: BilingualBatch) -> Doubles:
    """Target tokens for each source token."""
    source_lengths = np.array([max(len(sentence.tokens), 1) for sentence in batch.sentences])
    ratios: Doubles = batch.lengths / source_lengths[batch.owners]
    return ratios


def _trained(
    part: str,
    kind: type[Model],
    score: Callable[[Model, LinkedText], Doubles],
    variant: Variant = "forward",
    names: tuple[str, ...] = (),
) -> Feature:
    """The score that a part of the bundle gives, by default under the part's name."""

    def compute(batch: BilingualBatch) -> Doubles:
        return score(batch.bundle.load(part, kind), getattr(batch.variants, variant))

    return Feature(names or (part,), compute, (part,))


FEATURES = (
    Feature((MARGIN,), lambda batch: batch.margins),
    Feature(POSTERIORS, ngram_posteriors),
    Feature((EXPECTED_BLEU,), expected_bleu),
    Feature(("n-gram-frequency",), ngram_frequency),
    Feature(("length-posterior",), length_posteriors),
    Feature(("ibm1-forward",), ibm1_forward, (FORWARD_LEXICON,)),
    Feature(("ibm1-backward",), ibm1_backward, (BACKWARD_LEXICON,)),
    Feature(("length-ratio",), length_ratio),
    Feature((CONTENT_KEPT,), content_kept, (FORWARD_LEXICON,)),
    Feature((MISMATCHES,), meaning_mismatches),
    Feature((NEIGHBOURS,), neighbour_scores, (NEIGHBOURS,)),
    Feature((QUESTION_TYPE,), question_type_scores, (QUESTION_TYPE,)),
    _trained("ibm3-forward", Ibm3, ibm3_logprobs),
    _trained("ibm3-backward", Ibm3, ibm3_logprobs, "backward"),
    _trained("associations", Associations, association_scores, names=ASSOCIATIONS),
    _trained("reordering-rules", ReorderingRules, reordering_logprobs, "backward"),
    _trained("question", QuestionModel, question_logprobs),
    _trained("segmented", SegmentedModels, segmented_scores, names=SEGMENTED_FEATURES),
    _trained("word-lm", RescoringModel, language_logprobs),
    _trained("word-class-lm", RescoringModel, language_logprobs),
    *(_trained(f"joint-{variant}", JointModel, joint_logprobs, variant) for variant in VARIANTS),
    _trained(NGRAM_LEXICON, NgramLexicon, predicted_matches, names=PREDICTED),
)

_MSRA = {MARGIN, *POSTERIORS, "length-posterior", "length-ratio", "word-lm"}
_I2R = {
    *_MSRA,
    *("ibm1-forward", "ibm1-backward", "ibm3-forward", "ibm3-backward", *ASSOCIATIONS),
    *("reordering-rules", "word-class-lm", QUESTION_TYPE, "n-gram-frequency"),
}
FEATURE_SETS: dict[FeatureSet, tuple[Feature, ...]] = {
    "all": FEATURES,
    "i2r": tuple(feature for feature in FEATURES if _I2R.issuperset(feature.names)),
    "msra": tuple(feature for feature in FEATURES if _MSRA.issuperset(feature.names)),
}
"""Those of I²R 2010 (section 3.1) and MSRA 2010 (section 3.3), or all that Motet has."""
