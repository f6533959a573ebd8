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
    encoding: Annotated[str, Option(help="That of the test files, such as gb18030.")] = "utf-8",
    strategy: Annotated[
        list[str] | None,
        Option(help="Repeat it for more: the first is the baseline. Default: all."),
    ] = None,
    speech: Annotated[bool, Option("--speech", help="The sources are recogniser output.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON in place of the table.")] = False,
    threads: Threads = None,
) -> None:
    """Score strategies side by side on a test set."""
    from motet.corpus import read_corpus
    from motet.evaluation import Evaluation, json_report, report
    from motet.starter import starter_models
    from motet.translator import Translator
    from motet_shared.cards import ModelId
    from motet_shared.languages import parse_pair

    examples = read_corpus(test, pair, columns, encoding)
    evaluation = Evaluation(pair, examples)
    with Translator(models or starter_models(), threads) as translator:
        results = evaluation.run(translator, strategy or (), speech)
        model = str(ModelId.of(translator.card(*parse_pair(pair))))
    if json:
        print(json_report(results, evaluation.signatures(), model=model, lines=len(examples)))
    else:
        print(report(results, evaluation.signatures()))
