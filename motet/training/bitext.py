"""The corpus as word ids."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from motet.training.gold import retokenised
from motet.training.inputs import TrainingInputs
from motet.training.recipe import Recipe
from motet.training.selection import MAX_TOKENS, Cleaner, Tokens
from motet_models import parts
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.names import find_names, save_heads
from motet_services.normalizer.training import prepare_corpus
from motet_shared.languages import language, parse_pair
from motet_shared.text import target_tokens


class Bitext(NamedTuple):
    """The sentence pairs with gold links come after the others, and dictionary entries last."""

    source: Ragged
    target: Ragged
    domains: Ints
    """The corpus of each row. Entries are one corpus more."""
    sentences: int
    """How many rows are not entries."""
    gold_links: Ragged


def encode_inputs(draft: Draft, inputs: TrainingInputs, recipe: Recipe, cleaner: Cleaner) -> Bitext:
    """Also saves the vocabularies, and what the normalizer learns from the corpus."""
    corpora = [
        [(example.source, text) for example in corpus for text in example.references]
        for corpus in inputs.corpora
    ]
    sources, targets = prepare_corpus(draft, chain.from_iterable(corpora))
    kept = cleaner.tokenised(sources, targets)
    pairs: list[tuple[Tokens, Tokens]] = [(sources[row], targets[row]) for row in kept]
    domains = np.repeat(np.arange(len(corpora)), [len(corpus) for corpus in corpora])[kept]

    source, target = parse_pair(draft.card.pair)
    read, write = partial(_source_tokens, source), partial(target_tokens, target)
    gold = [retokenised(pair, read, write) for pair in inputs.extras.gold_links]
    gold = [pair for pair in gold if _fits(pair.source, pair.target)]
    entries: list[tuple[Tokens, Tokens]] = [
        (read(entry.source), write(text))
        for entry in inputs.extras.dictionary
        for text in entry.references
    ]
    entries = [entry for entry in entries if _fits(*entry)]
    if recipe.names and "zh" in (source, target):
        entries += _name_entries(draft, pairs)

    pairs += [(pair.source, pair.target) for pair in gold] + entries
    source_side, target_side = zip(*pairs, strict=True)
    return Bitext(
        encode_side(draft, parts.SOURCE_WORDS, source_side),
        encode_side(draft, parts.TARGET_WORDS, target_side),
        np.append(domains, np.repeat([0, len(corpora)], [len(gold), len(entries)])).astype(
            np.int32
        ),
        len(pairs) - len(entries),
        Ragged.of([[*chain.from_iterable(pair.links)] for pair in gold]),
    )


def encode_side(draft: Draft, part: str, sentences: Sequence[Tokens]) -> Ragged:
    """Saves the vocabulary. Words that it already has keep their ids, which tuned parts hold."""
    earlier = draft.load(part, Vocabulary).words if part in draft else []
    words = Vocabulary([*earlier, *Vocabulary.counted(sentences).words])
    draft.save(part, words)
    return words.encode(sentences)


def vocabularies(model: Bundle) -> tuple[Vocabulary, Vocabulary]:
    return model.load(parts.SOURCE_WORDS, Vocabulary), model.load(parts.TARGET_WORDS, Vocabulary)


def _name_entries(
    draft: Draft, pairs: Sequence[tuple[Tokens, Tokens]]
) -> list[tuple[Tokens, Tokens]]:
    """Each name with its Pinyin, which is all that an aligner can know of a rare one."""
    if draft.card.pair.startswith("zh-"):
        sightings = find_names(pairs)
        save_heads(draft, sightings)
        words = {word for source, _ in pairs for word in source}
        return [
            *dict.fromkeys(
                ((each.name,), (each.spelling,)) for each in sightings if each.name in words
            )
        ]
    sightings = find_names(
        (_source_tokens("zh", "".join(target)), source) for source, target in pairs
    )
    return [*dict.fromkeys(((each.spelling,), tuple(each.name)) for each in sightings)]


def _source_tokens(code: str, text: str) -> list[str]:
    return [token.lower() for _, token in language(code).source_tokens(text)]


def _fits(source: Tokens, target: Tokens) -> bool:
    return 0 < len(source) <= MAX_TOKENS and 0 < len(target) <= MAX_TOKENS
