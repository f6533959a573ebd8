"""`unpunctuated`: the source without its marks, so that translation itself has to supply them."""

from collections.abc import Sequence

from motet_models.views.view import View, ViewTokens
from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, OPENING, SENTENCE_ENDS

_UNSPOKEN = SENTENCE_ENDS | CLAUSE_ENDS | OPENING | CLOSING | {'"', "¿", "¡", "...", "……"}


class Unpunctuated(View):
    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        whole = [[(token, at) for at, token in enumerate(tokens)] for tokens in sentences]
        return [[pair for pair in pairs if pair[0] not in _UNSPOKEN] or pairs for pairs in whole]
