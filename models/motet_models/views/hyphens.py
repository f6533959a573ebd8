"""`hyphens`: "three-day" as "three" and "day", which are easier to align."""

import re
from collections.abc import Sequence

from motet_models.views.view import Segmentation

_AFTER_HYPHEN = re.compile(r"(?<=\w-)(?=\w)")


class Hyphens(Segmentation):
    def cut(self, tokens: Sequence[str]) -> list[str]:
        return [part for token in tokens for part in _AFTER_HYPHEN.split(token)]

    def spell(self, piece: str) -> str:
        return piece.rstrip("-") or piece
