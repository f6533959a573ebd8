"""Each aligner's alignment error rate (Och and Ney 2003) on gold links.

    python -m benchmarks.alignment zh-en train.tsv zhen.src-tgt zhen.gold --columns zh,en

The gold set is in the format of awesome-align's examples: `source words ||| target words` in one
file, and in the other each line's links, 1-2 if sure and 1p2 if possible, counting from 1. Its
pairs join the corpus. `discriminative` may learn from the odd lines, and the even ones are scored.

The last line has the weights that it learns from a plain start. The default weights are their
mean for two runs: that one, and ja-en with jaen.src-tgt and jaen.gold.
"""

import random
import re
import time
from collections.abc import Iterable, Sequence
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
import typer

from motet.corpus import read_corpus, read_lines
from motet.training.gold_links import GoldPair, retokenised
from motet.training.selection import MAX_TOKENS
from motet_models.align.aligner import Alignment, align
from motet_models.align.discriminative import WEIGHTS, DiscriminativeAligner, GoldLinks
from motet_models.align.ibm3 import FertilityModel
from motet_models.align.methods import Aligners
from motet_models.align.names import AlignerName
from motet_models.align.symmetrise import DEFAULT_HEURISTIC
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_shared.languages import language, parse_pair
from motet_shared.text import target_tokens

Link = tuple[int, int]

_EVIDENCE = "association", "link-probability", "forward", "backward", "agreement"
_PLAIN_WEIGHTS = dict.fromkeys(WEIGHTS, 0.0) | dict.fromkeys(_EVIDENCE, 0.5) | {"links": -1.0}
"""They trust all evidence alike, and owe nothing to any gold set."""
_MIRRORED = (
    ("source-frequency", "target-frequency"),
    ("forward", "backward"),
    ("one-to-many", "many-to-one"),
)


class GoldSentence(NamedTuple):
    words: GoldPair
    """In the gold set's own words, with the sure links."""
    possible: set[Link]


class Tokenisers(NamedTuple):
    source_code: str
    target_code: str

    def source(self, text: str) -> list[str]:
        return [token.lower() for _, token in language(self.source_code).source_tokens(text)]

    def target(self, text: str) -> list[str]:
        return [token.lower() for token in target_tokens(self.target_code, text)]


def read_gold(text: Path, links: Path) -> list[GoldSentence]:
    sentences = []
    for line, marks in zip(read_lines(text), read_lines(links), strict=True):
        source, target = (tuple(side.strip(" ").split(" ")) for side in line.split("|||"))
        found = re.findall(r"(\d+)([-p])(\d+)", marks)
        kinds = {(int(one) - 1, int(other) - 1): kind for one, kind, other in found}
        sure = tuple(link for link, kind in kinds.items() if kind == "-")
        sentences.append(GoldSentence(GoldPair(source, target, sure), set(kinds)))
    return sentences


def aligned(
    texts: Iterable[tuple[str, str]], gold: Sequence[GoldSentence], tokenise: Tokenisers
) -> tuple[Alignment, GoldLinks]:
    """The gold pairs come first. Gives the links of the odd lines, which are the first half."""
    pairs = [retokenised(each.words, tokenise.source, tokenise.target) for each in gold]
    corpus = ((tokenise.source(source), tokenise.target(target)) for source, target in texts)
    fitting = (pair for pair in corpus if max(map(len, pair)) <= MAX_TOKENS)
    sides = zip(*(pair[:2] for pair in pairs), *fitting, strict=True)
    source, target = (Vocabulary.counted(side).encode(side) for side in sides)
    known = Ragged.of([[*chain(*pair.links)] for pair in pairs[: (len(gold) + 1) // 2]])
    return align(source, target), GoldLinks(0, known)


def scores(links: Ragged, gold: Sequence[GoldSentence], tokenise: Tokenisers) -> str:
    """AER, precision and recall on the second half, in the gold set's own words."""
    totals = np.zeros(4)
    for row in range((len(gold) + 1) // 2, len(gold)):
        (source, target, sure), possible = gold[row]
        sources = [at for at, word in enumerate(source) for _ in tokenise.source(word)]
        targets = [at for at, word in enumerate(target) for _ in tokenise.target(word)]
        found = {(sources[one], targets[other]) for one, other in links.row(row).reshape(-1, 2)}
        totals += len(found & set(sure)), len(found & possible), len(found), len(sure)
    in_sure, in_possible, found_links, sure_links = totals
    error = 1 - (in_sure + in_possible) / (found_links + sure_links)
    return f"{error:6.1%} {in_possible / found_links:9.1%} {in_sure / sure_links:6.1%}"


def fertile_share(fitted: FertilityModel) -> float:
    """The share of words that give rise to more than one."""
    given, owners = fitted.model.given, fitted.model.emitted.owners
    tokens = (given.offsets[owners] + fitted.positions)[fitted.positions < given.lengths[owners]]
    return float((np.bincount(tokens, minlength=len(given.values)) > 1).mean())


def default_weights(aligner: DiscriminativeAligner, gold: GoldLinks) -> dict[str, float]:
    """Trained from a plain start, and made alike for the two directions."""
    aligner.weights = np.array([*_PLAIN_WEIGHTS.values()])
    aligner.train(gold)
    weights = dict(zip(WEIGHTS, aligner.weights.tolist(), strict=True))
    for one, other in _MIRRORED:
        weights[one] = weights[other] = (weights[one] + weights[other]) / 2
    return {name: round(weight, 3) for name, weight in weights.items()}


def main(
    pair: str, corpus: str, text: Path, links: Path, columns: str | None = None, pairs: int = 20_000
) -> None:
    examples, tokenise = read_corpus(corpus, pair, columns), Tokenisers(*parse_pair(pair))
    sample = random.Random(0).sample(examples, min(pairs, len(examples)))
    gold = read_gold(text, links)
    gold = gold[0::2] + gold[1::2]
    alignment, known = aligned(
        ((each.source, each.references[0]) for each in sample), gold, tokenise
    )
    untrained, trained = Aligners(alignment), Aligners(alignment, known)
    names: tuple[AlignerName, ...] = get_args(AlignerName)
    runs: list[tuple[Aligners, AlignerName]] = [
        *product([untrained], names),
        (trained, "discriminative"),
    ]
    print("   AER precision recall  CPU s")
    for aligners, name in runs:
        began = time.process_time()
        [found] = aligners.links(name, [DEFAULT_HEURISTIC])
        label = name + ", trained on the odd lines" * (aligners is trained)
        print(f"{scores(found, gold, tokenise)} {time.process_time() - began:6.1f}  {label}")
    for label, both in (("ibm3", untrained.ibm3), ("ibm4", untrained.ibm4)):
        source, target = map(fertile_share, both)
        print(f"{label}: fertility above one in {source:.1%} of source, {target:.1%} of target")
    print(default_weights(trained.discriminative, known))


if __name__ == "__main__":
    typer.run(main)
