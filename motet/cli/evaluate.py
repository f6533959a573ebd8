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
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME[@VERSION]", help="Repeat it to compare. Default: the pair's default."),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        Option(help="Repeat it for more: the first is the baseline. Default: all."),
    ] = None,
    speech: Annotated[bool, Option("--speech", help="The sources are recogniser output.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON in place of the table.")] = False,
    record: Annotated[
        str | None,
        Option(metavar="LABEL", help="Keep each BLEU under this label, for `motet models list`."),
    ] = None,
    threads: Threads = None,
) -> None:
    """Score strategies, models or versions side by side on a test set."""
    from motet.corpus.reader import read_with_warning
    from motet.evaluation import Evaluation, json_report, report
    from motet.starter import starter_models
    from motet.translator import Translator
    from motet_models.versions.folder import ModelFolder
    from motet_shared.cards import ModelId

    examples = read_with_warning(test, pair, columns, encoding)
    evaluation = Evaluation(pair, examples)
    models, rows = models or starter_models(), strategy or []
    if model and len(model) > 1:
        rows = [f"{each}/{name}" for each in model for name in rows or ["best"]]
    with Translator(models, threads) as translator:
        results = evaluation.run(translator, rows, speech, model[0] if model else None)
    for result in results if record else ():
        scored, name = ModelId.parse(result.model), result.strategy.rpartition("/")[2]
        label = f"{record} BLEU" + f" ({name})" * (name != "best")
        ModelFolder(models / scored.name).record_scores(
            scored.version, {label: result.scores["BLEU"]}
        )
    if json:
        about = {"model": results[0].model, "lines": len(examples)}
        print(json_report(results, evaluation.signatures(), **about))
    else:
        print(report(results, evaluation.signatures()))
