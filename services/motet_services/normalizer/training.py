"""A parallel corpus as lower-cased tokens, and what the normalizer learns from it."""

from collections.abc import Iterable
from functools import partial
from sys import intern

from motet_models.arrays.parallel import map_in_processes
from motet_models.bundle import Draft
from motet_models.casing import train_truecaser
from motet_shared.text.parallel import tokenise_pairs

Sentences = list[list[str]]
_PAIRS_A_CHUNK = 4000


def prepare_corpus(draft: Draft, pairs: Iterable[tuple[str, str]]) -> tuple[Sentences, Sentences]:
    """The source and target tokens of each pair. Also trains and saves the truecaser."""
    sources, cased_targets, lower = [], [], _Lower().__getitem__
    tokenise = partial(tokenise_pairs, draft.card.pair)
    for source, target in map_in_processes(tokenise, list(pairs), _PAIRS_A_CHUNK):
        sources.append([*map(lower, source)])
        cased_targets.append([*map(intern, target)])
    train_truecaser(draft, cased_targets)
    return sources, [[*map(lower, words)] for words in cased_targets]


class _Lower(dict[str, str]):
    """Lower-cases each word once, so that a corpus holds one string for all its occurrences."""

    def __missing__(self, word: str) -> str:
        self[word] = word.lower()
        return self[word]
