"""The two trade-offs, as SVG files."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from benchmarks.decoding import Curves

_NAMED = ("fast", "best", "select", "mbr", "pool")


def score_against_speed(texts: Mapping[str, Curves], file: Path) -> None:
    figure = Figure((5 * len(texts), 3.6), layout="constrained")
    for place, (name, curves) in enumerate(texts.items(), 1):
        axes = figure.add_subplot(1, len(texts), place, title=name)
        for decoder, points in curves.items():
            speeds, scores = [each.speed for each in points], [each.score for each in points]
            axes.plot(speeds, scores, "o-", label=decoder)
            for point in points:
                _label(axes, str(point.pop_limit), point.speed, point.score)
        _finish(axes, "Words a second, on one thread, by pop limit", "Mean model score")
    _save(figure, file)


def quality_against_latency(
    bleu: Mapping[str, float], milliseconds: Mapping[str, float], file: Path
) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot()
    alone = [name for name in bleu if name == "fast" or f"{name}-rescored" in bleu]
    rescored = [name for name in bleu if name.endswith("-rescored")]
    combined = [name for name in bleu if name not in alone + rescored]
    for kind, names in (("One decoder", alone), ("Rescored", rescored), ("Combined", combined)):
        axes.scatter(
            [milliseconds[name] for name in names], [bleu[name] for name in names], label=kind
        )
    for name in bleu:
        if name in alone or name in _NAMED:
            _label(axes, name, milliseconds[name], bleu[name])
    _finish(axes, "Median milliseconds for a sentence over HTTP, when idle", "BLEU")
    _save(figure, file)


def _label(axes: Axes, text: str, x: float, y: float) -> None:
    axes.annotate(text, (x, y), xytext=(4, 4), textcoords="offset points", fontsize=8)


def _finish(axes: Axes, across: str, up: str) -> None:
    axes.set(xscale="log", xlabel=across, ylabel=up)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.margins(0.1)
    axes.grid(alpha=0.3)
    axes.legend()


def _save(figure: Figure, file: Path) -> None:
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "motet"}):
        figure.savefig(file, metadata={"Date": None, "Creator": None})
