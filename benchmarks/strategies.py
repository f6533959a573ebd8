"""Every strategy of a model on a test set: `motet evaluate`'s scores in a fraction of its time.

python -m benchmarks.strategies MODELS zh-en test.tsv zh,en
"""

from collections.abc import Sequence
from pathlib import Path

import typer
from sacrebleu.metrics import CHRF

from benchmarks.runner import TestSetRunner
from motet import Translator
from motet.corpus import Example, read_corpus
from motet_models.bundle import Bundle


def main(models: Path, pair: str, test: str, columns: str) -> None:
    report(Bundle.open(models / pair), read_corpus(test, pair, columns))


def report(bundle: Bundle, test: Sequence[Example]) -> dict[str, float]:
    """Prints a table, and returns each strategy's BLEU."""
    scores = {}
    with Translator(bundle) as translator:
        runner = TestSetRunner(translator, bundle.card.pair, test)
        chrf = CHRF(references=[runner.references])
        print("| Strategy | BLEU | Case-sensitive | chrF | CPU ms a line |")
        for name, strategy in bundle.card.own_strategies.items():
            lists, seconds = runner.run(strategy)
            texts = runner.texts(lists)
            scores[name] = runner.bleu(texts)
            others = runner.bleu(texts, cased=True), chrf.corpus_score(texts, None).score
            figures = (f"{figure:.2f}" for figure in (scores[name], *others))
            cost = f"{1000 * seconds / len(texts):.1f}"
            print(f"| `{name}`", *figures, cost, sep=" | ", end=" |\n", flush=True)
    return scores


if __name__ == "__main__":
    typer.run(main)
