"""The feature that counts a sentence's own phrase options."""

import numpy as np

from motet_models.bundle import Draft
from motet_models.rules.table import Grammar

NUMBER_RULES = "number-rules"


def add_option_feature(draft: Draft, part: str) -> None:
    """Gives a saved grammar the column, in which each of its own rules has 0."""
    table, names = draft.load(part, Grammar)
    if NUMBER_RULES not in names:
        table = table._replace(features=np.pad(table.features, ((0, 0), (0, 1))))
        draft.save(part, Grammar(table, (*names, NUMBER_RULES)))
