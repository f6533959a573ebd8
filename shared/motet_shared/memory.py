"""What a translation memory adds to a sentence, on its way from the gateway to the decoders."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

MAX_SEGMENT_TOKENS = 80
MAX_SEGMENTS = 12
"""For one sentence."""


class Segment(Struct, frozen=True, array_like=True):
    """A sentence of a memory and its translation, each as tokens with spaces between them."""

    source: str
    """In lower case, with a placeholder for each span that both sides have."""
    target: str
    """In its own case, with a marker for each of those spans."""


class MemoryHints(Struct, frozen=True, eq=False):
    """Phrase options for one sentence, and the translations of its near matches."""

    words: list[str]
    """As in training text, but for a word that the model lacks, which keeps its case."""
    tokens: NDArray[np.int32]
    """The near matches' translations, one after another, as indices into `words`."""
    relevances: NDArray[np.float32]
    """How much each of `tokens` bears on the sentence. It is 0 between two translations."""
    options: NDArray[np.int32]
    """A row for each option: its start and end in the sentence, and then in `tokens`."""
    links: NDArray[np.int16]
    """For each token of each option in turn, its position in the option's source, or UNLINKED."""
    bonuses: NDArray[np.float32]
    """For each option, in language-model nats: if the model has that phrase pair, and if not."""
