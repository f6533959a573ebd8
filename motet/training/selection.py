"""Which pairs to train on, which to tune on, and which to leave out."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from motet.corpus import Example
from motet.corpus.omissions import Omissions
from motet_shared.errors import InputError

MAX_TOKENS = 100
MAX_LENGTH_RATIO = 9
MIN_DEV_PAIRS = 2
"""Tuning fits weights on one half of dev, and chooses strategies on the other."""
_MAX_CHARACTERS = 30 * MAX_TOKENS  # not worth tokenising
_HELD_OUT_ONE_IN = 10

_EMPTY = "with an empty side"
_TOO_LONG = f"longer than {MAX_TOKENS} tokens"
_BAD_RATIO = f"with one side over {MAX_LENGTH_RATIO} times as long as the other"

Tokens = Sequence[str]


class PairFilter:
    """Drops pairs that cannot be aligned, and counts them by reason."""

    def __init__(self, name: str = "corpus", minimum: int = 1) -> None:
        self._name = name
        self._minimum = minimum
        self.dropped = Omissions()
        self._kept = 0

    def corpora(self, corpora: Iterable[Iterable[Example]]) -> list[list[Example]]:
        kept = [list(self._usable(corpus)) for corpus in corpora]
        self._require(sum(map(len, kept)))
        return kept

    def tokenised(self, sources: Iterable[Tokens], targets: Iterable[Tokens]) -> list[int]:
        """The indices of the tokenised pairs that are kept."""
        kept = []
        for number, (source, target) in enumerate(zip(sources, targets, strict=True)):
            shorter, longer = sorted((len(source), len(target)))
            if shorter and longer <= min(MAX_TOKENS, MAX_LENGTH_RATIO * shorter):
                kept.append(number)
            else:
                reason = _EMPTY if not shorter else _TOO_LONG if longer > MAX_TOKENS else _BAD_RATIO
                self.dropped.add(reason, " ".join([*source, "|", *target]))
        self._require(len(kept))
        return kept

    def summary(self) -> str:
        return self.dropped.summary(self._kept, "dropped")

    def _usable(self, examples: Iterable[Example]) -> Iterator[Example]:
        for example in examples:
            references = tuple(text for text in example.references if text.strip())
            if not references or not example.source.strip():
                self.dropped.add(_EMPTY, example.source)
            elif max(map(len, (example.source, *references))) > _MAX_CHARACTERS:
                self.dropped.add(_TOO_LONG, example.source)
            else:
                yield Example(example.source, references)

    def _require(self, kept: int) -> None:
        self._kept = kept
        if kept < self._minimum:
            raise InputError(
                f"the {self._name} has {self.summary()}, and needs at least {self._minimum}: "
                "give more sentences with their translations"
            )


def hold_out(
    corpora: Sequence[Sequence[Example]], limit: int, seed: int
) -> tuple[list[list[Example]], list[Example]]:
    """Splits into training corpora and tuning examples, which share no source sentence.

    The first corpus gives up to a tenth of its sources, then the next, until there are enough.
    The rarest go first, so that stock phrases such as "Thank you" stay in training.
    """
    groups: dict[str, list[Example]] = defaultdict(list)
    keys = []  # for each corpus, those that no earlier one has
    for corpus in corpora:
        known = len(groups)
        for example in corpus:
            groups[duplicate_key(example.source)].append(example)
        keys.append([*groups][known:])
    if len(groups) <= MIN_DEV_PAIRS:
        raise InputError(
            "the corpus has too few distinct sentences to hold some out for tuning: "
            "give more pairs, or a --dev file"
        )
    shuffle = random.Random(seed).sample
    ranked = [sorted(shuffle(own, len(own)), key=lambda key: len(groups[key])) for own in keys]
    chosen = [key for own in ranked for key in own[: len(own) // _HELD_OUT_ONE_IN]][:limit]
    if len(chosen) < MIN_DEV_PAIRS:
        chosen = [*chain.from_iterable(ranked)][:MIN_DEV_PAIRS]
    held = {example.source for key in chosen for example in groups[key]}
    training = [[each for each in corpus if each.source not in held] for corpus in corpora]
    return training, [groups[key][0] for key in chosen]


def duplicate_key(sentence: str) -> str:
    """A key that is equal for sentences that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, sentence.casefold()))
