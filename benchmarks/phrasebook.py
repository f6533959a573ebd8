"""The phrasebook's variety, beside another corpus's at the same size, and the sentences they share.

python -m benchmarks.phrasebook CORPUS.tsv [MORE.tsv ...]     (columns: Chinese, English)
"""

import random
import sys
from collections.abc import Sequence
from itertools import accumulate, chain

from motet.corpus import read_corpus
from motet_shared.languages import language

_ORDERS = (1, 2, 3, 4)
Words = list[str]


def main(*files: str) -> None:
    corpora = {name: _pairs(name) for name in ("phrasebook", *files)}
    own = corpora["phrasebook"]
    print(f"{len(own):,} pairs\n")
    print("| Side | Corpus | Words | Distinct words | 2-grams | 3-grams | 4-grams |")
    print("| --- " * 7 + "|")
    for side, code in enumerate(("zh", "en")):
        texts = {name: _words(code, corpora[name], side) for name in ("phrasebook", files[0])}
        size = min(sum(map(len, text)) for text in texts.values())
        for name, text in texts.items():
            sample = _sample(text, size)
            counts = " | ".join(f"{_distinct(sample, order):,}" for order in _ORDERS)
            print(f"| {language(code).name} | {name} | {size:,} | {counts} |")
    print()
    for file in files:
        sentences = {*chain(*corpora[file])}
        shared = [pair for pair in own if not sentences.isdisjoint(pair)]
        mean = sum(len(english.split()) for _, english in shared) / max(len(shared), 1)
        print(
            f"{file}: has {len({*own} & {*corpora[file]}):,} of the pairs, "
            f"and a side of {len(shared):,}, which average {mean:.1f} English words"
        )


def _pairs(name: str) -> list[tuple[str, str]]:
    return [(source, texts[0]) for source, texts in read_corpus(name, "zh-en", "zh,en")]


def _words(code: str, pairs: Sequence[tuple[str, str]], side: int) -> list[Words]:
    tokenised = (language(code).source_tokens(pair[side].lower()) for pair in pairs)
    return [[word for _, word in tokens if any(map(str.isalnum, word))] for tokens in tokenised]


def _sample(text: Sequence[Words], size: int) -> list[Words]:
    """Random sentences, of `size` words in all."""
    shuffled = random.Random(0).sample(text, len(text))
    totals = accumulate(map(len, shuffled))
    return [words for words, total in zip(shuffled, totals, strict=True) if total <= size]


def _distinct(text: Sequence[Words], order: int) -> int:
    return len(
        {tuple(words[at : at + order]) for words in text for at in range(len(words) - order + 1)}
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
