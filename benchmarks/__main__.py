"""The headline benchmarks and their plots, in one run.

    python -m benchmarks [DATA]

DATA holds train.tsv, dev.tsv and test.tsv. Without it, they are a split of the starter corpus.
"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import decoding, plots, serving, strategies
from benchmarks.data import write_starter_split
from benchmarks.moses2 import Moses2
from benchmarks.training import timed_training
from motet import Translator
from motet.corpus import read_corpus
from motet.moses.importer import import_moses
from motet_models.bundle import Bundle


def main(
    data: Annotated[Path | None, typer.Argument(exists=True, file_okay=False)] = None,
    pair: str = "zh-en",
    columns: str = "zh,en",
    out: Annotated[Path, typer.Option(help="For the models and the plots.")] = Path("results"),
    models: Annotated[Path | None, typer.Option(help="Measure these, and train none.")] = None,
    moses2: Annotated[Path | None, typer.Option(help="The peer's program.")] = None,
    moses_model: Annotated[
        Path | None, typer.Option(help="A folder with moses.ini and tokenised short.zh, long.zh.")
    ] = None,
) -> None:
    if bool(moses2) != bool(moses_model):
        raise typer.BadParameter("give both --moses2 and --moses-model, or neither")
    out.mkdir(parents=True, exist_ok=True)
    data = data or write_starter_split(out / "data")
    test = read_corpus(str(data / "test.tsv"), pair, columns)
    texts = [example.source for example in test]

    if not models:
        print("## Training\n\n| Recipe | Seconds | CPU seconds | GB |")
        models = out / "models"
        timed_training("`phrase` alone", data, pair, columns, out / "phrase", "--decoders=phrase")
        timed_training("`default`", data, pair, columns, models)
    bundle = Bundle.open(models / pair)

    print("\n## Quality\n")
    quality = strategies.report(bundle, test)

    with tempfile.TemporaryDirectory() as scratch:
        print("\n## Decoding")
        if moses2 and moses_model:
            peer = Moses2(moses2, moses_model / "moses.ini", Path(scratch))
            imported = import_moses(moses_model / "moses.ini", pair, Path(scratch))
            short, long = (moses_model / f"{name}.{pair[:2]}" for name in ("short", "long"))
            curves = {text.name: decoding.report(peer, imported, text) for text in (short, long)}
            peers = serving.measure_peer(peer, short.read_text("utf-8").splitlines())
        else:
            curves = {"test.tsv": decoding.report_alone(bundle, _tokenised(bundle, texts))}
            peers = {}
    print("\n## Serving\n")
    latencies = serving.report(models, bundle.card, texts, peers)

    plots.score_against_speed(curves, out / "score-speed.svg")
    plots.quality_against_latency(quality, latencies, out / "quality-latency.svg")
    print(f"\nThe plots are in {out}")


def _tokenised(bundle: Bundle, texts: list[str]) -> list[str]:
    with Translator(bundle) as translator:
        documents = translator.prepare(bundle.card.pair, texts)
    return [" ".join(each.tokens) for document in documents for each in document.sentences]


typer.run(main)
