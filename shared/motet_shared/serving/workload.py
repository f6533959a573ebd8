"""A rough measure of the work in an item, so that a batch of long sentences is a short one."""

from motet_shared.documents import TranslatedDocument
from motet_shared.sentence import Sentence
from motet_shared.serving.wire import encode
from motet_shared.stages import Candidates, Matched

_TOKENS = 16
_BYTES = 64


def workload(item: object) -> int:
    """1 for an everyday sentence."""
    match item:
        case Sentence():
            return 1 + len(item.tokens) // _TOKENS
        case Candidates() | Matched():
            return workload(item.sentence)
        case TranslatedDocument():
            return max(len(item.lists), 1)
        case _:
            return 1 + len(encode(item)) // _BYTES
