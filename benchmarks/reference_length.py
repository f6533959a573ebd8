"""What tuning for the shortest reference does, under either brevity penalty.

    python -m benchmarks.reference_length MODELS PAIR DEV TEST [--system phrase]

DEV and TEST need several references. Each row tunes a copy of the system again, as
`--set reference-length=...` would.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.retuning import decoded_statistics, retune_system, scratch_draft
from motet.corpus import read_corpus
from motet.tuning.dev_set import split_dev
from motet_models.optimize.bleu import LENGTH, REFERENCE_LENGTH, corpus_bleu

PENALTIES = {"closest": False, "shortest": True}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    for name in ("pair", "dev", "test"):
        parser.add_argument(name)
    parser.add_argument("--system", default="phrase")
    given = parser.parse_args()
    dev, test = (read_corpus(file, given.pair) for file in (given.dev, given.test))
    print("| Tuned for | BLEU, closest | BLEU, shortest | Length, of closest | Of shortest |")
    print("| --- | --- | --- | --- | --- |")
    for name, shortest in PENALTIES.items():
        with scratch_draft(given.models / given.pair) as draft:
            tuning, *tests = (
                split_dev(draft, [given.system], examples, by, np.random.default_rng(0)).full
                for examples, by in ((dev, shortest), (test, False), (test, True))
            )
            retune_system(draft, given.system, tuning)
            found = decoded_statistics(draft, given.system, *tests)
        cells = [f"{corpus_bleu(each):.2f}" for each in found]
        cells += [f"{one[:, LENGTH].sum() / one[:, REFERENCE_LENGTH].sum():.3f}" for one in found]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
