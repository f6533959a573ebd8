"""A dev set, prepared once, and split into a half to fit weights on and a half to choose on."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU

from motet.corpus import Example
from motet.translator import Translator
from motet_models.tune.judge import Judge
from motet_models.tune.spelling import Speller
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair
from motet_shared.text.spacing import detokenise


class DevSet(NamedTuple):
    fitting: Judge
    held_out: Judge
    whole: Judge
    """Its sentences are those of `fitting`, then those of `held_out`."""


def split_dev(
    translator: Translator, pair: str, examples: Sequence[Example], random: np.random.Generator
) -> DevSet:
    documents = translator.prepare(pair, [example.source for example in examples])
    usable = [index for index in random.permutation(len(examples)) if documents[index].sentences]
    if not usable:
        raise InputError("the dev set has no sentence to tune on: give one that has some")
    target = language(parse_pair(pair)[1])
    speller = Speller(partial(detokenise, target), BLEU(tokenize=target.bleu_tokenizer).tokenizer)

    def judge(chosen: Sequence[int]) -> Judge:
        sentences = [documents[index].sentences for index in chosen]
        return Judge(sentences, [examples[index].references for index in chosen], speller)

    half = (len(usable) + 1) // 2
    return DevSet(judge(usable[:half]), judge(usable[half:]), judge(usable))
