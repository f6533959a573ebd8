"""Counts what is left out of a corpus, by reason, and keeps samples."""

from collections import Counter

_SAMPLES = 3


class Omissions:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.samples: dict[str, list[str]] = {}

    def add(self, reason: str, sample: str) -> None:
        """`reason` has to read well after a number, as in `3 marked as fuzzy`."""
        self.counts[reason] += 1
        if self.counts[reason] <= _SAMPLES:
            self.samples.setdefault(reason, []).append(sample)

    def reasons(self) -> str:
        return ", ".join(f"{count:,} {reason}" for reason, count in self.counts.most_common())

    def summary(self, kept: int, verb: str) -> str:
        return f"{kept:,} pairs" + (f" ({verb} {self.reasons()})" if self.counts else "")
