"""What number rules, text-to-digit, truecasing and dropping unknown words do to `phrase`.

    python -m benchmarks.preprocessing zh-en train.tsv dev.tsv --columns zh,en [VARIANT ...]

It trains on 20,000 pairs, and scores 3,000 others of the corpus. Each variant is recipe options
between spaces. A value counts as changed if the output lacks it, though the reference has it.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.ablation import without
from benchmarks.small_models import HELD_OUT, bleu, train_small
from motet.corpus import Example, read_corpus
from motet.training.selection import PairFilter, hold_out
from motet.translator import Translator
from motet_models.bundle import Bundle
from motet_shared.languages import language, parse_pair
from motet_shared.numerals.finder import QUANTITY_KINDS
from motet_shared.text.parallel import SharedSpanFinder

VARIANTS = ("numbers=none", "numbers=options", "decoders=phrase@digits")


def report(title: str, model: Bundle, test: Sequence[Example], drop_unknown: bool = False) -> None:
    source, target = parse_pair(model.card.pair)
    [system], shared = model.card.systems, SharedSpanFinder(language(source), language(target))
    with Translator(model) as translator:
        sources = [each.source for each in test]
        found = translator.translations(sources, source, target, system, drop_unknown=drop_unknown)

    def values(text: str, translation: str) -> set[object]:
        return {span.value for span in shared(text, translation)[0] if span.kind in QUANTITY_KINDS}

    wanted = [(values(each.source, each.references[0]), each.source) for each in test]
    changed = [
        output
        for (own, text), output in zip(wanted, found, strict=True)
        if own and not own <= values(text, output.text)
    ]
    silent = sum(not any(w.kind in ("number", "currency") for w in one.warnings) for one in changed)
    score = bleu([each.text for each in found], [each.references[0] for each in test], target)
    print(
        f"{score:6.2f}  {len(changed):3} of {sum(bool(own) for own, _ in wanted)} lines change a "
        f"value, {silent:3} with no warning  {title}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pair", "corpus", "dev"):
        parser.add_argument(name)
    parser.add_argument("variants", nargs="*", default=VARIANTS)
    parser.add_argument("--columns")
    parser.add_argument("--out", type=Path, help="A folder that keeps the models.")
    given = parser.parse_intermixed_args()
    corpus, dev = (read_corpus(one, given.pair, given.columns) for one in (given.corpus, given.dev))
    [corpus], test = hold_out(PairFilter().corpora([corpus]), HELD_OUT, seed=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.out or Path(scratch)
        model = train_small(folder / "baseline", given.pair, corpus, dev)
        report("baseline", model, test)
        report("--drop-unknown", model, test, drop_unknown=True)
        report("no truecaser", without(model, "case-"), test)
        for variant in filter(None, given.variants):
            options = dict(each.split("=") for each in variant.split())
            report(variant, train_small(folder / variant, given.pair, corpus, dev, **options), test)


if __name__ == "__main__":
    main()
