"""A dev set, prepared once, and split into a half to fit weights on and a half to choose on."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU

from motet.corpus import Example
from motet.translator import Translator
from motet_models.arrays.types import Floats
from motet_models.bundle import Bundle
from motet_models.optimize.scorer import DevSetScorer
from motet_models.optimize.spelling import MetricTokenizer
from motet_models.rescore.batch import Batch
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest
from motet_shared.stages import PARSE, NoOptions
from motet_shared.text.spacing import detokenise

_SHARPNESS = 2.0


class DevSet(NamedTuple):
    fitting: DevSetScorer
    whole: DevSetScorer
    """Its first examples are those of `fitting`. The others, if there are any, are held out."""

    def held_out(self, answers: Sequence[NBest]) -> Floats:
        """BLEU's statistics for each held-out example, from the answers for `whole`."""
        return self.whole.first_statistics(answers)[len(self.fitting) :]

    def held_out_expected(self, answers: Sequence[NBest]) -> Floats:
        """Those of every hypothesis, weighed by its posterior. They vary far less by chance."""
        batch = Batch([one.with_scores(_SHARPNESS * one.scores) for one in answers])
        weighed = self.whole.statistics(answers, answers) * batch.posteriors[:, None]
        return weighed[batch.bounds[len(self.fitting.sentences)] :].astype(np.float32)


def split_dev(
    bundle: Bundle,
    systems: Sequence[str],
    examples: Sequence[Example],
    shortest: bool,
    random: np.random.Generator,
) -> DevSet:
    """Sentences have trees if one of the systems reads them."""
    pair = bundle.card.pair
    with Translator(bundle) as translator:
        documents = translator.prepare(pair, [example.source for example in examples])
        sentences = [sentence for document in documents for sentence in document.sentences]
        if any(map(bundle.card.needs_tree, systems)):
            sentences = translator.call(PARSE, pair, NoOptions(), sentences)
    remaining = iter(sentences)
    grouped = [list(islice(remaining, len(document.sentences))) for document in documents]
    usable = [index for index in random.permutation(len(examples)) if grouped[index]]
    if not usable:
        raise InputError("the dev set has no sentence to tune on: give one that has some")
    target = language(parse_pair(pair)[1])
    tokenizer = MetricTokenizer(
        partial(detokenise, target), BLEU(tokenize=target.bleu_tokenizer).tokenizer
    )

    def judge(chosen: Sequence[int]) -> DevSetScorer:
        references = [examples[index].references for index in chosen]
        return DevSetScorer([grouped[index] for index in chosen], references, tokenizer, shortest)

    return DevSet(judge(usable[: (len(usable) + 1) // 2]), judge(usable))
