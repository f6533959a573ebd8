"""Parses arms from the command line, and formats experiments and their reports."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from motet.admin import format_table, format_time
from motet_gateway.experiments.listing import Listing
from motet_gateway.experiments.report import ArmReport, Latency, Report
from motet_gateway.experiments.schema import Experiment
from motet_shared.cards import ModelId
from motet_shared.errors import InputError


def parse_arms(
    served: Sequence[str], shadows: Sequence[str], models: Collection[str] = ()
) -> dict[str, dict[str, Any]]:
    """Arms from texts such as `fast`, `a=fast:3` and `b=hotel/fast`. The gateway checks the rest.

    A word on its own is a model if it is one of `models`, with or without a version.
    """
    arms: dict[str, dict[str, Any]] = {}
    for index, text in enumerate((*served, *shadows)):
        name, _, rest = text.rpartition("=")
        label, _, weight = rest.partition(":")
        name = name or label.strip("/").replace("/", "+")
        if name in arms:
            raise InputError(f"two arms are named {name}: name them, as in a={label}")
        model, has_slash, strategy = label.rpartition("/")
        if not has_slash and ModelId.parse(label).name in models:
            model, strategy = label, ""
        arms[name] = {key: one for key, one in (("model", model), ("strategy", strategy)) if one}
        try:
            arms[name] |= {"weight": float(weight or 1), "shadow": index >= len(served)}
        except ValueError:
            raise InputError(
                f"{weight!r} is not a weight: write a number, as in a=fast:3"
            ) from None
    return arms


def describe(experiment: Experiment) -> str:
    return f"{experiment.name}: {_arms(experiment)}; {_scope(experiment)}; {_status(experiment)}"


def show_listing(listing: Listing) -> str:
    effects = {name: f", {each.summary}" for name, each in listing.promotions.items()}
    rows = [
        [each.name, _arms(each), _scope(each), _status(each) + effects.get(each.name, "")]
        for each in listing.experiments
    ]
    defaults = ", ".join(f"{strategy} for {pair}" for pair, strategy in listing.defaults.items())
    table = format_table(["name", "arms", "traffic", "state"], rows) if rows else "No experiments."
    models = ", ".join(f"{model} for {pair}" for pair, model in listing.models.items())
    return f"{table}\n\nDefault strategy: {defaults}\nDefault model: {models}"


_ROWS: dict[str, Callable[[ArmReport], str | None]] = {
    "model": lambda arm: arm.model,
    "strategy": lambda arm: (arm.strategy or "default") + " (shadow)" * arm.shadow,
    "users": lambda arm: _number(arm.users),
    "requests": lambda arm: _number(arm.requests),
    "  without a user": lambda arm: _number(arm.anonymous),
    "ms: p50, p95, p99": lambda arm: _times(arm.latency_ms),
    "degraded": lambda arm: _number(arm.degraded_rate, ".1%"),
    "errors": lambda arm: _number(arm.error_rate, ".1%"),
    "texts with a warning": lambda arm: _number(arm.warning_rate, ".1%"),
    "ratings": lambda arm: _number(arm.ratings),
    "corrections": lambda arm: _number(arm.corrections),
    "users with feedback": lambda arm: _number(arm.feedback_users),
    "mean feedback": lambda arm: _number(arm.mean_feedback, ".3f"),
    "disagreement": lambda arm: _number(arm.disagreement_rate, ".1%"),
    "dropped": lambda arm: _number(arm.dropped if arm.shadow else None),
}


def show_report(report: Report) -> str:
    cells = {label: list(map(cell, report.arms.values())) for label, cell in _ROWS.items()}
    rows = [[label, *(each or "-" for each in row)] for label, row in cells.items() if any(row)]
    lines = [describe(report.experiment), "", format_table(["arm", *report.arms], rows), ""]
    lines += [
        f"{each.arm} - {each.against}: {each.difference:+.3f} ({each.low:+.3f} to {each.high:+.3f})"
        for each in report.intervals
        if each.difference is not None
    ]
    for votes in report.votes:
        wins = ", ".join(f"{count} for {arm}" for arm, count in votes.wins.items())
        lines.append(f"Blind votes: {wins}, {votes.ties} tied")
    if report.sample_ratio.alarm:
        lines.append(f"Sample-ratio alarm: p = {report.sample_ratio.p_value:.2g}")
    return "\n".join([*lines, report.verdict])


def _number(value: float | None, style: str = ",") -> str | None:
    return None if value is None else format(value, style)


def _times(times: Latency | None) -> str | None:
    return f"{times.p50:.1f}, {times.p95:.1f}, {times.p99:.1f}" if times else None


def _arms(experiment: Experiment) -> str:
    return ", ".join(
        f"{name}={arm.label}"
        + (" (shadow)" if arm.shadow else f":{arm.weight:g}")
        + " (dropped)" * (name in experiment.dropped)
        for name, arm in experiment.plan.arms.items()
    )


def _scope(experiment: Experiment) -> str:
    return f"{100 * experiment.plan.traffic:g}% of {experiment.plan.pair or 'every pair'}"


def _status(experiment: Experiment) -> str:
    if not experiment.stopped:
        return f"running since {format_time(experiment.started)}"
    promoted = f", {experiment.promoted} promoted" if experiment.promoted else ""
    return f"stopped {format_time(experiment.stopped)}{promoted}"
