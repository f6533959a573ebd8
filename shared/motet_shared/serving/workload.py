"""A rough measure of the work in an item, so that a batch of long sentences is a short one."""

from motet_shared.documents import PrepareOptions, TranslatedDocument
from motet_shared.sentence import Sentence
from motet_shared.serving.wire import encode
from motet_shared.stages import Candidates, Matched
from motet_shared.word_lattice import WordLattice

_TOKENS = 16
_BYTES = 64


def workload(item: object) -> int:
    """1 for an everyday sentence."""
    match item:
        case Sentence():
            terms = sum(len(span.target) for span in item.spans) if item.spans else 0
            return 1 + (len(item.tokens) + terms) // _TOKENS
        case Candidates() | Matched():
            return workload(item.sentence)
        case WordLattice():
            return 1 + len(item.words) // _TOKENS
        case TranslatedDocument():
            return max(len(item.lists), 1)
        case _:
            return 1 + len(encode(item)) // _BYTES


def length(item: object) -> int:
    """The tokens of an item's sentence, if it is about one."""
    match item:
        case Sentence():
            return len(item.tokens)
        case Candidates():
            return len(item.sentence.tokens)
        case _:
            return 0


def options_workload(options: object) -> int:
    """The work that a call may have before its first item: a glossary has to be indexed."""
    if isinstance(options, PrepareOptions) and options.glossary:
        return workload(options.glossary)
    return 0
