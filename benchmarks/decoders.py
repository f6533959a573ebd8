"""Every system of a model: its quality, its cost, how it differs, and what it adds to `best`.

python -m benchmarks.decoders MODELS zh-en test.tsv zh,en
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import typer

from benchmarks.runner import TestSetRunner
from motet import Translator
from motet.corpus import read_corpus
from motet_models.bundle import Bundle
from motet_services.decoder.service import Decoder
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding

_BATCH = 32


def main(models: Path, pair: str, test: str, columns: str, combination: str = "best") -> None:
    bundle = Bundle.open(models / pair)
    plan = bundle.card.strategies[combination]
    # A new process for each system, so that its memory is its own.
    processes = ProcessPoolExecutor(2, get_context("forkserver"), max_tasks_per_child=1)
    with Translator(bundle) as translator, processes:
        runner = TestSetRunner(translator, pair, read_corpus(test, pair, columns))
        runs = {
            system: processes.submit(decode, models / pair, system, runner.sentences)
            for system in bundle.card.systems
        }

        with_all, baseline = runner.score(plan), runner.texts(runs["phrase"].result()[0])
        print(f"{combination}: BLEU {with_all:.2f}")
        print("| System | BLEU | Words a second | MB | BLEU against `phrase` | Adds |")
        for system, run in runs.items():
            lists, speed, megabytes = run.result()
            texts, others = runner.texts(lists), plan.without(system)
            is_member = others != plan and others.decodings
            adds = f"{with_all - runner.score(others):+.2f}" if is_member else ""
            figures = f"{runner.bleu(texts):.2f} | {speed:,.0f} | {megabytes}"
            print(
                f"| `{system}` | {figures} | {runner.bleu(texts, baseline):.0f} | {adds} |",
                flush=True,
            )


def decode(model: Path, system: str, sentences: list[Sentence]) -> tuple[list[NBest], float, int]:
    """The 1-best lists, the words in a second of one thread's CPU time, and the peak memory."""
    decoder, decoding = Decoder(Bundle.open(model)), Decoding(system)
    decoder.decode(decoding, sentences[:1])
    started = time.process_time()
    batches = (sentences[first : first + _BATCH] for first in range(0, len(sentences), _BATCH))
    lists = [nbest for batch in batches for nbest in decoder.decode(decoding, batch)]
    speed = sum(len(sentence.tokens) for sentence in sentences) / (time.process_time() - started)
    return lists, speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


if __name__ == "__main__":
    typer.run(main)
