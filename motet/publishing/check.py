"""Decides whether a new version is served, and says why."""

import logging
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from motet.corpus import Example
from motet.publishing.comparison import (
    SAMPLE_SIZE,
    ComparedModel,
    Comparison,
    compare_on_learnt,
    compare_on_unseen,
)
from motet.training_data.stored import sample
from motet_models.bundle import Bundle, Draft
from motet_models.manifest import MANIFEST, check_file
from motet_shared.bootstrap import CONFIDENCE
from motet_shared.errors import InputError, ModelError, MotetError
from motet_shared.languages import parse_pair

log = logging.getLogger("motet.training")

_MARGIN = 1.0
"""The BLEU that a new version may lose, as tuning alone can by chance."""
_LEARNT_MARGIN = 0.2
"""The share of its BLEU that it may lose on learnt sentences, where memorising counts too."""
_MIN_SENTENCES = 20
_CONCLUSIVE_SENTENCES, _CONCLUSIVE_BLEU = 100, 10.0
"""With fewer unseen sentences, or with references that match neither model, a loss may not show."""
_MIN_CORPUS_SHARE = 0.5


class Verdict(NamedTuple):
    is_served: bool
    reason: str


def model_in_use(path: Path, pair: str) -> Bundle | None:
    """The version that a new one would replace. A damaged one is as good as none."""
    if not (path / MANIFEST).exists():
        return None
    try:
        model = Bundle.open(path)
    except ModelError as error:
        log.warning("Nothing is kept of the model in use, since %s", error)
        return None
    if model.card.pair != pair:
        raise InputError(f"{path} translates {model.card.pair}: give {pair} another --name")
    return model


def publish_checked(
    draft: Draft, in_use: Bundle | None, note: Callable[[str], None], dev: Sequence[Example] = ()
) -> Bundle:
    """Publishes the draft with its score. `dev` is a set besides the one that it stores."""
    new, verdict = ComparedModel(draft), Verdict(True, "")
    unseen = new.unseen(sample(dev or new.dev.examples, SAMPLE_SIZE))
    scores = {"dev BLEU": round(new.bleu(unseen), 2)} if unseen else {}
    if in_use:
        try:
            verdict = _judge(ComparedModel(in_use), new, dev, parse_pair(draft.card.pair)[1])
            if not verdict.is_served:
                for file, checksum in in_use.manifest.checksums.items():
                    check_file(in_use.folder, file, checksum)
        except MotetError as error:  # a new version is how a broken one is replaced
            verdict = Verdict(True, f"not compared with the version in use: {error}")
    model = draft.publish(verdict.is_served, scores, verdict.reason)
    if in_use and not verdict.is_served and model.card.version != in_use.card.version:
        name = f"{model.card.name}@{model.card.version}"
        log.warning(
            "%s is kept but not served, since it is clearly worse than version %s: %s.\n"
            "To serve it anyway: motet models promote %s --models %s",
            *(name, in_use.card.version, verdict.reason),
            *(name, shlex.quote(str(draft.destination.parent))),
        )
    elif verdict.reason:
        note(verdict.reason)
    return model


def _judge(old: ComparedModel, new: ComparedModel, dev: Sequence[Example], target: str) -> Verdict:
    reasons = []
    if unseen := compare_on_unseen(old, new, dev, target):
        reasons.append(_figures(unseen, "neither had learnt"))
        if _loses(unseen, _MARGIN):
            return Verdict(False, reasons[0])
        is_fitting = max(unseen.old, unseen.new) >= _CONCLUSIVE_BLEU
        if is_fitting and unseen.sentences >= _CONCLUSIVE_SENTENCES:
            return Verdict(True, reasons[0])
    if 0 < new.pair_count < _MIN_CORPUS_SHARE * old.pair_count:
        sizes = f"it learnt {new.pair_count:,} pairs against {old.pair_count:,}"
        return Verdict(False, "; ".join([f"{sizes}, to which --base would add them", *reasons]))
    if learnt := compare_on_learnt(old, new, target):
        reasons.append(_figures(learnt, "both have learnt"))
        if _loses(learnt, max(_MARGIN, _LEARNT_MARGIN * learnt.old)):
            return Verdict(False, reasons[-1])
    return Verdict(True, "; ".join(reasons) or "no sentence is fair to it and the version in use")


def _loses(comparison: Comparison, margin: float) -> bool:
    gain = comparison.gain
    return comparison.sentences >= _MIN_SENTENCES and gain.high < 0 and gain.observed < -margin


def _figures(comparison: Comparison, kind: str) -> str:
    sentences, old, new, gain = comparison
    return (
        f"BLEU {new:.2f} against {old:.2f} for the version in use, on {sentences:,} sentences "
        f"that {kind} ({CONFIDENCE:.0%} interval {gain.low:+.2f} to {gain.high:+.2f})"
    )
