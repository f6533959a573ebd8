"""The stand-ins by which a neural model carries spans into its output."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count

from motet_shared.text.glossary import TERM
from motet_shared.text.spans import MASK

PLACEHOLDER = re.compile(rf"{MASK}[a-z]+\d{MASK}")


def numbered_placeholder(kind: str, number: int) -> str:
    """No user can type one, since the normalizer removes MASK from every text."""
    return f"{MASK}{kind}{number}{MASK}"


def all_placeholders(limits: Mapping[str, int]) -> dict[str, tuple[str, int]]:
    """Each with its kind and number, given how many there are of each kind."""
    numbered = ((kind, number) for kind, limit in limits.items() for number in range(limit))
    return {numbered_placeholder(*each): each for each in numbered}


def number_by_kind(kinds: Iterable[str], known: Container[str]) -> list[tuple[str, int]]:
    """Each span's kind, and its number within that kind. An unknown kind counts as a term."""
    counts: Counter[str] = Counter()
    numbered = []
    for kind in (kind if kind in known else TERM for kind in kinds):
        numbered.append((kind, counts[kind]))
        counts[kind] += 1
    return numbered


def unused_codes(text: str) -> Iterator[str]:
    """Stand-ins that a pretrained model, which knows no placeholder, is likely to copy."""
    return (code for number in count(1) if (code := f"X{number}") not in text)
