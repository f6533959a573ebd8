"""`motet engine`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from motet.cli.options import DevColumns, DevEncoding, Pair, RequiredModels, canonical_pair
from motet_shared.errors import InputError

command = Typer(no_args_is_help=True, help="Add, list and remove other translation servers.")

Name = Annotated[str, Argument(help="The engine's name, which is also its strategy's.")]
Within = Annotated[
    str | None,
    Option("--in", metavar="MODEL", help="Which of the pair's models. Default: its default one."),
]


def _model_name(models: Path, pair: str, within: str | None) -> str:
    from motet_models.versions.defaults import default_models, model_pairs

    pairs = model_pairs(models)
    if within and pairs.get(within) != pair:
        raise InputError(f"{models} has no {pair} model named {within[:64]!r}: correct --in")
    return within or default_models(models, pairs).get(pair, pair)


@command.command()
def add(
    name: Name,
    models: RequiredModels,
    pair: Pair,
    url: Annotated[str, Option(help="The server, such as https://api.deepl.com.")],
    api: Annotated[Literal["libretranslate", "deepl", "openai"], Option(help="What it speaks.")],
    within: Within = None,
    model: Annotated[
        str | None, Option(help="For openai: the model to ask for. Default: the server's only one.")
    ] = None,
    concurrency: Annotated[
        int, Option(min=1, max=64, help="Requests that one process may have under way.")
    ] = 4,
    dev: Annotated[
        str | None,
        Option(
            metavar="FILE", help="Pairs to tune the combination on. The engine gets their text."
        ),
    ] = None,
    columns: DevColumns = None,
    encoding: DevEncoding = "utf-8",
    no_check: Annotated[
        bool, Option("--no-check", help="Do not test the URL and the key first.")
    ] = False,
) -> None:
    """Make a server one of a model's systems, or change one that is.

    It gets text only from the strategies NAME, NAME-combined and NAME-second-opinion.
    Its key is never stored. Wherever Motet runs, set MOTET_ENGINE_KEYS="https://host=KEY ...".
    """
    from motet.corpus import read_corpus
    from motet.training.dev_overlap import refuse_trained_dev
    from motet.training.progress import ConsoleProgress
    from motet.training.selection import MIN_DEV_PAIRS, PairFilter
    from motet.tuning.engine_plans import strategies_of
    from motet.tuning.engines import add_engine
    from motet_models.bundle import Bundle
    from motet_services.engines.settings import Engine

    if model and api != "openai":
        raise InputError("--model is for --api openai: take it out")
    engine, examples = Engine(api, url, model, concurrency), []
    within = _model_name(models, pair, within)
    if dev is not None:
        corpus = read_corpus(dev, pair, columns, encoding)
        examples += PairFilter("dev set", MIN_DEV_PAIRS).corpora([corpus])[0]
        refuse_trained_dev(Bundle.open(models / within), examples)
    report = ConsoleProgress().note
    added = add_engine(models, within, name, engine, examples, check=not no_check, report=report)
    print(f"Wrote {added.folder.parent}, version {added.card.version}")
    print(f"These strategies send text to {name}: {', '.join([name, *strategies_of(name)])}")


@command.command("list")
def list_engines(
    models: RequiredModels,
    pair: Annotated[str | None, Option(help="Only this pair's, such as zh-en.")] = None,
) -> None:
    """List each model's engines, and the strategies that send them text."""
    from motet.admin import format_table
    from motet_models.bundle import open_models
    from motet_services.engines.settings import key_for, load_engines

    rows = [
        [
            bundle.card.name,
            name,
            engine.api + (f" {engine.model!r}" if engine.model else ""),
            engine.url,
            "set" if key_for(engine.url) else "none",
            ", ".join(key for key, one in bundle.card.strategies.items() if name in one.systems),
        ]
        for bundle in open_models(models)
        if not pair or bundle.card.pair == canonical_pair(pair)
        for name, engine in load_engines(bundle).items()
    ]
    header = ["model", "engine", "API", "URL", "key", "strategies"]
    print(format_table(header, rows) if rows else "No engines.")


@command.command()
def remove(name: Name, models: RequiredModels, pair: Pair, within: Within = None) -> None:
    """Remove an engine and its strategies, as a new version."""
    from motet.tuning.engines import remove_engine

    model = remove_engine(models, _model_name(models, pair, within), name)
    print(f"Wrote {model.folder.parent}, version {model.card.version}")
