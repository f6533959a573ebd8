"""Small models of one decoder, for measurements that need several."""

import random
from collections.abc import Sequence
from pathlib import Path

from sacrebleu import corpus_bleu

from motet.corpus import Example
from motet.training import train
from motet_models.bundle import Bundle
from motet_shared.languages import language

TRAINING_PAIRS, TUNING_PAIRS, HELD_OUT = 20_000, 800, 3000


def train_small(
    folder: Path, pair: str, corpus: Sequence[Example], dev: Sequence[Example], **options: str
) -> Bundle:
    """`phrase` by the `quick` recipe, without the dictionary, on a sample of each set."""
    corpus, dev = (
        random.Random(0).sample(examples, min(most, len(examples)))
        for examples, most in ((corpus, TRAINING_PAIRS), (dev, TUNING_PAIRS))
    )
    options = {"decoders": "phrase", "dictionary": "false", **options}
    return train(corpus, pair, folder, dev=dev, preset="quick", options=options)


def bleu(outputs: Sequence[str], references: Sequence[str], target: str) -> float:
    """With case."""
    return float(corpus_bleu(outputs, [references], tokenize=language(target).bleu_tokenizer).score)
