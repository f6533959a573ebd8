"""What the normalizer costs, and what it loses of a perfect translation.

python -m benchmarks.text TRAIN.tsv DEV.tsv     (columns: Chinese, English)
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time

from sacrebleu import corpus_bleu

from motet.corpus import read_corpus
from motet_models.bundle import Draft
from motet_services.normalizer.service import Normalizer
from motet_services.normalizer.training import prepare_corpus
from motet_shared.documents import Document, FinishOptions, PrepareOptions, TranslatedDocument
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest
from motet_shared.symbols import marker
from motet_shared.text import target_tokens


@contextmanager
def timed(name: str, count: int = 1) -> Iterator[None]:
    start = process_time()
    yield
    print(f"  {name}: {(process_time() - start) / count * 1000:.3f} ms of CPU")


def perfect(document: Document, target: str, reference: str) -> TranslatedDocument:
    """The reference as a decoder would give it: lower-cased tokens, and markers for spans."""
    markers = {
        span.text.lower(): marker(span.position)
        for sentence in document.sentences
        for span in sentence.spans
    }
    tokens = [markers.get(token, token) for token in target_tokens(target, reference)]
    return TranslatedDocument(document, tuple(NBest.of([tokens]) for _ in document.sentences))


def measure(draft: Draft, train_file: str, dev_file: str) -> None:
    pair = draft.card.pair
    target = language(parse_pair(pair)[1])
    train, dev = (read_corpus(file, pair, "zh,en") for file in (train_file, dev_file))
    pairs = [(example.source, example.references[0]) for example in train]
    sources = [example.source for example in dev]
    references = [example.references[0] for example in dev]
    prepare_corpus(draft, pairs[::50])  # compiles
    with timed(f"prepare {len(pairs):,} training pairs"):
        prepare_corpus(draft, pairs)

    normalizer = Normalizer(draft)
    documents = normalizer.prepare(PrepareOptions(split=False), sources)
    items = [
        perfect(each, target.code, text) for each, text in zip(documents, references, strict=True)
    ]
    outputs = [finished.text for finished in normalizer.finish(FinishOptions(), items)]
    for name, lowercase in (("lower-cased", True), ("case-sensitive", False)):
        bleu = corpus_bleu(
            outputs, [references], lowercase=lowercase, tokenize=target.bleu_tokenizer
        )
        print(f"  round-trip BLEU, {name}: {bleu.score:.2f}")

    with timed("prepare a line", len(dev)):
        normalizer.prepare(PrepareOptions(), sources)
    with timed("finish a line", len(dev)):
        normalizer.finish(FinishOptions(), items)
    long_text = " ".join(source for source, _ in pairs)
    for length in (10_000, 100_000):
        with timed(f"prepare {length:,} characters"):
            normalizer.prepare(PrepareOptions(), [long_text[:length]])


def main(train_file: str, dev_file: str) -> None:
    for pair in ("zh-en", "en-zh"):
        print(pair)
        with tempfile.TemporaryDirectory() as scratch, Draft.begin(Path(scratch), pair) as draft:
            measure(draft, train_file, dev_file)


if __name__ == "__main__":
    main(*sys.argv[1:])
