"""What training options do to `phrase`, on pairs held out of the training corpus.

    python -m benchmarks.recipes zh-en train.tsv dev.tsv --pairs 20000 aligners=ibm4 "stems=4 ..."

Each argument is one variant: options between spaces, which change the `quick` preset and any
--set. Variants keep the baseline's tuned weights, unless they bring features that need their own,
or name an optimizer.
"""

import argparse
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from motet.corpus import Example, read_corpus, read_lines
from motet.training.context import TrainingContext
from motet.training.inputs import AuxiliaryData, TrainingInputs
from motet.training.pipeline import TrainingPipeline
from motet.training.recipe import read_options, recipe_for
from motet.training.selection import PairFilter, hold_out
from motet.tuning.budget import BUDGETS
from motet.tuning.dev_set import split_dev
from motet.tuning.system_tuner import SystemTuner
from motet_models.bundle import Draft
from motet_models.search.storage import set_weights, system_settings
from motet_models.systems.registry import system_cards
from motet_shared.nbest import Weights

HELD_OUT = 3000
TUNING_PAIRS = 800
FIRST_ROUNDS, FURTHER_ROUNDS = 4, 2


def measure(
    pair: str, inputs: TrainingInputs, test: list[Example], options: list[str], start: Weights
) -> tuple[float, float, Weights]:
    """BLEU, CPU seconds before tuning, and the weights."""
    recipe = recipe_for("quick", read_options(None, options))
    system, retunes = recipe.decoders[0], any(each.startswith("optimizer") for each in options)
    budget, start = BUDGETS["quick"]._replace(optimizer=recipe.optimizer), {} if retunes else start
    if recipe.fold_dev:
        inputs = replace(inputs, corpora=[[*inputs.corpora[0], *inputs.dev]])
    with tempfile.TemporaryDirectory() as folder, Draft.begin(Path(folder), pair) as draft:
        began = time.process_time()
        context = TrainingContext(draft, inputs, recipe, [system])
        for stage in TrainingPipeline(context).corpus_stages():
            stage.run()
        seconds = time.process_time() - began

        draft.describe(system_cards([system]), {})
        generator = np.random.default_rng(0)
        dev, held_out = (
            split_dev(draft, [system], examples, False, generator).full
            for examples in (inputs.dev, test)
        )
        set_weights(draft, system, start)
        one_best, tuner = (
            SystemTuner(draft, system, budget._replace(nbest=size), generator) for size in (1, 100)
        )
        lists = one_best.decode(held_out)
        if not start.keys() >= set(lists[0].names):
            tuner.validate(dev)
            for left in reversed(range(FURTHER_ROUNDS if start else FIRST_ROUNDS)):
                tuner.optimize(dev, tuner.decode(dev), is_last=retunes and not left)
            lists = one_best.decode(held_out)
        return held_out.bleu(lists), seconds, system_settings(draft, system).weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pair", "corpus", "dev"):
        parser.add_argument(name)
    parser.add_argument("variants", nargs="*")
    parser.add_argument("--columns")
    parser.add_argument("--pairs", type=int, default=20_000, help="The most to train on.")
    parser.add_argument("--set", action="append", default=[], help="An option of the baseline.")
    parser.add_argument(
        "--target-text", type=Path, help="Adds a variant with a further model of it."
    )
    parser.add_argument(
        "--second-domain", type=int, help="Adds a variant with another corpus from this line on."
    )
    given = parser.parse_intermixed_args()

    corpus, dev = (
        read_corpus(file, given.pair, given.columns) for file in (given.corpus, given.dev)
    )
    second = set(corpus[given.second_domain - 1 :] if given.second_domain else ())
    [corpus], test = hold_out(PairFilter().corpora([corpus]), HELD_OUT, seed=0)
    corpus, dev = (
        random.Random(0).sample(examples, min(most, len(examples)))
        for examples, most in ((corpus, given.pairs), (dev, TUNING_PAIRS))
    )
    inputs = TrainingInputs([corpus], dev, {}, AuxiliaryData())
    print(f"{len(corpus):,} pairs to train on, {len(test):,} to score on")

    baseline, seconds, weights = measure(given.pair, inputs, test, given.set, {})
    print(f"{baseline:6.2f}        {seconds:5.1f} s  baseline", flush=True)
    variants = [(name, inputs, name.split()) for name in given.variants]
    if given.target_text:
        extras = AuxiliaryData(list(read_lines(given.target_text)))
        variants.append(("--target-text", replace(inputs, extras=extras), []))
    if second:
        domains = [[each for each in corpus if (each in second) == side] for side in (False, True)]
        variants.append(("--second-domain", replace(inputs, corpora=domains), []))
    for name, own, options in variants:
        bleu, seconds, _ = measure(given.pair, own, test, given.set + options, weights)
        print(f"{bleu:6.2f} {bleu - baseline:+6.2f} {seconds:5.1f} s  {name}", flush=True)


if __name__ == "__main__":
    main()
