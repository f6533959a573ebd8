"""The tables of docs/methods.md: what each method does to one baseline.

    python -m benchmarks.methods options DATA ["OPTION=VALUE ..."]...
    python -m benchmarks.methods systems DATA [SYSTEM]...

DATA is a folder with train.tsv and dev.tsv. Without further arguments, every row is measured.
"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.methods.baseline import Baseline, Variant
from motet.corpus import read_corpus, read_lines
from motet.training.inputs import AuxiliaryData
from motet.tuning.plans import ALL, plan_model
from motet_models.rescore.features import FEATURE_SETS
from motet_models.search.storage import DECODERS

OPTIONS = (
    *(f"aligners={name}" for name in ("ibm1", "hmm", "ibm3", "ibm4", "itg", "discriminative")),
    "aligners=agreement,ibm4",
    *(f"heuristics={name}" for name in ("intersection", "grow", "grow-diag", "grow-diag-final")),
    *("heuristics=union", "heuristics=grow-diag-final-and,intersection,union", "two-step=true"),
    *("segmentations=segmenter,characters", "split-hyphens=true", "names=true"),
    *("phrase-length=3", "phrase-length=0", "table-limit=5", "table-limit=40"),
    *("lm-order=3", "lm-order=7", "jump-limit=3", "fold-dev=true"),
    *(f"optimizer={name}" for name in ("mert", "simplex", "mira")),
    *("dictionary=true", "stems=4", "class-lm=true", "prune=true"),
)
VIEWS = ("characters", "pinyin", "char-pinyin", "bandore", "smr")
SYSTEMS = (*DECODERS, *(f"phrase@{view}" for view in VIEWS))
MEMBERS = ("phrase", "phrase-rtl", "btg-bound", "hiero")
"""The systems that are combined."""

Rows = Annotated[list[str] | None, typer.Argument()]
app = typer.Typer(help=__doc__)


def _baseline(data: Path, pair: str, columns: str) -> Baseline:
    corpus, dev = (read_corpus(f"{data}/{name}.tsv", pair, columns) for name in ("train", "dev"))
    return Baseline(pair, corpus, dev)


def _report(name: str, bleu: float, baseline: float) -> None:
    print(f"{bleu:6.2f} {bleu - baseline:+6.2f}  {name}", flush=True)


@app.command()
def options(
    data: Path,
    rows: Rows = None,
    pair: str = "zh-en",
    columns: str = "zh,en",
    target_text: Path | None = None,
) -> None:
    """Each row keeps the baseline's weights, unless it brings a feature or names an optimizer."""
    baseline = _baseline(data, pair, columns)
    with baseline.variant([]) as model:
        weights, bleu = model.tune("phrase", {}), model.bleu("phrase")
    _report("the baseline", bleu, bleu)
    for row in rows or OPTIONS:
        with baseline.variant(row.split()) as model:
            uses_optimizer = "optimizer=" in row
            model.tune("phrase", {} if uses_optimizer else weights, uses_optimizer)
            _report(row, model.bleu("phrase"), bleu)
    if target_text:
        with baseline.variant([], AuxiliaryData([*read_lines(target_text)])) as model:
            model.tune("phrase", weights)
            _report("--target-text", model.bleu("phrase"), bleu)


@app.command()
def systems(data: Path, rows: Rows = None, pair: str = "zh-en", columns: str = "zh,en") -> None:
    """Each system is tuned as the baseline is. Without rows, the strategies follow."""
    decoders = f"decoders=phrase,{','.join(rows or SYSTEMS)}"
    with _baseline(data, pair, columns).variant([decoders, f"rescorer-models={not rows}"]) as model:
        scores = {}
        for system in model.systems:
            model.tune(system, {})
            scores[system] = model.bleu(system)
            _report(system, scores[system], scores["phrase"])
        if not rows:
            _strategies(model, scores["phrase"])


def _strategies(model: Variant, baseline: float) -> None:
    """The papers' combinations rescore by I²R's features, since CASIA does not give its own."""
    plans = {features: plan_model(MEMBERS, "default", [ALL], features) for features in FEATURE_SETS}
    for features, named in plans.items():
        for name in ("phrase-rescored", "pool"):
            _report(f"{name}, rescoring={features}", model.bleu(named[name]), baseline)
    for name, plan in plans["i2r"].items():
        if len(plan.decodings) > 1 and name != "pool":
            _report(name, model.bleu(plan), baseline)


if __name__ == "__main__":
    app()
