"""Scores a model's strategies on a test set, through the pipeline that serves them."""

from collections.abc import Mapping, Sequence
from functools import partial
from time import perf_counter
from typing import NamedTuple

import msgspec

from motet.corpus import Example
from motet.metrics import standard_metrics
from motet.translator import Translator
from motet_gateway.translation.strategies import find_strategy
from motet_shared.bootstrap import CONFIDENCE, RESAMPLES, Difference, bootstrap_difference
from motet_shared.cards import ModelId
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair

REPORT_FORMAT = 1
_COMPARED = "BLEU"
_WARM_UP = 8


class Result(NamedTuple):
    strategy: str
    scores: dict[str, float]
    milliseconds: float
    """Wall time for each example, translating all at once."""
    gain: Difference | None = None
    """In BLEU, over the first strategy."""
    model: str = ""


class Evaluation:
    """A test set, with its references counted once for all strategies."""

    def __init__(self, pair: str, examples: Sequence[Example]) -> None:
        if not examples:
            raise InputError("the test set is empty: give one with at least one sentence")
        self._source, self._target = parse_pair(pair)
        self._texts = [example.source for example in examples]
        references = [example.references for example in examples]
        self._metrics = standard_metrics(language(self._target), references)

    def signatures(self) -> dict[str, str]:
        """How each score is computed, in sacreBLEU's notation."""
        return {name: metric.signature for name, metric in self._metrics.items()}

    def score(self, translations: Sequence[str]) -> dict[str, float]:
        return {
            name: metric.score(metric.statistics(translations).sum(axis=0))
            for name, metric in self._metrics.items()
        }

    def compare(self, baseline: Sequence[str], translations: Sequence[str]) -> Difference:
        """The gain in BLEU, with its paired-bootstrap interval."""
        metric = self._metrics[_COMPARED]
        first, second = metric.statistics(baseline), metric.statistics(translations)
        return bootstrap_difference(first, second, metric.score)

    def run(
        self,
        translator: Translator,
        strategies: Sequence[str] = (),
        speech: bool = False,
        model: str | None = None,
    ) -> list[Result]:
        """The named strategies, or all that need no outside engine. Names are checked first.

        A strategy is of `model`, unless it is written `MODEL/STRATEGY`.
        """
        find_card = partial(translator.card, self._source, self._target)
        plans = {}
        for name in strategies or find_card(model).own_strategies:
            own_model, _, strategy = name.rpartition("/")
            card = find_card(own_model or model)
            plans[name] = str(ModelId.of(card)), find_strategy(card, strategy)
        translate = partial(
            translator.translate, source=self._source, target=self._target, speech=speech
        )
        results: list[Result] = []
        baseline: list[str] = []
        for name, (version, plan) in plans.items():
            # Loading and compiling are not timed.
            translate(self._texts[:_WARM_UP], strategy=plan, model=version)
            start = perf_counter()
            translations = list(translate(self._texts, strategy=plan, model=version))
            milliseconds = 1000 * (perf_counter() - start) / len(self._texts)
            gain = self.compare(baseline, translations) if baseline else None
            baseline = baseline or translations
            results.append(Result(name, self.score(translations), milliseconds, gain, version))
        return results


def report(results: Sequence[Result], signatures: Mapping[str, str]) -> str:
    """A table with a row for each strategy, then how each column is computed."""
    rows = [["strategy", *signatures, "ms/sentence", "gain", f"{CONFIDENCE:.0%} interval"]]
    for strategy, scores, milliseconds, gain, _ in results:
        figures = [f"{value:.2f}" for value in (*scores.values(), milliseconds)]
        compared = (f"{gain[0]:+.2f}", f"{gain.low:+.2f} to {gain.high:+.2f}") if gain else ("", "")
        rows.append([strategy, *figures, *compared])
    notes = dict(signatures)
    if len(results) > 1:
        notes["gain"] = f"{_COMPARED} over {results[0].strategy}, {RESAMPLES} paired resamples"
    else:
        rows = [row[:-2] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]
    return "\n".join([*table, "", *(f"{name}: {text}" for name, text in notes.items())])


def json_report(results: Sequence[Result], signatures: Mapping[str, str], **about: object) -> str:
    document = {
        "format": REPORT_FORMAT,
        **about,
        "signatures": signatures,
        "bootstrap": {"metric": _COMPARED, "resamples": RESAMPLES, "confidence": CONFIDENCE},
        "results": [
            result._asdict() | {"gain": result.gain._asdict() if result.gain else None}
            for result in results
        ],
    }
    return msgspec.json.format(msgspec.json.encode(document)).decode()
