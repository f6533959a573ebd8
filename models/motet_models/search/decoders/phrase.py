"""`phrase`: phrases in any order within a distortion limit (Koehn et al. 2003)."""

from motet_models.search.families import StackDecoderSpec
from motet_models.search.scorers.distortion import REORDERING_FEATURES


class Phrase(StackDecoderSpec):
    initial = StackDecoderSpec.initial.with_weights(
        dict.fromkeys(REORDERING_FEATURES, 0.06) | {"distortion": 0.03}
    )
