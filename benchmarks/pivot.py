"""Translation through English, against a direct model of the pairs that two corpora imply.

    python -m benchmarks.pivot ar zh DATA/ar-en DATA/zh-en

Each folder has train.tsv and dev.tsv, with English last. Sentences whose English is in both
training files translate each other. Some are held out of every model to score on, and the direct
model learns the rest.
"""

import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.small_models import bleu, train_small
from motet.corpus import Example, read_corpus
from motet.translator import Translator
from motet_shared.languages import language

HELD_OUT, DIRECT_DEV = 800, 400


def _read(folder: str, name: str, pair: str, code: str) -> Sequence[Example]:
    return read_corpus(f"{folder}/{name}.tsv", pair, f"{code},en")


def main(source: str, target: str, first_folder: str, second_folder: str) -> None:
    into, out_of = f"{source}-en", f"en-{target}"
    first, first_dev = (_read(first_folder, name, into, source) for name in ("train", "dev"))
    second, second_dev = (_read(second_folder, name, out_of, target) for name in ("train", "dev"))
    sources = {each.references[0]: each.source for each in first}
    targets = {each.source: language(target).unify(each.references[0]) for each in second}
    shared = sorted(sources.keys() & targets.keys())
    if len(shared) < 2 * (HELD_OUT + DIRECT_DEV):
        raise SystemExit(f"the corpora share only {len(shared)} English sentences")
    random.Random(0).shuffle(shared)
    english, held = shared[:HELD_OUT], {*shared[:HELD_OUT]}
    texts, references = [sources[one] for one in english], [targets[one] for one in english]
    held.update(texts)
    first, second = (
        [each for each in corpus if held.isdisjoint((each.source, *each.references))]
        for corpus in (first, second)
    )
    direct = [Example(sources[one], (targets[one],)) for one in shared[HELD_OUT:]]
    direct = [each for each in direct if each.source not in held]

    with tempfile.TemporaryDirectory() as scratch:
        models = [
            train_small(Path(scratch), into, first, first_dev),
            train_small(Path(scratch), out_of, second, second_dev),
        ]
        own = train_small(
            Path(scratch), f"{source}-{target}", direct[DIRECT_DEV:], direct[:DIRECT_DEV]
        )
        with Translator(models) as pivoting, Translator(own) as translator:
            outputs = {
                f"direct, from {len(direct) - DIRECT_DEV:,} pairs": translator.translate(
                    texts, source, target
                ),
                "through English": pivoting.translate(texts, source, target),
                "from the true English": pivoting.translate(english, "en", target),
            }
    for title, output in outputs.items():
        print(f"{bleu(output, references, target):6.2f}  {title}")


if __name__ == "__main__":
    main(*sys.argv[1:])
