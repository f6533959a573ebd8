"""Makes an input of any size from a sample, by repeating one or two pieces of it in place."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

_ODD_PIECES = (
    *" \t\n\r\u3000\u200d\u0301\ufffc\0ﾞ\u0f73١",
    "\u0301\u0323",
    "\u0301\u200b\u0323",
    "ﾞ\u0301",
)
_TOKEN = re.compile(r"</?\w[^<>]*>|[A-Za-z]+ ?|\d+|.", re.DOTALL)
_WORD = re.compile(r"\w+")
_DIGITS = 6
_TOKENS_IN_A_PIECE = (1, 1, 1, 2, 2, 3, 5, 8, 20)


class Shape(NamedTuple):
    """The two pieces are repeated equally often, which nests them if they open and close."""

    before: str
    piece: str
    between: str = ""
    second_piece: str = ""
    after: str = ""
    is_numbered: bool = False
    """Whether each copy of the first piece has a number after its first word, and so differs."""

    def text(self, characters: int) -> str:
        count = characters // (len(self.piece + self.second_piece) + _DIGITS * self.is_numbered)
        first = self.piece * count
        if self.is_numbered:
            at = word.end() if (word := _WORD.search(self.piece)) else 0
            first = "".join(
                f"{self.piece[:at]}{n:0{_DIGITS}}{self.piece[at:]}" for n in range(count)
            )
        return f"{self.before}{first}{self.between}{self.second_piece * count}{self.after}"

    def __str__(self) -> str:
        second = f" + {self.between!r} + {self.second_piece!r} * n" if self.second_piece else ""
        first = f"{self.piece!r}{' numbered' * self.is_numbered} * n"
        return f"…{self.before[-15:]!r} + {first}{second} + {self.after[:15]!r}…"


def long_numbers(sample: str) -> Iterator[Shape]:
    """Each number of the sample made long. Python refuses to read thousands of digits."""
    for number in re.finditer(r"\d+", sample):
        yield Shape(sample[: number.start()], "1", after=sample[number.start() :])


def random_shapes(sample: str, seed: int) -> Iterator[Shape]:
    generator, tokens = random.Random(seed), _TOKEN.findall(sample)

    def text(start: int, end: int | None = None) -> str:
        return "".join(tokens[start:end])

    while True:
        start = generator.randrange(len(tokens))
        end = start + generator.choice(_TOKENS_IN_A_PIECE)
        piece, kind, second, last = text(start, end), generator.random(), end, end
        if kind < 0.2:
            piece = generator.choice(("", piece)) + generator.choice(_ODD_PIECES)
        elif kind < 0.3:
            piece += generator.choice(tokens)
        elif kind < 0.6:
            second = end + generator.randrange(6)
            last = second + generator.choice(_TOKENS_IN_A_PIECE)
        after, is_numbered = text(last) * (generator.random() < 0.8), generator.random() < 0.2
        yield Shape(
            text(0, start), piece, text(end, second), text(second, last), after, is_numbered
        )
