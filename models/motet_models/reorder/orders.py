"""From scored moves to the orders in which a sentence may be read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MAX_ORDERS = 40


@dataclass(frozen=True)
class Move:
    """It puts `middle:end` before `start:middle`."""

    start: int
    middle: int
    end: int
    odds: float
    """The log-odds that it is right."""

    def holds(self, other: "Move") -> bool:
        runs = (self.start, self.middle), (self.middle, self.end)
        return any(start <= other.start and other.end <= end for start, end in runs)

    def allows(self, other: "Move") -> bool:
        is_apart = self.end <= other.start or other.end <= self.start
        return is_apart or self.holds(other) or other.holds(self)


@dataclass(frozen=True)
class Order:
    positions: tuple[int, ...]
    score: float = 0.0
    moves: int = 0


def best_orders(length: int, moves: Sequence[Move], threshold: float, count: int) -> list[Order]:
    """The best order, and then others: the original, and those with one move more or less.

    Of moves that conflict, the likeliest is made, if its odds are above the threshold.
    """
    ranked = sorted(moves, key=lambda move: -move.odds)
    made: list[Move] = []
    for move in ranked:
        if move.odds > threshold and all(map(move.allows, made)):
            made.append(move)
    best = _applied(length, made, threshold)
    if count == 1:
        return [best]
    choices = [[other for other in made if other is not move] for move in made]
    choices += (
        [move, *filter(move.allows, made)] for move in ranked[:MAX_ORDERS] if move not in made
    )
    others = (_applied(length, each, threshold) for each in choices)
    likeliest = sorted(others, key=lambda order: -order.score)
    return distinct([best, Order(tuple(range(length))), *likeliest])[:count]


def distinct(orders: Iterable[Order]) -> list[Order]:
    firsts: dict[tuple[int, ...], Order] = {}
    for order in orders:
        firsts.setdefault(order.positions, order)
    return [*firsts.values()]


def _applied(length: int, moves: Sequence[Move], threshold: float) -> Order:
    positions = [*range(length)]
    for move in sorted(moves, key=lambda move: move.end - move.start):
        left, right = positions[move.start : move.middle], positions[move.middle : move.end]
        positions[move.start : move.end] = right + left
    return Order(tuple(positions), sum(move.odds - threshold for move in moves), len(moves))
