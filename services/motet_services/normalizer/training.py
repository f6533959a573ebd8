"""Tokenises a training corpus, and learns from its letter case."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from sys import intern

from motet_models.arrays.parallel import map_in_processes
from motet_models.bundle import Draft
from motet_models.casing import train_truecaser
from motet_services.normalizer.meaning import save_name_renderings
from motet_shared.text.parallel import tokenise_pairs

Sentences = list[list[str]]
TokenisedPair = tuple[list[str], list[str]]
_CHUNK_SIZE = 4000


def prepare_corpus(draft: Draft, pairs: Iterable[tuple[str, str]]) -> tuple[Sentences, Sentences]:
    return learn_case(draft, tokenise_corpus(draft.card.pair, [*pairs]))


def tokenise_corpus(
    pair: str, texts: Sequence[tuple[str, str]], masks_values: bool = True
) -> Iterator[TokenisedPair]:
    return map_in_processes(
        partial(tokenise_pairs, pair, masks_values=masks_values), texts, _CHUNK_SIZE
    )


def learn_case(draft: Draft, pairs: Iterable[TokenisedPair]) -> tuple[Sentences, Sentences]:
    """Saves the truecaser and the names' renderings, and gives each side's lower-case tokens."""
    sources, targets = [], []
    for source, target in pairs:
        sources.append([*map(intern, source)])
        targets.append([*map(intern, target)])
    train_truecaser(draft, targets)
    save_name_renderings(draft, sources, targets)
    lower = cache(str.lower)  # so that all occurrences of a word share one string
    return [[*map(lower, words)] for words in sources], [[*map(lower, words)] for words in targets]
