"""A dev set, prepared once, and split into a half to fit weights on and a half to choose on."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU

from motet.corpus import Example
from motet.translator import call_stage
from motet_models.arrays.types import Floats
from motet_models.bundle import Bundle
from motet_models.optimize.metric_tokenizer import MetricTokenizer
from motet_models.optimize.scorer import DevSetScorer
from motet_models.rescore.batch import NBestBatch
from motet_shared.documents import PrepareOptions
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest
from motet_shared.stages import PARSE, PREPARE, NoOptions
from motet_shared.text.spacing import detokenise

_POSTERIOR_SCALE = 2.0


class DevSet(NamedTuple):
    tuning_half: DevSetScorer
    full: DevSetScorer
    """The examples of `tuning_half`, and then the held-out ones."""

    def held_out(self, answers: Sequence[NBest]) -> Floats:
        """BLEU's statistics for each held-out example, from the answers for `full`."""
        return self.full.first_statistics(answers)[len(self.tuning_half) :]

    def held_out_expected(self, answers: Sequence[NBest]) -> Floats:
        """The statistics of every hypothesis, weighted by its posterior, which are less noisy."""
        batch = NBestBatch([one.with_scores(_POSTERIOR_SCALE * one.scores) for one in answers])
        weighed = self.full.statistics(answers, answers) * batch.posteriors[:, None]
        return weighed[batch.bounds[len(self.tuning_half.sentences)] :].astype(np.float32)


def split_dev(
    bundle: Bundle,
    systems: Sequence[str],
    examples: Sequence[Example],
    shortest: bool,
    random: np.random.Generator,
) -> DevSet:
    """Prepares, shuffles and splits dev. Its sentences are parsed if a system needs trees."""
    documents = call_stage(bundle, PREPARE, PrepareOptions(), [each.source for each in examples])
    sentences = [sentence for document in documents for sentence in document.sentences]
    if any(map(bundle.card.needs_tree, systems)):
        sentences = call_stage(bundle, PARSE, NoOptions(), sentences)
    remaining = iter(sentences)
    grouped = [list(islice(remaining, len(document.sentences))) for document in documents]
    usable = [index for index in random.permutation(len(examples)) if grouped[index]]
    if not usable:
        raise InputError("the dev set has no sentence to tune on: give one that has some")
    tokenizer = metric_tokenizer(bundle.card.pair)

    def scorer(chosen: Sequence[int]) -> DevSetScorer:
        references = [examples[index].references for index in chosen]
        return DevSetScorer([grouped[index] for index in chosen], references, tokenizer, shortest)

    return DevSet(scorer(usable[: (len(usable) + 1) // 2]), scorer(usable))


def metric_tokenizer(pair: str) -> MetricTokenizer:
    target = language(parse_pair(pair)[1])
    tokenize = BLEU(tokenize=target.bleu_tokenizer).tokenizer
    return MetricTokenizer(partial(detokenise, target), tokenize)
