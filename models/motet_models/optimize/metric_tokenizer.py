"""Maps a decoder's words to the metric's tokens, as detokenising and retokenising would."""

from collections.abc import Callable, Sequence

from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker

BREAK = "  "
_PLAIN_WORD = "x"


class MetricTokenizer:
    """Spells words as `Texts` takes them, so that tuning need not detokenise any hypothesis.

    It detokenises each word once between two plain words, to see which side it attaches to.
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
        """The spelling of finished text, such as a reference."""
        return f" {BREAK.join(self._tokenize(self._fold(text).rstrip()).split())} "

    def words(self, sentence: Sentence, nbest: NBest) -> list[str]:
        """The spelling of each of a list's words."""
        spans = {marker(span.position): self.text(span.text) for span in sentence.spans}
        known = self._known
        return [spans.get(word) or known.get(word) or self._probe(word) for word in nbest.words]

    def _probe(self, word: str) -> str:
        framed = self._fold(self._detokenize([_PLAIN_WORD, word, _PLAIN_WORD]))
        spelling = " ".join(self._tokenize(framed).split())[1:-1]
        core = BREAK.join(spelling.split())
        # The metric splits some words, such as a comma, even from a neighbour that sticks to them.
        squeezed = self._tokenize(_PLAIN_WORD + framed[1:-1].strip() + _PLAIN_WORD).strip()[1:-1]
        before = " " * (spelling.startswith(" ") + squeezed.startswith(" "))
        after = " " * (spelling.endswith(" ") + squeezed.endswith(" "))
        self._known[word] = before + core + after
        return self._known[word]
