"""`phrase-rtl`: `phrase`, writing its translation from the end (Watanabe and Sumita 2002).

It is the same search over mirror images: of the sentence, of the rules, and of the text that the
language models learn from. So its models see each word's right context, and it errs elsewhere.
"""

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Longs, frozen
from motet_models.bundle import Bundle, Draft
from motet_models.parts import PHRASES
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import FIRST_EXTRACTED_RULE, Grammar, source_sides, target_sides
from motet_models.search.decoders.phrase import Phrase
from motet_shared.nbest import UNLINKED

RIGHT_TO_LEFT = "right-to-left/"
"""The scope of the mirrored parts."""


class RightToLeftPhrase(Phrase):
    @classmethod
    def save_mirrored(cls, scope: Draft, forward: Bundle) -> None:
        """Saves `forward`'s phrases in mirror image. Each keeps its number and its features."""
        table, names = forward.load(PHRASES, Grammar)
        rows = np.arange(FIRST_EXTRACTED_RULE, len(table.rules))
        sources, targets = source_sides(table).take(rows), target_sides(table).take(rows)
        links = table.links[len(table.links) - len(targets.values) :].astype(np.int32)
        last = (sources.lengths - 1).repeat(targets.lengths).astype(np.int32)
        links = np.where(links == UNLINKED, links, last - links)[mirror_order(targets.offsets)]
        sides = (table.orientations[table.rules[side][rows]] for side in ("forward", "backward"))
        no_features = np.empty((len(rows), 0), np.float32)
        rules = RuleSet(
            mirrored(sources), mirrored(targets), links, (), no_features, np.hstack([*sides])
        )
        built = cls.save_rules(scope, rules)
        scored = built._replace(
            features=table.features, patterns=table.patterns, pattern_of=table.pattern_of
        )
        scope.save(PHRASES, Grammar(scored, names))


def mirrored(rows: Ragged) -> Ragged:
    return frozen(Ragged(rows.values[mirror_order(rows.offsets)], rows.offsets))


def mirror_order(offsets: Longs) -> Longs:
    """The indices that reverse each row."""
    return (offsets[:-1] + offsets[1:] - 1).repeat(np.diff(offsets)) - np.arange(offsets[-1])
