"""Scores a model's strategies on a test set, through the pipeline that serves them."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from time import perf_counter
from typing import NamedTuple

from sacrebleu.metrics import BLEU, CHRF

from motet.corpus import Example
from motet.translator import Translator
from motet_gateway.strategies import find_strategy
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair

_WARM_UP = 8


class Result(NamedTuple):
    strategy: str
    scores: dict[str, float]
    milliseconds: float
    """Wall time for each example, translating all at once."""


class Evaluation:
    """A test set, with its references counted once for all strategies."""

    def __init__(self, pair: str, examples: Sequence[Example]) -> None:
        if not examples:
            raise InputError("the test set is empty: give one with at least one sentence")
        self._source, self._target = parse_pair(pair)
        self._texts = [example.source for example in examples]
        references = list(zip_longest(*(example.references for example in examples)))
        shared = {
            "tokenize": language(self._target).bleu_tokenizer,
            "references": references,
            "force": True,
        }
        self._metrics = {
            "BLEU": BLEU(lowercase=True, **shared),
            "cased BLEU": BLEU(**shared),
            "chrF": CHRF(references=references),
        }

    def signatures(self) -> dict[str, str]:
        """sacreBLEU's account of how each score is computed."""
        return {name: str(metric.get_signature()) for name, metric in self._metrics.items()}

    def score(self, translations: Sequence[str]) -> dict[str, float]:
        return {
            name: metric.corpus_score(translations, None).score
            for name, metric in self._metrics.items()
        }

    def run(self, translator: Translator, strategies: Sequence[str] = ()) -> list[Result]:
        """The named strategies, or all that the model has. Every name is checked first."""
        card = translator.card(self._source, self._target)
        plans = {name: find_strategy(card, name) for name in strategies or card.strategies}
        results = []
        for name, plan in plans.items():
            # Loading and compiling are not the strategy's time.
            translator.translate(self._texts[:_WARM_UP], self._source, self._target, plan)
            start = perf_counter()
            translations = translator.translate(self._texts, self._source, self._target, plan)
            milliseconds = 1000 * (perf_counter() - start) / len(self._texts)
            results.append(Result(name, self.score(translations), milliseconds))
        return results


def report(results: Sequence[Result], signatures: Mapping[str, str]) -> str:
    """A table with a row for each strategy, then the signatures."""
    rows = [["strategy", *signatures, "ms/sentence"]]
    for strategy, scores, milliseconds in results:
        rows.append([strategy, *(f"{value:.2f}" for value in (*scores.values(), milliseconds))])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    ]
    return "\n".join([*table, "", *(f"{name}: {text}" for name, text in signatures.items())])
