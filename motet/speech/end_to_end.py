"""Fits the weights that choose among a recogniser's outputs, for the BLEU of the translations."""

import asyncio
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from motet.speech.dev import SpokenExample
from motet.tuning.dev_set import metric_tokenizer
from motet.tuning.weights import fit_weights
from motet_gateway.translation.speech import translated_shortlists
from motet_models.arrays.types import frozen
from motet_models.bundle import Bundle
from motet_models.optimize.optimizers import OptimizerConfig
from motet_models.optimize.sample import TuningSample
from motet_models.optimize.scorer import DevSetScorer
from motet_models.speech.paths import CONSENSUS, TRANSLATION, PathChooser, PathWeights
from motet_models.speech.rerank import EndToEndWeights
from motet_services.local import LocalTransport
from motet_services.normalizer.speech.normalizer import SpeechNormalizer
from motet_shared.lattice import lattice_system
from motet_shared.nbest import NBest, Weights
from motet_shared.sentence import Sentence
from motet_shared.speech import SpeechOptions
from motet_shared.word_lattice import MAX_SCORE_NAMES

_ROUNDS = 2
_OPTIMIZER = OptimizerConfig(l2=0.3, restarts=0)
"""Expected BLEU alone. The choices differ so little that MERT fits the noise."""
_LEAST_TRANSLATION_SHARE = 0.05
"""Of the largest weight. Search needs the decoder's score, to translate each path well."""


def fit_end_to_end(
    bundle: Bundle, normalizer: SpeechNormalizer, examples: Sequence[SpokenExample], seed: int
) -> EndToEndWeights | None:
    """One log-linear model over the features of each hypothesis and of its translation."""
    if not (examples := [each for each in examples if each.heard.hypotheses[1:]]):
        return None
    options = SpeechOptions(rerank="end-to-end")
    shortlists = normalizer.normalize(options, [each.heard for each in examples])
    with closing(LocalTransport([bundle])) as transport:
        lists = asyncio.run(translated_shortlists(transport, bundle.card, shortlists))
    sample = TuningSample.of(lists, _scorer(bundle, examples).statistics(lists, lists))
    return EndToEndWeights(_fit(sample, lists[0].names, shortlists[0].weights, seed))


def fit_paths(bundle: Bundle, examples: Sequence[SpokenExample], seed: int) -> PathWeights | None:
    """The weights of a lattice's arcs in search, and then those that choose among the paths."""
    examples = [each for each in examples if each.heard.lattice and each.heard.hypotheses[1:]]
    if not (examples and (system := lattice_system(bundle.card))):
        return None
    chooser, scorer = PathChooser(bundle, system), _scorer(bundle, examples)
    lattices = [each.heard.lattice for each in examples if each.heard.lattice]
    kinds = sorted({name for each in lattices for name in each.names})[:MAX_SCORE_NAMES]
    search = PathWeights().search | {f"score:{name}": 0.0 for name in kinds if kinds[1:]}
    names, samples = [TRANSLATION, *search, CONSENSUS], list[TuningSample]()
    for _ in range(_ROUNDS):
        lists = [_only(chooser.translate(each, search).translations, names) for each in lattices]
        fresh = TuningSample.of(lists, scorer.statistics(lists, lists))
        samples.append(samples[-1].merged(fresh) if samples else fresh)
        local = frozen(samples[-1]._replace(features=samples[-1].features[:-1]))
        fitted = _fit(local, names[:-1], search | {TRANSLATION: 1.0}, seed)
        largest = max(map(abs, fitted.values()))
        unit = max(fitted.pop(TRANSLATION), _LEAST_TRANSLATION_SHARE * largest)
        search = {name: weight / unit for name, weight in fitted.items()}
    start = PathWeights().choice | search
    return PathWeights(search, _fit(samples[-1], names, start, seed))


def _fit(sample: TuningSample, names: Sequence[str], start: Weights, seed: int) -> dict[str, float]:
    return fit_weights(sample, names, start, _OPTIMIZER, np.random.default_rng(seed), floors={})


def _only(nbest: NBest, names: Sequence[str]) -> NBest:
    columns = nbest.features[:, [*map(nbest.names.index, names)]]
    return nbest.without_features().with_features(names, columns)


def _scorer(bundle: Bundle, examples: Sequence[SpokenExample]) -> DevSetScorer:
    """For one list an example, whose hypotheses have no markers."""
    references = [each.references for each in examples]
    tokenizer = metric_tokenizer(bundle.card.pair)
    return DevSetScorer([[Sentence(())] for _ in examples], references, tokenizer)
