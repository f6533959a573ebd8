"""Every strategy of a model on a test set: `motet evaluate`'s scores in a fraction of its time.

python -m benchmarks.strategies MODELS zh-en test.tsv zh,en
"""

from pathlib import Path

import typer
from sacrebleu.metrics import CHRF

from benchmarks.trial import Trial
from motet import Translator
from motet.corpus import read_corpus
from motet_models.bundle import Bundle


def main(models: Path, pair: str, test: str, columns: str) -> None:
    bundle = Bundle.open(models / pair)
    with Translator(bundle) as translator:
        trial = Trial(translator, pair, read_corpus(test, pair, columns))
        print("| Strategy | BLEU | Case-sensitive | chrF | CPU ms a line |")
        for name, strategy in bundle.card.strategies.items():
            lists, seconds = trial.run(strategy)
            texts = trial.texts(lists)
            chrf = CHRF().corpus_score(texts, [trial.references]).score
            figures = (
                trial.bleu(texts),
                trial.bleu(texts, cased=True),
                chrf,
                1000 * seconds / len(texts),
            )
            print(
                f"| `{name}`",
                *(f"{figure:.2f}" for figure in figures),
                sep=" | ",
                end=" |\n",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
