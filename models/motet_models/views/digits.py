"""`digits`: numbers in digits, so that 三个 and 3个 are one phrase (I²R 2008's text-to-digit)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from motet_models.bundle import Bundle
from motet_models.views.view import View, ViewTokens
from motet_shared.languages import parse_pair
from motet_shared.numerals.english import spoken as english
from motet_shared.numerals.han import spoken as han
from motet_shared.numerals.values import SpokenNumber


class Digits(View):
    languages = ("zh", "en")

    def __init__(self, bundle: Bundle) -> None:
        is_chinese = parse_pair(bundle.card.pair)[0] == "zh"
        self._rewrite = _chinese if is_chinese else _english

    def rewrite(self, sentences: Sequence[Sequence[str]]) -> list[ViewTokens]:
        return [*map(self._rewrite, sentences)]


def _english(tokens: Sequence[str]) -> ViewTokens:
    # "One" is as often a pronoun, and "first" and "second" are seldom written in digits.
    numbers = (
        each
        for each in english.find_numbers(tokens)
        if " ".join(tokens[each.start : each.end]) not in ("one", "first", "second")
    )
    return [*_in_digits([*zip(tokens, count())], numbers)]


def _chinese(tokens: Sequence[str]) -> ViewTokens:
    """A number may be part of a token, or run over several. It must start one, unlike 统一's."""
    if set(han.NUMERALS).isdisjoint("".join(tokens)):
        return [*zip(tokens, count())]
    units = [
        (unit, at)
        for at, token in enumerate(tokens)
        for unit in (token if token[0] >= "㐀" else [token])
    ]
    numbers = [
        each
        for each in han.find_numbers([unit if unit[0] >= "㐀" else "_" for unit, _ in units])
        if not each.start
        or units[each.start - 1][1] != units[each.start][1]
        or units[each.start - 1][0] == "第"
    ]
    viewed: ViewTokens = []
    for unit, at in _in_digits(units, numbers):
        if viewed and viewed[-1][1] == at and not (unit.isascii() or viewed[-1][0].isascii()):
            unit = viewed.pop()[0] + unit  # what is left of a word stays together
        viewed.append((unit, at))
    return viewed


def _in_digits(units: ViewTokens, numbers: Iterable[SpokenNumber]) -> Iterator[tuple[str, int]]:
    done = 0
    for start, end, forms, _ in numbers:
        yield from units[done:start]
        yield from ((word, units[start][1]) for word in forms[0].lower().split())
        done = end
    yield from units[done:]
