"""How a grammar holds the labels of a string-to-tree rule.

The labels that a rule asks of its slots follow its source side, as further symbols. So a trie node
has the rules for one pair of labels, and matching the words knows nothing of labels.
"""

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import frozen
from motet_models.rules.ruleset import SECOND_SLOT

NO_LABEL, FIRST_LABEL = range(2)
"""A copied word has no label, nor has one whose rules are borrowed from the phrase table."""
LABEL_SYMBOLS = SECOND_SLOT - 1
"""A label's source symbol is this less the label."""


def without_labels(sources: Ragged) -> Ragged:
    is_kept = sources.values > LABEL_SYMBOLS
    return frozen(Ragged(sources.values[is_kept], offsets_of(is_kept)[sources.offsets]))
