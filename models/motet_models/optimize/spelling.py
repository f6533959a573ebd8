"""What each of a decoder's words becomes once it is detokenised and the metric has tokenised it."""

from collections.abc import Callable, Sequence

from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker

BREAK = "  "
_NEIGHBOUR = "x"


class MetricTokenizer:
    """Gives spellings as `Texts` takes them, so that no hypothesis has to be finished.

    It tries each word once between two plain neighbours, and sees which of them it sticks to.
    """

    def __init__(
        self,
        detokenize: Callable[[Sequence[str]], str],
        tokenize: Callable[[str], str],
        lowercase: bool = True,
    ) -> None:
        self._detokenize = detokenize
        self._tokenize = tokenize
        self._fold: Callable[[str], str] = str.lower if lowercase else str
        self._known: dict[str, str] = {}

    def text(self, text: str) -> str:
        """Finished text, such as a reference."""
        return f" {BREAK.join(self._tokenize(self._fold(text).rstrip()).split())} "

    def words(self, sentence: Sentence, nbest: NBest) -> list[str]:
        """The spelling of each of a list's words."""
        spans = {marker(span.position): self.text(span.text) for span in sentence.spans}
        return [spans.get(word) or self._known.get(word) or self._try(word) for word in nbest.words]

    def _try(self, word: str) -> str:
        framed = self._fold(self._detokenize([_NEIGHBOUR, word, _NEIGHBOUR]))
        spelling = " ".join(self._tokenize(framed).split())[1:-1]
        core = BREAK.join(spelling.split())
        # The metric splits some words, such as a comma, even from a neighbour that sticks to them.
        squeezed = self._tokenize(_NEIGHBOUR + framed[1:-1].strip() + _NEIGHBOUR).strip()[1:-1]
        before = " " * (spelling.startswith(" ") + squeezed.startswith(" "))
        after = " " * (spelling.endswith(" ") + squeezed.endswith(" "))
        self._known[word] = before + core + after
        return self._known[word]
