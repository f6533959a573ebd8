"""Bounds the work that a server has taken on, so that what it accepts it can finish in time."""

from motet_shared.serving import metrics

# However slow the answers get, this many may be under way: a stall is not an overload.
_FEWEST_REQUESTS = 64

_SMALL_BYTES = 16 << 10

# The limit falls while requests use more than this share of their time.
_TARGET_SHARE = 1 / 3


class Admission:
    """Admits up to `requests` at once, and fewer while they come near their deadlines.

    Large bodies also share a budget of bytes, which small ones never wait for.
    """

    def __init__(self, requests: int, large_bytes: int) -> None:
        self._most = requests
        self._fewest = min(requests, _FEWEST_REQUESTS)
        self._limit: float = requests
        self._large_bytes = large_bytes
        self._requests = 0
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        return self._requests >= self._limit

    def enter(self, size: int) -> bool:
        if self.is_full or (size > _SMALL_BYTES and self._bytes >= self._large_bytes):
            return False
        self._count(1, size)
        return True

    def leave(self, size: int, share_of_time: float) -> None:
        if share_of_time > _TARGET_SHARE:
            # Waiting grows with the queue, so one this long would have met the target.
            fitting = self._requests * _TARGET_SHARE / share_of_time
            self._limit = max(min(self._limit, fitting), self._fewest)
        else:
            self._limit = min(self._limit + 1, self._most)
        self._count(-1, size)

    def _count(self, change: int, size: int) -> None:
        self._requests += change
        if size > _SMALL_BYTES:
            self._bytes += change * size
        metrics.ADMITTED.set(self._requests)
