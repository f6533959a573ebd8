"""Tokenises a training corpus, and trains the truecaser on it."""

from collections.abc import Iterable
from functools import cache, partial
from sys import intern

from motet_models.arrays.parallel import map_in_processes
from motet_models.bundle import Draft
from motet_models.casing import train_truecaser
from motet_shared.text.parallel import tokenise_pairs

Sentences = list[list[str]]
_CHUNK_SIZE = 4000


def prepare_corpus(draft: Draft, pairs: Iterable[tuple[str, str]]) -> tuple[Sentences, Sentences]:
    """The source and target tokens of each pair. Also trains and saves the truecaser."""
    sources, cased_targets = [], []
    lower = cache(str.lower)  # so that all occurrences of a word share one string
    tokenise = partial(tokenise_pairs, draft.card.pair)
    for source, target in map_in_processes(tokenise, list(pairs), _CHUNK_SIZE):
        sources.append([*map(lower, source)])
        cased_targets.append([*map(intern, target)])
    train_truecaser(draft, cased_targets)
    return sources, [[*map(lower, words)] for words in cased_targets]
