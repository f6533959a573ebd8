"""Tokenises a training corpus, and learns from its letter case."""

from collections.abc import Iterable
from functools import cache, partial
from sys import intern

from motet_models.arrays.parallel import map_in_processes
from motet_models.bundle import Draft
from motet_models.casing import train_truecaser
from motet_services.normalizer.meaning import save_name_renderings
from motet_shared.text.parallel import tokenise_pairs

Sentences = list[list[str]]
_CHUNK_SIZE = 4000


def prepare_corpus(draft: Draft, pairs: Iterable[tuple[str, str]]) -> tuple[Sentences, Sentences]:
    """The lower-case tokens of each side. Also saves the truecaser and the names' renderings."""
    sources, targets = [], []
    tokenise = partial(tokenise_pairs, draft.card.pair)
    for source, target in map_in_processes(tokenise, list(pairs), _CHUNK_SIZE):
        sources.append([*map(intern, source)])
        targets.append([*map(intern, target)])
    train_truecaser(draft, targets)
    save_name_renderings(draft, sources, targets)
    lower = cache(str.lower)  # so that all occurrences of a word share one string
    return [[*map(lower, words)] for words in sources], [[*map(lower, words)] for words in targets]
