"""Every system of a model: its quality, its cost, how it differs, and what it adds to `best`.

python -m benchmarks.decoders MODELS zh-en test.tsv zh,en
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import typer
from sacrebleu.metrics import BLEU

from motet import Translator
from motet.corpus import read_corpus
from motet_models.bundle import Bundle
from motet_services.decoder.service import Decoder
from motet_shared.documents import FinishOptions, Translated
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import FINISH, PARSE, NoOptions
from motet_shared.strategy import Decoding, Strategy

_BATCH = 32


def main(models: Path, pair: str, test: str, columns: str, combination: str = "best") -> None:
    examples, bundle = read_corpus(test, pair, columns), Bundle.open(models / pair)
    bleu = BLEU(lowercase=True, tokenize=language(parse_pair(pair)[1]).bleu_tokenizer)
    references = [[example.references[0] for example in examples]]
    plan = bundle.card.strategies[combination]
    # A new process for each system, so that its memory is its own.
    processes = ProcessPoolExecutor(2, get_context("forkserver"), max_tasks_per_child=1)
    with Translator(bundle) as translator, processes:
        documents = translator.prepare(pair, [example.source for example in examples])
        plain = [sentence for document in documents for sentence in document.sentences]
        sentences = translator.call(PARSE, pair, NoOptions(), plain)
        runs = {
            system: processes.submit(decode, models / pair, system, sentences)
            for system in bundle.card.systems
        }
        decoded = translator.lists(pair, Strategy(plan.decodings), sentences)

        def finished(lists: list[NBest]) -> list[str]:
            remaining = iter(lists)
            items = [
                Translated(each, tuple(islice(remaining, len(each.sentences))))
                for each in documents
            ]
            return [text.text for text in translator.call(FINISH, pair, FinishOptions(), items)]

        def score(strategy: Strategy) -> float:
            name = strategy.steps[-1].output if strategy.steps else strategy.decodings[0].system
            lists = [named[name] for named in translator.lists(pair, strategy, sentences, decoded)]
            return float(bleu.corpus_score(finished(lists), references).score)

        whole, baseline = score(plan), finished(runs["phrase"].result()[0])
        print(f"{combination}: BLEU {whole:.2f}")
        print("| System | BLEU | Words a second | MB | BLEU against `phrase` | Adds |")
        for system, run in runs.items():
            lists, speed, megabytes = run.result()
            texts, others = finished(lists), plan.without(system)
            adds = f"{whole - score(others):+.2f}" if others != plan and others.decodings else ""
            quality, likeness = (
                bleu.corpus_score(texts, each).score for each in (references, [baseline])
            )
            cells = (
                f"`{system}`",
                f"{quality:.2f}",
                f"{speed:,.0f}",
                megabytes,
                round(likeness),
                adds,
            )
            print("", *cells, "", sep=" | ")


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
