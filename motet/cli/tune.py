"""`motet tune`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from motet.cli.options import DevColumns, DevEncoding, RequiredModels, canonical_pair
from motet.cli.train import report


def command(
    models: RequiredModels,
    pair: Annotated[str, Option(help="The source and target languages, such as zh-en.")],
    dev: Annotated[str, Option(metavar="FILE", help="Pairs that the model was not trained on.")],
    name: Annotated[str | None, Option(help="The model's name. Default: the pair.")] = None,
    strategies: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A TOML file of strategies to add and tune. Without it, every weight is tuned.",
        ),
    ] = None,
    columns: DevColumns = None,
    encoding: DevEncoding = "utf-8",
    reference_length: Annotated[
        Literal["closest", "shortest"],
        Option(help="Which of several references sets BLEU's brevity penalty."),
    ] = "closest",
    optimizer: Annotated[
        Literal["mert", "simplex", "mira"], Option(help="The algorithm that fits the weights.")
    ] = "mert",
    seed: Annotated[
        int, Option(envvar="MOTET_SEED", min=0, help="The same seed and input give the same model.")
    ] = 0,
) -> None:
    """Tune a trained model again, or add strategies to it, as a new version."""
    from motet.corpus import read_corpus
    from motet.training.dev_overlap import refuse_trained_dev
    from motet.training.naming import model_name
    from motet.training.progress import ConsoleProgress
    from motet.training.selection import MIN_DEV_PAIRS, PairFilter
    from motet.tuning import retune
    from motet_models.bundle import Bundle
    from motet_shared.errors import InputError

    pair, progress = canonical_pair(pair), ConsoleProgress()
    corpus = read_corpus(dev, pair, columns, encoding, progress.note)
    [examples] = PairFilter("dev set", MIN_DEV_PAIRS).corpora([corpus])
    name = model_name(name, pair)
    if (in_use := Bundle.open(models / name)).card.pair != pair:
        raise InputError(f"{name} translates {in_use.card.pair}: give that as --pair")
    refuse_trained_dev(in_use, examples)
    with progress.stage("Tuning"):
        model = retune(
            models,
            name,
            examples,
            strategies=strategies,
            shortest=reference_length == "shortest",
            optimizer=optimizer,
            seed=seed,
            progress=progress.note if strategies else progress.detail,
            note=progress.note,
        )
    report(model)
