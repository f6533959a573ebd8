"""Which source words a model can translate."""

from itertools import compress
from typing import Self

import numpy as np

from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle
from motet_models.parts import SOURCE_WORDS

HAS_RULE = "source-has-rule"  # for each source word, whether a rule translates it alone
WAS_SEEN = "source-was-seen"  # and whether the corpus has it


class KnownWords:
    def __init__(self, bundle: Bundle) -> None:
        words = bundle.load(SOURCE_WORDS, Vocabulary).words
        self._with_rule, self._seen = (
            frozenset(compress(words, bundle.load(part, np.ndarray).tolist())) - {*RESERVED}
            for part in (HAS_RULE, WAS_SEEN)
        )

    @classmethod
    def load(cls, bundle: Bundle) -> Self | None:
        """None for an imported model."""
        return cls(bundle) if HAS_RULE in bundle else None

    @property
    def learnt(self) -> list[str]:
        """The corpus's words that have a rule."""
        return [*self._with_rule & self._seen]

    def has_rule(self, word: str) -> bool:
        return word in self._with_rule

    def was_seen(self, word: str) -> bool:
        return word in self._seen
