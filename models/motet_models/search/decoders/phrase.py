"""`phrase`: phrases in any order within a distortion limit (Koehn et al. 2003)."""

from motet_models.search.families import StackDecoderSpec
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.spec import RULE_WEIGHTS, DecoderSettings


class Phrase(StackDecoderSpec):
    initial = DecoderSettings(
        RULE_WEIGHTS | dict.fromkeys(REORDERING_FEATURES, 0.06) | {"distortion": 0.03},
        distortion_limit=10,
        ibm_window=10,
    )
