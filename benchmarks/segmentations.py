"""What `phrase` gains from a lattice of Chinese segmentations (Dyer, Muresan and Resnik 2008).

    python -m benchmarks.segmentations train.tsv dev.tsv [--pairs 20000]

The lattice has the segmenter's words, and every other word that has a rule. Both rows are tuned
alike, and scored on pairs held out of the corpus.
"""

import argparse
import math
import random
import tempfile
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from time import process_time

import regex

from benchmarks.methods.baseline import HELD_OUT
from benchmarks.retuning import decoded_statistics, retune_system, scratch_draft
from benchmarks.small_models import TUNING_PAIRS
from motet.corpus import Example, read_corpus
from motet.training import train
from motet.training.selection import PairFilter, hold_out
from motet.translator import call_stage
from motet.tuning.dev_set import metric_tokenizer
from motet_models.bundle import Bundle
from motet_models.dictionary.coverage import KnownWords
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.scorer import DevSetScorer
from motet_models.parts import vocabularies
from motet_models.search.storage import set_weights, system_settings
from motet_shared.documents import PrepareOptions
from motet_shared.lattice import ArcFeature, Lattice, LatticeSentence
from motet_shared.sentence import Sentence
from motet_shared.stages import PREPARE

PAIR, SYSTEM = "zh-en", "phrase"
OPTIONS = {"decoders": [SYSTEM], "segmentations": ["segmenter", "characters"]}
FIRST_WEIGHTS = {"other-words": -3.0, "source-words": 0.0, "rarity": 0.0}
"""In nats."""
_LONGEST_WORD = 6
_HAN = regex.compile(r"\p{Han}+")

_Arc = tuple[str, int, int]


class Segmentations:
    def __init__(self, bundle: Bundle) -> None:
        known = KnownWords.load(bundle)
        assert known
        self._has_rule, self._words = known.has_rule, vocabularies(bundle)[0]

    def lattice(self, sentence: Sentence) -> LatticeSentence:
        """The sentence's own tokens are the first arcs, so its spans keep their positions."""
        units = [[*each] if _HAN.fullmatch(each) else [each] for each in sentence.tokens]
        bounds = pairwise(accumulate(map(len, units), initial=0))
        own = [(token, *bound) for token, bound in zip(sentence.tokens, bounds, strict=True)]
        found = self._known_words([unit for each in units for unit in each])
        words, starts, ends = zip(*_connected([*dict.fromkeys((*own, *found))]), strict=True)
        columns = {
            "other-words": [float(at >= len(own)) for at in range(len(words))],
            "source-words": [1.0] * len(words),
            "rarity": [math.log1p(rank) for rank in self._words.ids(words)],
        }
        features = tuple(ArcFeature(name, tuple(values)) for name, values in columns.items())
        number = {node: at for at, node in enumerate(sorted({*starts, *ends}))}.__getitem__
        lattice = Lattice(tuple(map(number, starts)), tuple(map(number, ends)), features)
        return LatticeSentence(words, sentence.spans, text=sentence.text, lattice=lattice)

    def _known_words(self, units: list[str]) -> Iterator[_Arc]:
        for start in range(len(units)):
            for end in range(start + 1, min(start + _LONGEST_WORD, len(units)) + 1):
                if _HAN.fullmatch(word := "".join(units[start:end])) and self._has_rule(word):
                    yield word, start, end


def _connected(arcs: list[_Arc]) -> list[_Arc]:
    """Those on a path from the first node to the last."""
    reached, leading = {0}, {max(end for _, _, end in arcs)}
    ordered = sorted(arc[1:] for arc in arcs)
    reached.update(end for start, end in ordered if start in reached)
    leading.update(start for start, end in reversed(ordered) if end in leading)
    return [arc for arc in arcs if arc[1] in reached and arc[2] in leading]


def scorer(bundle: Bundle, examples: Sequence[Example], as_lattices: bool) -> DevSetScorer:
    documents = call_stage(bundle, PREPARE, PrepareOptions(), [each.source for each in examples])
    lattice = Segmentations(bundle).lattice
    sentences = [
        [lattice(one) if as_lattices else one for one in each.sentences] for each in documents
    ]
    return DevSetScorer(sentences, [each.references for each in examples], metric_tokenizer(PAIR))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("dev")
    parser.add_argument("--pairs", type=int, default=20_000, help="The most to train on.")
    given = parser.parse_args()
    corpus, dev = (read_corpus(file, PAIR) for file in (given.corpus, given.dev))
    [corpus], test = hold_out(PairFilter().corpora([corpus]), HELD_OUT, seed=0)
    corpus = random.Random(0).sample(corpus, min(given.pairs, len(corpus)))
    dev = random.Random(0).sample(dev, min(TUNING_PAIRS, len(dev)))

    with tempfile.TemporaryDirectory() as models:
        model = train(corpus, PAIR, Path(models), dev=dev, preset="quick", options=OPTIONS)
        lm = system_settings(model, SYSTEM).weights["lm"]
        print("| Input | BLEU | CPU ms a pair | Weights, in nats |\n| --- | --- | --- | --- |")
        for name in ("Segmenter", "Lattice"):
            with scratch_draft(Path(models) / PAIR) as draft:
                tuning, held_out = (scorer(draft, each, name == "Lattice") for each in (dev, test))
                if name == "Lattice":
                    set_weights(draft, SYSTEM, {key: lm * at for key, at in FIRST_WEIGHTS.items()})
                retune_system(draft, SYSTEM, tuning)
                start = process_time()
                [statistics] = decoded_statistics(draft, SYSTEM, held_out)
                each = (process_time() - start) / len(held_out) * 1000
                weights = system_settings(draft, SYSTEM).weights
            own = (key for key in FIRST_WEIGHTS if key in weights)
            named = ", ".join(f"{key} {weights[key] / weights['lm']:.1f}" for key in own)
            print(f"| {name} | {corpus_bleu(statistics):.2f} | {each:.1f} | {named} |", flush=True)


if __name__ == "__main__":
    main()
