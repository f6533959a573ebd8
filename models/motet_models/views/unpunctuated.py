"""`unpunctuated`: the source without its marks, so that translation itself has to supply them."""

from collections.abc import Sequence

from motet_models.views.view import View, Viewed
from motet_shared.text.marks import CLAUSE_ENDS, CLOSING, OPENING, SENTENCE_ENDS

_UNSPOKEN = SENTENCE_ENDS | CLAUSE_ENDS | OPENING | CLOSING | {'"', "¿", "¡", "...", "……"}


class Unpunctuated(View):
    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[Viewed]:
        return [
            [(token, at) for at, token in enumerate(tokens) if token not in _UNSPOKEN]
            or [(token, at) for at, token in enumerate(tokens)]
            for tokens in sentences
        ]
