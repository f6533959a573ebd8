"""Words as dense integers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Self

from motet_models.arrays.ragged import Ragged

RESERVED = ("<unk>", "<s>", "</s>")
UNKNOWN, BEGIN, END = range(len(RESERVED))


class Vocabulary:
    """Numbers words after the reserved ids. A literal `<s>` in a text is an unknown word."""

    def __init__(self, words: Iterable[str]) -> None:
        ordinary = [word for word in dict.fromkeys(words) if word not in RESERVED]
        self.words = [*RESERVED, *ordinary]
        self._ids = {word: index for index, word in enumerate(ordinary, len(RESERVED))}

    @classmethod
    def counted(cls, sentences: Iterable[Iterable[str]]) -> Self:
        """The words of a text, commonest first."""
        return cls(word for word, _ in Counter(chain.from_iterable(sentences)).most_common())

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def ids(self, words: Iterable[str]) -> list[int]:
        find = self._ids.get
        return [find(word, UNKNOWN) for word in words]

    def decode(self, text: Ragged) -> list[tuple[str, ...]]:
        words = [self.words[word] for word in text.values.tolist()]
        return [tuple(words[start:end]) for start, end in pairwise(text.offsets.tolist())]

    def encode(self, sentences: Iterable[Sequence[str]]) -> Ragged:
        return Ragged.of([self.ids(sentence) for sentence in sentences])
