"""Maps an n-best list back to the sentence from which the searched one was made."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker


def with_origins(nbest: NBest, searched: Sentence, origins: Sequence[int]) -> NBest:
    """Links and markers then point into the original. `origins` has a position for each token."""
    markers = {marker(span.position): marker(origins[span.position]) for span in searched.spans}
    words = [markers.get(word, word) for word in nbest.words]
    return replace(nbest, words=words, links=np.array([*origins, UNLINKED], np.int16)[nbest.links])
