"""Translation memories: corrections on two gateways, the gain in BLEU, and a large memory's cost.

python -m benchmarks.memory corrections MODELS TEST.tsv
python -m benchmarks.memory gain MODELS TRAIN.tsv TEST.tsv [SIZE ...]
python -m benchmarks.memory scale MODELS TRAIN.tsv TEST.tsv [PAIRS]
python -m benchmarks.memory corpus MODELS DEV.tsv

The files have a column of Chinese and one of English.
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import httpx
import psutil
from msgspec.structs import replace
from sacrebleu.metrics import BLEU

from benchmarks.fleet.servers import Server, cpu_seconds, running
from motet import Translator
from motet.corpus import read_corpus
from motet_models.bundle import open_models
from motet_models.rescore.attested import AttestedTranslations
from motet_shared.meaning.contracts import CheckOptions
from motet_shared.stages import CHECK, DECODE, candidates
from motet_shared.text import target_tokens

_LANGUAGES = {"source": "zh", "target": "en"}
_CORRECTIONS = 100
_TIMED_SENTENCES = 500


def corrections(models: str, test_file: str) -> None:
    """Each is sent to one gateway and asked of another at once. Then both are killed."""
    pairs = [*{source: target for source, target in _pairs(test_file) if len(source) > 8}.items()]
    pairs = pairs[:_CORRECTIONS]

    def post(server: Server, path: str, **body: object) -> dict[str, str]:
        reply = client.post(f"http://127.0.0.1:{server.port}{path}", json=body)
        return dict(reply.raise_for_status().json())

    def translate(server: Server, text: str) -> dict[str, str]:
        return post(server, "/translate", q=text, memory="own", **_LANGUAGES)

    with (
        tempfile.TemporaryDirectory() as folder,
        httpx.Client(trust_env=False, timeout=60) as client,
    ):
        options = "serve", Path(models), f"--store={folder}/store.sqlite"
        with running(*options) as first, running(*options) as second:
            post(first, "/memories/own/pairs", pairs=[], **_LANGUAGES)
            seconds = []
            for source, target in pairs:
                served, started = translate(first, source), time.perf_counter()
                post(first, "/feedback", id=served["id"], correction=target)
                if translate(second, source)["translatedText"] == target:
                    seconds.append(time.perf_counter() - started)
            for server in (first, second):
                server.named("serve")[0].kill()
        print(f"{len(seconds)} of {len(pairs)} came back from the other gateway:")
        print(f"median {median(seconds):.3f} s, slowest {max(seconds):.3f} s after being sent")
        with running(*options) as third:
            kept = sum(translate(third, each)["translatedText"] == right for each, right in pairs)
        print(f"{kept} came back after kill -9")


def gain(models: str, train_file: str, test_file: str, *sizes: str) -> None:
    pairs, (sources, references) = _pairs(train_file), zip(*_pairs(test_file), strict=True)
    with tempfile.TemporaryDirectory() as folder, Translator(models) as translator:
        memory = translator.memory("own", Path(folder, "store"))
        for size in sorted(map(int, sizes)) or (0, 100, 1000, len(pairs)):
            memory.add(pairs[:size], "zh", "en")
            found = translator.translations(sources, "zh", "en", "best", memory=memory)
            bleu = BLEU(lowercase=True).corpus_score([each.text for each in found], [references])
            exact = sum(bool(each.memory and each.memory.match == "exact") for each in found)
            print(f"{size:,} pairs: BLEU {bleu.score:.2f}, {exact} exact matches", flush=True)


def scale(models: str, train_file: str, test_file: str, size: str = "500000") -> None:
    """All times are CPU time, of every thread and child process."""
    process = psutil.Process()
    with tempfile.TemporaryDirectory() as folder, Translator(models) as translator:
        file, memory = Path(folder, "pairs.tsv"), translator.memory("own", Path(folder, "store"))
        file.write_text(
            "".join(f"{a}\t{b}\n" for a, b in _distinct(train_file, int(size))), "utf-8"
        )
        started = sum(process.cpu_times()[:4])
        memory.import_file(file, "zh", "en")
        seconds, stored = (
            sum(process.cpu_times()[:4]) - started,
            Path(folder, "store").stat().st_size,
        )
        print(f"import: {memory.sizes()} in {seconds:.0f} s, {stored / 1e6:.0f} MB", flush=True)

        texts = [source for source, _ in _pairs(test_file)]
        prepared = zip(texts, translator.prepare("zh-en", texts), strict=True)
        texts = [text for text, each in prepared if len(each.sentences) == 1][:_TIMED_SENTENCES]
        (small := translator.memory("small", Path(folder, "store"))).add([("好", "OK")], "zh", "en")
        translator.translate(["好。你好吗？", *texts[:20]], "zh", "en", memory=small)
        started, before = cpu_seconds(process), process.memory_info().rss
        memory.search(limit=1)
        seconds, grown = cpu_seconds(process) - started, process.memory_info().rss - before
        print(f"first use: {seconds:.1f} s, {grown / 1e6:.0f} MB more in RAM", flush=True)

        for strategy in ("fast", "best"):
            spent: dict[bool, list[float]] = {False: [], True: []}
            translator.translate(texts[:50], "zh", "en", strategy, memory=memory)
            for text in texts:
                for uses, times in spent.items():
                    started = time.process_time()
                    translator.translate(
                        text, "zh", "en", strategy, memory=memory if uses else None
                    )
                    times.append(1000 * (time.process_time() - started))
            without, within = mean(spent[False]), mean(spent[True])
            print(
                f"{strategy}, one at a time: {without:.2f} ms, and {within:.2f} with it", flush=True
            )
            batches = []
            for each in (None, memory):
                started = time.process_time()
                translator.translate(texts, "zh", "en", strategy, memory=each)
                batches.append(1000 * (time.process_time() - started) / len(texts))
            print(f"{strategy}, as a list: {batches[0]:.2f} ms, and {batches[1]:.2f} with it")


def corpus(models: str, dev_file: str) -> None:
    """`fast` with and without the corpus's translations, on the sentences that the corpus has."""
    with Translator(models) as translator:
        for bundle in open_models(Path(models)):
            pair, examples = bundle.card.pair, read_corpus(dev_file, bundle.card.pair, "zh,en")
            documents = translator.prepare(pair, [each.source for each in examples])
            lines = [
                (document.sentences[0], target_tokens(pair[3:], example.references[0]))
                for document, example in zip(documents, examples, strict=True)
                if len(document.sentences) == 1 and not document.sentences[0].spans
            ]
            found = AttestedTranslations(bundle).find([sentence.tokens for sentence, _ in lines])
            sentences, references = zip(*(lines[at] for at in found), strict=True)
            decoding = replace(bundle.card.strategies["fast"].decodings[0], nbest=20)
            lists = translator.call(DECODE, pair, decoding, sentences)
            for prefers in (False, True):
                items = candidates(sentences, {"": lists}, [""])
                checked = translator.call(CHECK, pair, CheckOptions(1, prefers), items)
                answers = [tuple(each.nbest.hypothesis(0)) for each in checked]
                kept = sum(map(list.__contains__, found.values(), answers))
                texts = [*map(" ".join, answers)], [[*map(" ".join, references)]]
                bleu = BLEU(tokenize="none", force=True).corpus_score(*texts).score
                print(f"{pair}, rule {prefers}: {kept} of {len(found)} as there, BLEU {bleu:.1f}")


def _pairs(file: str) -> list[tuple[str, str]]:
    return [(each.source, each.references[0]) for each in read_corpus(file, "zh-en", "zh,en")]


def _distinct(file: str, count: int) -> list[tuple[str, str]]:
    """The file's own pairs, and then two of its short ones at a time, joined as one sentence."""
    pairs, chance = dict(_pairs(file)), random.Random(0)
    short = [(source, target) for source, target in pairs.items() if len(source) <= 10]
    while len(pairs) < count:
        first, second = chance.sample(short, 2)
        pairs[f"{first[0][:-1]}，{second[0]}"] = f"{first[1][:-1]}, {second[1]}"
    return [*pairs.items()][:count]


if __name__ == "__main__":
    commands = {each.__name__: each for each in (corrections, gain, scale, corpus)}
    commands[sys.argv[1]](*sys.argv[2:])
