"""A test set on which many strategies run. What they have in common is run once."""

import time
from collections.abc import Hashable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU

from motet import Translator
from motet.corpus import Example
from motet.tuning.strategy_tuner import origins_of
from motet_shared.documents import FinishOptions, Translated
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest
from motet_shared.stages import DECODE, FINISH, PARSE, STEP_STAGES, NoOptions, Stage, candidates
from motet_shared.strategy import Strategy


class Made(NamedTuple):
    lists: list[NBest]
    seconds: float


class Trial:
    def __init__(self, translator: Translator, pair: str, examples: Sequence[Example]) -> None:
        self._translator, self._pair = translator, pair
        self._documents = translator.prepare(pair, [example.source for example in examples])
        plain = [sentence for document in self._documents for sentence in document.sentences]
        self.sentences = translator.call(PARSE, pair, NoOptions(), plain)
        self.references = [example.references[0] for example in examples]
        self._tokenizer = language(parse_pair(pair)[1]).bleu_tokenizer
        self._made: dict[Hashable, Made] = {}

    def run(self, strategy: Strategy) -> Made:
        """The answers, and the CPU time of the decoders and steps behind them."""
        origins, lists = origins_of(strategy), {}
        for each in strategy.decodings:
            lists[each.system] = self._make(origins[each.system], DECODE, each, self.sentences)
        for step in strategy.steps:
            items, stage = candidates(self.sentences, lists, step.inputs), STEP_STAGES[step.service]
            lists[step.output] = self._make(origins[step.output], stage, step, items)
        made = [self._made[origin] for origin in origins.values()]
        return Made(made[-1].lists, sum(each.seconds for each in made))

    def score(self, strategy: Strategy) -> float:
        return self.bleu(self.texts(self.run(strategy).lists))

    def texts(self, lists: Sequence[NBest]) -> list[str]:
        remaining = iter(lists)
        items = [
            Translated(each, tuple(islice(remaining, len(each.sentences))))
            for each in self._documents
        ]
        return [
            each.text for each in self._translator.call(FINISH, self._pair, FinishOptions(), items)
        ]

    def bleu(self, texts: Sequence[str], against: Sequence[str] = (), cased: bool = False) -> float:
        metric = BLEU(lowercase=not cased, tokenize=self._tokenizer)
        return float(metric.corpus_score(texts, [against or self.references]).score)

    def _make(
        self, origin: Hashable, stage: Stage[Any, Any, NBest], options: object, items: Sequence[Any]
    ) -> list[NBest]:
        if origin not in self._made:
            self._translator.call(stage, self._pair, options, items[:1])  # loading is not timed
            started = time.process_time()
            lists = self._translator.call(stage, self._pair, options, items)
            self._made[origin] = Made(lists, time.process_time() - started)
        return self._made[origin].lists
