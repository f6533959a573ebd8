"""Which source words a model can translate."""

from typing import Self

import numpy as np

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.parts import SOURCE_WORDS

HAS_RULE = "source-has-rule"  # for each source word, whether a rule translates it alone
WAS_SEEN = "source-was-seen"  # and whether the corpus has it


class KnownWords:
    def __init__(self, bundle: Bundle) -> None:
        self._words = bundle.load(SOURCE_WORDS, Vocabulary)
        self._has_rule: list[bool] = bundle.load(HAS_RULE, np.ndarray).tolist()
        self._was_seen: list[bool] = bundle.load(WAS_SEEN, np.ndarray).tolist()

    @classmethod
    def load(cls, bundle: Bundle) -> Self | None:
        """None for an imported model."""
        return cls(bundle) if HAS_RULE in bundle else None

    def has_rule(self, word: str) -> bool:
        return self._has_rule[self._words.ids((word,))[0]]

    def was_seen(self, word: str) -> bool:
        return self._was_seen[self._words.ids((word,))[0]]
