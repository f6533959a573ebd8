"""Combines the output of any systems without a translation model, and tunes the combination."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from pydantic import TypeAdapter, ValidationError
from sacrebleu.metrics import BLEU

from motet.corpus.lines import UTF_8, read_lines
from motet.tuning.weights import fit_in_rounds
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.types import Floats
from motet_models.bundle import Bundle
from motet_models.combine.texts import TargetLanguageModel, TextCombiner, combine_texts
from motet_models.lm.arpa import read_arpa
from motet_models.lm.model import build_model
from motet_models.optimize.metric_tokenizer import BREAK, MetricTokenizer
from motet_models.optimize.optimizers import OptimizerConfig
from motet_models.optimize.scorer import DevSetScorer
from motet_shared.combining import (
    WEIGHTS_FORMAT,
    CombinationWeights,
    Outputs,
    TextOptions,
    check_format,
    check_lengths,
)
from motet_shared.errors import InputError
from motet_shared.files import format_number
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import NBest, Weights
from motet_shared.sentence import Sentence
from motet_shared.text.surface import split_surface_tokens

_ROUNDS = 4
_NBEST = 50
_OPTIMIZER = OptimizerConfig(l2=1.0, restarts=0)
_BLEU_PER_SHARE = 2.25
"""A system this many points below the best counts 1 / e as much, on a large tuning set."""
_FEW_LINES = 100
_LEAST_SHARE = 1e-3
_CHUNK_LINES = 64

Item = TypeVar("Item")
Result = TypeVar("Result")


def read_outputs(paths: Sequence[Path], encoding: str = UTF_8) -> list[Outputs]:
    """Each line's text in every file. Blank lines past the end of the shortest file are ignored."""
    files = [[line.strip() for line in read_lines(path, encoding)] for path in paths]
    shortest = min(map(len, files))
    if not any(line for lines in files for line in lines[shortest:]):
        files = [lines[:shortest] for lines in files]
    check_lengths([*map(str, paths)], files)
    return list(zip(*files, strict=True))


def read_language_model(path: Path, target: str) -> TargetLanguageModel:
    """From an ARPA file, or from the folder of a trained pair."""
    if not path.is_dir():
        words, ngrams = read_arpa(path)
        return TargetLanguageModel(words, build_model(ngrams))
    bundle = Bundle.open(path)
    if parse_pair(bundle.card.pair)[1] != target:
        raise InputError(f"{path} translates {bundle.card.pair}: give a model that writes {target}")
    return TargetLanguageModel.of(bundle)


def read_weights(path: Path) -> CombinationWeights:
    content = "\n".join(read_lines(path))
    try:
        check_format(format_number(content))
        return TypeAdapter(CombinationWeights).validate_json(content, strict=True)
    except ValueError as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise InputError(
            f"{path} holds no combination weights ({cause}): give a file from --save-weights"
        ) from None


def write_weights(path: Path, tuned: CombinationWeights) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(tuned)) + b"\n")


def combine(
    options: TextOptions, items: Sequence[Outputs], lm: TargetLanguageModel | None
) -> list[str]:
    return _map_chunks(partial(combine_texts, options, lm), items)


def tune(
    options: TextOptions,
    systems: Sequence[str],
    items: Sequence[Outputs],
    references: Sequence[Sequence[str]],
    lm: TargetLanguageModel | None,
) -> CombinationWeights:
    """Fits the weights to case-sensitive BLEU, on the lines that have a reference."""
    usable = [index for index, texts in enumerate(references) if any(texts)]
    if not usable:
        raise InputError("the tuning references are empty: give at least one translated line")
    items = [items[index] for index in usable]
    scorer = DevSetScorer(
        [[Sentence(())]] * len(items),
        [[*filter(None, references[index])] for index in usable],
        _PieceTokenizer(BLEU(tokenize=language(options.target).bleu_tokenizer).tokenizer),
    )
    shares = _shares(scorer, items)
    combiner = TextCombiner(options, shares, lm)
    networks = _map_chunks(combiner.networks, items)

    def propose(weights: Weights) -> list[NBest]:
        return _map_chunks(lambda job: combiner.decode(job, weights, _NBEST), networks)

    def statistics(lists: list[NBest]) -> Floats:
        return scorer.statistics(lists, lists)

    random = np.random.default_rng(0)
    weights = fit_in_rounds(propose, statistics, combiner.untuned, _OPTIMIZER, _ROUNDS, random)
    described = options.target, options.aligner, tuple(systems), shares
    return CombinationWeights(WEIGHTS_FORMAT, *described, weights, uses_lm=bool(lm))


def _shares(scorer: DevSetScorer, items: Sequence[Outputs]) -> tuple[float, ...]:
    """Each system's vote weight, from its own BLEU. With few lines the weights stay close."""
    systems = zip(*items, strict=True)
    lists = ([NBest.of([split_surface_tokens(text)]) for text in texts] for texts in systems)
    scores = np.array([*map(scorer.bleu, lists)])
    scale = _BLEU_PER_SHARE * (1 + _FEW_LINES / len(items))
    return tuple(np.exp((scores - scores.max()) / scale).clip(_LEAST_SHARE).round(4).tolist())


class _PieceTokenizer(MetricTokenizer):
    """Pieces carry their own case and spacing, so the metric can take them as they are."""

    def __init__(self, tokenize: Callable[[str], str]) -> None:
        super().__init__("".join, tokenize)
        self._spell = cache(lambda piece: tokenize(f"x{piece}x").strip()[1:-1].replace(" ", BREAK))

    def text(self, text: str) -> str:
        return BREAK.join(["", *self._tokenize(text).split(), ""])

    def words(self, sentence: Sentence, nbest: NBest) -> list[str]:
        return [*map(self._spell, nbest.words)]


def _map_chunks(
    work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
) -> list[Result]:
    jobs = [items[start : start + _CHUNK_LINES] for start in range(0, len(items), _CHUNK_LINES)]
    return list(chain.from_iterable(map_on_cores(work, jobs)))
