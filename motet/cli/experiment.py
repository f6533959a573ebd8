"""`motet experiment`"""

from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

from typer import Argument, Option, Typer

from motet.cli import evaluate
from motet.cli.options import URL, Models, Threads, Url
from motet_shared.errors import InputError

if TYPE_CHECKING:
    from motet_gateway.experiments.schema import Experiment

command = Typer(
    no_args_is_help=True,
    help="Compare models and strategies on a gateway's traffic. It needs its MOTET_ADMIN_KEY.",
)

Name = Annotated[str, Argument(help="The experiment's name.")]
Arms = Annotated[
    list[str] | None,
    Option(
        metavar="[NAME=]ARM[:WEIGHT]",
        help="A strategy, a model, MODEL@VERSION or MODEL/STRATEGY. Repeat it for each arm.",
    ),
]


@command.command()
def start(
    name: Name,
    arm: Arms = None,
    shadow: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]ARM", help="An arm that is run, but never served."),
    ] = None,
    pair: Annotated[str | None, Option(help="Such as zh-en. Default: every pair.")] = None,
    traffic: Annotated[float, Option(help="The share of users in it, up to 1.")] = 1.0,
    feedback_hours: Annotated[
        float | None, Option(help="How long a translation takes feedback. Default: 24.")
    ] = None,
    guard: Annotated[bool, Option(help="Drop an arm with clearly more errors or warnings.")] = True,
    url: Url = URL,
) -> None:
    """Start an experiment. To change its traffic share, repeat the command with another."""
    from motet.admin import call_gateway
    from motet.experiments import parse_arms
    from motet_gateway.experiments.schema import FEEDBACK_HOURS, Arm, Plan

    served = call_gateway("GET", f"{url.rstrip('/')}/models", list[dict[str, Any]])
    names = {each["name"] for each in served} - {s for each in served for s in each["strategies"]}
    arms = {key: Arm(**each) for key, each in parse_arms(arm or (), shadow or (), names).items()}
    hours = FEEDBACK_HOURS if feedback_hours is None else feedback_hours
    _change("PUT", _route(url, name), Plan(arms, pair, traffic, hours, guard))


@command.command("list")
def list_experiments(url: Url = URL) -> None:
    """List the experiments, and each pair's default strategy and model."""
    from motet.admin import call_gateway
    from motet.experiments import show_listing
    from motet_gateway.experiments.listing import Listing

    print(show_listing(call_gateway("GET", _route(url), Listing)))


@command.command()
def report(
    name: Name,
    json: Annotated[bool, Option("--json", help="Print the whole report as JSON.")] = False,
    url: Url = URL,
) -> None:
    """Show each arm's figures, and the verdict."""
    from motet.admin import call_gateway
    from motet.experiments import show_report
    from motet_gateway.experiments.report import Report

    found = call_gateway("GET", _route(url, name), Report)
    print(found.model_dump_json() if json else show_report(found))


@command.command()
def stop(name: Name, url: Url = URL) -> None:
    """Stop an experiment. Its report stays."""
    _change("DELETE", _route(url, name))


@command.command()
def drop(name: Name, arm: Annotated[str, Argument(help="The arm's name.")], url: Url = URL) -> None:
    """Send an arm no more traffic. Its users are spread over the other arms."""
    _change("DELETE", _route(url, name, "arms", arm))


@command.command()
def promote(
    name: Name, arm: Annotated[str, Argument(help="The arm's name.")], url: Url = URL
) -> None:
    """Stop an experiment, and make an arm's model and strategy the default."""
    promoted = _change("POST", _route(url, name, "promote"), {"arm": arm}).promoted_model
    if promoted:
        model, _, version = promoted.model.partition("@")
        steps = [f"`motet models default {model}`"] * (model != promoted.default)
        steps += [f"`motet models promote {promoted.model}`"] * (
            version not in ("", promoted.current)
        )
        if steps:
            print(f"Gateways now serve it. For other commands too, run {' and '.join(steps)}.")


@command.command()
def undo(name: Name, url: Url = URL) -> None:
    """Undo a promotion."""
    _change("DELETE", _route(url, name, "promote"))


@command.command()
def forget(name: Name, url: Url = URL) -> None:
    """Stop an experiment, and delete it with all its results."""
    _change("DELETE", _route(url, name, "results"))


@command.command()
def replay(
    test: Annotated[str, Option(metavar="FILE", help="Sentences with references.")],
    name: Annotated[str | None, Argument(help="An experiment whose arms to take.")] = None,
    arm: Arms = None,
    pair: Annotated[str | None, Option(help="Default: the experiment's.")] = None,
    models: Models = None,
    columns: Annotated[str | None, Option(help="The languages of a TSV's columns.")] = None,
    threads: Threads = None,
    url: Url = URL,
) -> None:
    """Compare arms offline on a test set, as `motet evaluate` does. The first is the baseline."""
    from motet.admin import call_gateway
    from motet.experiments import parse_arms
    from motet_gateway.experiments.report import Report
    from motet_gateway.experiments.schema import Arm
    from motet_models.versions.defaults import model_pairs

    pairs = model_pairs(models) if models else {}
    arms = [Arm(**each) for each in parse_arms(arm or (), (), pairs).values()]
    if name:
        plan = call_gateway("GET", _route(url, name), Report).experiment.plan
        arms, pair = [*plan.arms.values(), *arms], pair or plan.pair
    if len(arms) < 2:
        raise InputError("there is nothing to compare: name an experiment, or give --arm twice")
    if not pair:
        raise InputError("the test set's direction is not known: give --pair, such as zh-en")
    rows = [
        f"{each.model}/{each.strategy or 'best'}" if each.model else each.label for each in arms
    ]
    evaluate.command(
        pair=pair, test=test, models=models, columns=columns, strategy=rows, threads=threads
    )


def _route(url: str, *parts: str) -> str:
    return "/".join([url.rstrip("/"), "experiments", *(quote(part, safe="") for part in parts)])


def _change(method: str, route: str, body: object = None) -> "Experiment":
    from motet.admin import call_gateway
    from motet.experiments import describe
    from motet_gateway.experiments.schema import ChangedExperiment

    experiment = call_gateway(method, route, ChangedExperiment, body)
    print(f"{describe(experiment)}\n{experiment.effect}".strip())
    return experiment
