"""The CPU time of a confusion network over 40 hypotheses, in batches, with each aligner.

python -m benchmarks.networks MODELS PAIR TEST_FILE [--columns zh,en]
"""

import time
from collections.abc import Sequence
from pathlib import Path

import typer

from motet.corpus import read_corpus
from motet.translator import Translator
from motet_models.bundle import Bundle
from motet_models.combine.methods import NETWORK_METHODS
from motet_services.combiner.service import Combiner
from motet_shared.stages import DECODE, Candidates
from motet_shared.strategy import Decoding, Step

HYPOTHESES = 40
BATCH = 32


def main(models: Path, pair: str, test: str, columns: str | None = None) -> None:
    bundle = Bundle.open(models / pair)
    systems = tuple(bundle.card.systems)[:4]
    each = HYPOTHESES // len(systems)
    with Translator(bundle) as translator:
        documents = translator.prepare(pair, [x.source for x in read_corpus(test, pair, columns)])
        sentences = [sentence for document in documents for sentence in document.sentences]
        lists = [translator.call(DECODE, pair, Decoding(x, each), sentences) for x in systems]
    items = [
        Candidates(sentence, dict(zip(systems, own, strict=True)))
        for sentence, *own in zip(sentences, *lists, strict=True)
    ]

    print(f"ms a sentence over {len(items)}, from {len(systems)} × {each} hypotheses")
    combiner = Combiner(bundle)
    for method in NETWORK_METHODS:
        # The name of the output finds the part that cn-giza was trained to.
        steps = [
            Step("combiner", method, systems, method, k, {"hypotheses": each}) for k in (1, 100)
        ]
        best, hundred = (milliseconds(combiner, step, items) for step in steps)
        print(f"{method:10} best path {best:.2f}, 100-best {hundred:.2f}")


def milliseconds(combiner: Combiner, step: Step, items: Sequence[Candidates]) -> float:
    combiner.combine(step, items[:BATCH])
    start = time.process_time()
    for first in range(0, len(items), BATCH):
        combiner.combine(step, items[first : first + BATCH])
    return 1000 * (time.process_time() - start) / len(items)


if __name__ == "__main__":
    typer.run(main)
