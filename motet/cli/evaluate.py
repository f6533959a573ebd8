"""`motet evaluate`"""

from typing import Annotated

from typer import Option

from motet.cli.options import Models, Threads


def command(
    pair: Annotated[str, Option(envvar="MOTET_PAIR", help="The direction, such as zh-en.")],
    test: Annotated[
        str,
        Option(
            metavar="FILE",
            help="A TSV file, or aligned files joined by commas: the source, then references.",
        ),
    ],
    models: Models = None,
    columns: Annotated[
        str | None, Option(help="The languages of a TSV's columns. Default: the pair's order.")
    ] = None,
    strategy: Annotated[
        list[str] | None, Option(help="One to score; repeat it for more. Default: all.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Score strategies side by side on a test set."""
    from motet.corpus import read_corpus
    from motet.evaluation import Evaluation, report
    from motet.starter import starter_models
    from motet.translator import Translator

    evaluation = Evaluation(pair, read_corpus(test, pair, columns))
    with Translator(models or starter_models(), threads) as translator:
        results = evaluation.run(translator, strategy or ())
    print(report(results, evaluation.signatures()))
