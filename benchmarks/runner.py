"""Runs and scores many strategies on a test set. What they have in common is run once."""

import time
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU

from motet import Translator
from motet.corpus import Example
from motet.tuning.strategy_runner import StrategyRunner
from motet_shared.documents import FinishOptions, TranslatedDocument
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest
from motet_shared.stages import FINISH, PARSE, NoOptions, Stage
from motet_shared.strategy import Strategy


class TimedLists(NamedTuple):
    lists: list[NBest]
    seconds: float


class TestSetRunner:
    def __init__(self, translator: Translator, pair: str, examples: Sequence[Example]) -> None:
        self._translator, self._pair = translator, pair
        self._documents = translator.prepare(pair, [example.source for example in examples])
        plain = [sentence for document in self._documents for sentence in document.sentences]
        self.sentences = translator.call(PARSE, pair, NoOptions(), plain)
        self.references = [example.references[0] for example in examples]
        self._tokenizer = language(parse_pair(pair)[1]).bleu_tokenizer
        card = translator.card(*parse_pair(pair))
        self._runner = StrategyRunner(card, self.sentences, self._timed)

    def run(self, strategy: Strategy) -> TimedLists:
        """The answers, and the CPU time of the decoders and steps behind them."""
        lists, seconds = zip(*self._runner.run(strategy).values(), strict=True)
        return TimedLists(lists[-1], sum(seconds))

    def score(self, strategy: Strategy) -> float:
        return self.bleu(self.texts(self.run(strategy).lists))

    def texts(self, lists: Sequence[NBest]) -> list[str]:
        remaining = iter(lists)
        items = [
            TranslatedDocument(each, tuple(islice(remaining, len(each.sentences))))
            for each in self._documents
        ]
        return [
            each.text for each in self._translator.call(FINISH, self._pair, FinishOptions(), items)
        ]

    def bleu(self, texts: Sequence[str], against: Sequence[str] = (), cased: bool = False) -> float:
        metric = BLEU(lowercase=not cased, tokenize=self._tokenizer)
        return float(metric.corpus_score(texts, [against or self.references]).score)

    def _timed(
        self, stage: Stage[Any, Any, NBest], options: object, items: Sequence[Any]
    ) -> tuple[list[NBest], float]:
        self._translator.call(stage, self._pair, options, items[:1])  # loading is not timed
        started = time.process_time()
        lists = self._translator.call(stage, self._pair, options, items)
        return lists, time.process_time() - started
