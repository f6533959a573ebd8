"""What rescoring costs for each 300 hypotheses, in batches on one thread.

python -m benchmarks.rescoring MODELS PAIR TEST [--columns zh,en] [--system phrase]
"""

import time
from pathlib import Path

import typer
from msgspec.structs import replace

from motet import Translator
from motet.corpus import read_corpus
from motet_models.bundle import Bundle
from motet_services.rescorer.service import Rescorer
from motet_shared.stages import DECODE, Candidates
from motet_shared.strategy import Decoding, Step

HYPOTHESES = 300
BATCH = 32
RUNS = 2


def main(
    models: Path, pair: str, test: str, columns: str | None = None, system: str = "phrase"
) -> None:
    bundle = Bundle.open(models / pair)
    with Translator(bundle) as translator:
        texts = [example.source for example in read_corpus(test, pair, columns)]
        sentences = [each for text in translator.prepare(pair, texts) for each in text.sentences]
        lists = translator.call(DECODE, pair, Decoding(system, HYPOTHESES), sentences)
    items = [
        Candidates(sentence, {system: one})
        for sentence, one in zip(sentences, lists, strict=True)
        if len(one) == HYPOTHESES
    ]
    [step] = bundle.card.strategies[f"{system}-rescored"].steps
    counted = {name: weight for name, weight in step.weights.items() if "joint" not in name}
    print(f"{len(items):,} sentences have {HYPOTHESES} hypotheses")
    for label, weights in (("Without the joint models", counted), ("All features", step.weights)):
        seconds = fastest(Rescorer(bundle), replace(step, weights=weights), items)
        print(f"{label}: {1000 * seconds / len(items):.2f} ms a sentence")


def fastest(rescorer: Rescorer, step: Step, items: list[Candidates]) -> float:
    """The CPU seconds of the fastest run."""
    times = []
    for _ in range(RUNS):
        started = time.thread_time()
        for start in range(0, len(items), BATCH):
            rescorer.rescore(step, items[start : start + BATCH])
        times.append(time.thread_time() - started)
    return min(times)


if __name__ == "__main__":
    typer.run(main)
