"""The speed of the system `neural`, beside bare CTranslate2 and Transformers.

    python -m benchmarks.neural MODELS PAIR TEST.tsv COLUMNS

Transformers runs only for a model that started from `--pretrained`, with that model's weights.
"""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import ctranslate2

from benchmarks.fleet.load import requests
from benchmarks.fleet.servers import NO_CACHE, running
from benchmarks.serving import idle_milliseconds, spread
from motet.corpus import read_corpus
from motet.translator import Translator
from motet_models.arrays.parallel import core_count
from motet_models.bundle import Bundle
from motet_models.nmt.settings import FOLDER_PART, NEURAL, SETTINGS_PART, NmtSettings
from motet_models.nmt.subwords import load_subwords
from motet_models.systems.neural import NeuralSystem
from motet_models.systems.text import with_spans
from motet_shared.languages import parse_pair

_ROUNDS = 3
_BATCH = 32
_TRANSFORMERS_SAMPLE = 6
"""Transformers gets one sentence in so many, since it is slow."""

Run = Callable[[], object]


def bare_ctranslate2(bundle: Bundle, sentences: Sequence[str]) -> Run:
    """All sentences in one call, which sorts them by length, on every core."""
    folder, settings = bundle.load(FOLDER_PART, Path), bundle.load(SETTINGS_PART, NmtSettings)
    source, target = load_subwords(folder, "source"), load_subwords(folder, "target")
    model = ctranslate2.Translator(str(folder), inter_threads=core_count(), intra_threads=1)
    texts = sentences if settings.is_cased else [*map(str.lower, sentences)]

    def run() -> list[str]:
        results = model.translate_batch(
            [[*settings.source_start, *source.split(text), *settings.source_end] for text in texts],
            [list(settings.target_start)] * len(texts) if settings.target_start else None,
            beam_size=settings.beam,
            max_batch_size=_BATCH,
        )
        return [target.join(result.hypotheses[0]) for result in results]

    return run


def transformers_generate(bundle: Bundle, sentences: Sequence[str]) -> Run:
    """In batches of similar length, with the same beam."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name, settings = bundle.origin.recipe["pretrained"], bundle.load(SETTINGS_PART, NmtSettings)
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForSeq2SeqLM.from_pretrained(name),
    )
    ids, ordered = tokenizer.convert_tokens_to_ids, sorted(sentences, key=len)
    first = ids(settings.target_start[0]) if settings.target_start else None

    def run() -> None:
        for start in range(0, len(ordered), _BATCH):
            rows = [
                ids([*settings.source_start, *tokenizer.tokenize(text), *settings.source_end])
                for text in ordered[start : start + _BATCH]
            ]
            batch = tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            with torch.inference_mode():
                output = model.generate(
                    **batch, num_beams=settings.beam, max_new_tokens=200, forced_bos_token_id=first
                )
            tokenizer.batch_decode(output, skip_special_tokens=True)

    return run


def _seconds(run: Run) -> float:
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def main(models: str, pair: str, test_file: str, columns: str) -> None:
    bundle = Bundle.open(Path(models, pair))
    texts = [example.source for example in read_corpus(test_file, pair, columns)]
    source, target = parse_pair(pair)
    with Translator(models) as translator:
        system = NeuralSystem(bundle, NEURAL)
        sentences = [
            with_spans(next(system.wordings(sentence), sentence))
            for document in translator.prepare(pair, texts)
            for sentence in document.sentences
        ]
        translator.translate(texts[:_BATCH], source, target, NEURAL)
        runs = (
            bare_ctranslate2(bundle, sentences),
            lambda: translator.translate(texts, source, target, NEURAL),
        )
        rounds = [[*map(_seconds, runs)] for _ in range(_ROUNDS)]
    bare, own = (len(sentences) / median(times) for times in zip(*rounds, strict=True))
    print(f"sentences a second: Motet {own:.0f}, bare CTranslate2 {bare:.0f} ({own / bare:.0%})")
    if bundle.origin.recipe["pretrained"]:
        sample = sentences[::_TRANSFORMERS_SAMPLE]
        rate = len(sample) / _seconds(transformers_generate(bundle, sample))
        print(f"Transformers' generate {rate:.0f} (Motet is {own / rate:.1f}× as fast)")
    with running("serve", Path(models), NO_CACHE) as server:
        for strategy in (NEURAL, "best"):
            idle = idle_milliseconds(server.port, requests(spread(texts), pair, strategy), 200)
            print(f"{strategy} answers an idle request in {idle:.1f} ms (median, over HTTP)")


if __name__ == "__main__":
    main(*sys.argv[1:])
