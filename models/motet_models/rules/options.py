"""The feature that counts a sentence's own phrase options."""

import numpy as np

from motet_models.bundle import Draft
from motet_models.rules.table import Grammar, features_of, with_features

NUMBER_RULES = "number-rules"


def add_option_feature(draft: Draft, part: str) -> None:
    """Gives a saved grammar the column, in which each of its own rules has 0."""
    table, names = draft.load(part, Grammar)
    if NUMBER_RULES not in names:
        table = with_features(table, features_of(table), np.zeros((len(table.rules), 1)))
        draft.save(part, Grammar(table, (*names, NUMBER_RULES)))
