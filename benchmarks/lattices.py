"""What a recogniser's lattices add to its first paths.

    python -m benchmarks.lattices MODELS PAIR TEST [--speech-dev FILE] [--strategy NAME]

TEST has the columns of `--speech-dev`, with a lattice in the first. With `--speech-dev`, a copy of
the model is tuned on that first. The lists and the confusion networks are drawn from the lattices.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from time import process_time

from rapidfuzz.distance import Levenshtein
from scipy.special import softmax

from benchmarks.retuning import scratch_draft
from motet.speech.dev import SpokenExample, read_speech_dev, read_spoken
from motet.speech.tuning import SpeechDevScorer, tune_speech
from motet.translator import Translator
from motet_shared.languages import parse_pair
from motet_shared.lattice_formats import ConfusionNetwork
from motet_shared.speech import Reranking, SpeechOptions, Utterance
from motet_shared.word_lattice import WordLattice

_NETWORK_PATHS = 200


def confusion_network(lattice: WordLattice) -> ConfusionNetwork:
    """The posteriors of the words of the best paths, each path aligned with the first."""
    paths, scores = zip(*lattice.best_paths(_NETWORK_PATHS), strict=True)
    # The words that are inserted before the first path's word `at` have the slots (at, 0, …).
    slots = defaultdict[tuple[int, int, int], dict[str, float]](lambda: defaultdict(float))
    for words, posterior in zip(paths, softmax(scores).tolist(), strict=True):
        for edit in Levenshtein.opcodes(paths[0], words):
            at, is_inserted = edit.src_start, edit.tag == "insert"
            for step, word in enumerate(words[edit.dest_start : edit.dest_end]):
                slots[(at, 0, step) if is_inserted else (at + step, 1, 0)][word] += posterior
    return [slots[key] | {"": max(1 - sum(slots[key].values()), 0.0)} for key in sorted(slots)]


def show(translator: Translator, pair: str, test: Sequence[SpokenExample], strategy: str) -> None:
    scorer, languages = SpeechDevScorer(translator, pair, test), parse_pair(pair)
    lattices, said = scorer.heard, [each.said for each in test]
    networks = [
        Utterance.of_lattice(confusion_network(each.lattice)) if each.lattice else each
        for each in lattices
    ]
    rows: dict[str, tuple[list[Utterance], Reranking]] = {
        "First path": (lattices, "none"),
        "List, reranked by MBR": (lattices, "mbr"),
        "List, reranked end to end": (lattices, "end-to-end"),
        "Confusion network": (networks, "lattice"),
        "Lattice": (lattices, "lattice"),
    }
    truths = [text.lower().split() for text in said]
    print("| Input | BLEU | Word errors | CPU ms to choose |\n| --- | --- | --- | --- |")
    for name, (heard, rerank) in rows.items():
        options = SpeechOptions(rerank=rerank)
        translator.normalize(heard[:20], *languages, options)
        start = process_time()
        texts = [each.text for each in translator.normalize(heard, *languages, options)]
        each = (process_time() - start) / len(test) * 1000
        errors = sum(map(Levenshtein.distance, (text.lower().split() for text in texts), truths))
        bleu, rate = scorer.bleu(texts, strategy), errors / sum(map(len, truths))
        print(f"| {name} | {bleu:.2f} | {rate:.1%} | {each:.1f} |", flush=True)
    print(f"| True text | {scorer.bleu(said, strategy):.2f} | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("pair")
    parser.add_argument("test")
    parser.add_argument("--speech-dev")
    parser.add_argument("--strategy", default="best")
    given = parser.parse_args()
    test = [example for example in read_spoken(given.test) if example.references]
    with scratch_draft(given.models / given.pair) as draft:
        if given.speech_dev:
            tune_speech(draft, [], read_speech_dev(given.speech_dev, given.pair), 0, print)
        with Translator(draft) as translator:
            show(translator, given.pair, test, given.strategy)


if __name__ == "__main__":
    main()
